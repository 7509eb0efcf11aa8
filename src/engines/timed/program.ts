// Compiles a network's conditions and updates to WebAssembly functions, which the kernel calls by number.
import { InputError } from "../../base/errors.js";
import { binary, type Expression, int } from "../../base/expression.js";
import type { Problem } from "../../base/report.js";
import { grouped, quoted } from "../../base/wording.js";
import { assemble, startModel } from "../../runtime/assemble.js";
import {
  type Code,
  compileExpression,
  failIf,
  i32,
  SCRATCH_LOCALS,
  type Scope,
} from "../../runtime/compile-expression.js";
import type { Workspace } from "../../runtime/workspace.js";
import { constantOf } from "./clauses.js";
import type { Network, Statement, Variable } from "./network.js";

/** The terms that need no code, as in assembly/zones/tables.ts. */
export const NEVER = 0;
const ALWAYS = -1;
const MOST_TURNS = 10_000_000;
/** A turn counts once more for each so many characters of its code, which is about twenty assignments. */
const TEXT_OF_A_TURN = 8000;
/** Assembling takes some 35 times as much memory. */
const MOST_MEGABYTES_OF_TEXT = 12;

/** The functions of one search. Variable N lies at `state + 4 * N`. */
export class Program implements Scope {
  readonly errors: Problem[] = [];
  readonly checksOverflow = true;
  private readonly terms = new Map<string, number>();
  private readonly routines = new Map<string, { id: string; text: string }>();
  /** Edges share their update when an index picks their channel. */
  private readonly updates = new Map<Statement[], number>();
  /** Of the function in hand: the locals in use, and the most so far. An assignment holds some while its operands run. */
  private locals = { held: 0, most: 0 };
  private loops = false;
  private length = 0;

  constructor(
    private readonly network: Network,
    private readonly state: number,
  ) {}

  slotOf(index: number): number {
    return this.state + 4 * index;
  }

  /** The term for a condition. It is false without one. */
  condition(expression: Expression | undefined): number {
    const constant = expression ? constantOf(expression) : 0;
    if (constant === undefined) return this.value(expression!);
    return constant === 0 ? NEVER : ALWAYS;
  }

  value(expression: Expression): number {
    return this.term(() => this.text(expression));
  }

  /** The term that runs an update, and gives 0 if that disables the edge. */
  update(statements: Statement[]): number {
    if (statements.length === 0) return ALWAYS;
    if (!this.updates.has(statements))
      this.updates.set(
        statements,
        this.term(() => `${this.block(statements)} ${i32(1)}`),
      );
    return this.updates.get(statements)!;
  }

  start(workspace: Workspace): { run(term: number): number } {
    const ids = Array.from(this.terms.values(), (term) => `$term${term}`);
    const module = assemble(`
      (type $term (func (result i32)))
      (table ${ids.length + 1} funcref)
      ${ids.length > 0 ? `(elem ${i32(1)} ${ids.join(" ")})` : ""}
      (global $turns (mut i32) ${i32(0)})
      (func (export "run") (param $number i32) (result i32)
        ${this.loops ? `(global.set $turns ${i32(0)})` : ""} (call_indirect (type $term) (local.get $number)))
      ${Array.from(this.terms, ([body, term]) => `(func $term${term} (result i32) ${body})`).join("\n")}
      ${Array.from(this.routines.values(), ({ id, text }) => `(func ${id} (result i32) ${text})`).join("\n")}`);
    return startModel(module, workspace, this.errors);
  }

  compile(node: Expression): Code {
    if (node.kind === "assignment" || node.kind === "call") {
      const { held } = this.locals;
      const text = node.kind === "call" ? this.call(node) : this.assignment(node);
      this.locals.held = held;
      return { type: "int", text };
    }
    if (node.kind === "name") return { type: "int", text: `(i32.load (local.get ${node.name}))` };
    if (this.variableOf(node).kind === "clock") {
      throw new InputError("a clock can only be set, or be compared in a guard, an invariant or a formula", node.at);
    }
    return { type: "int", text: `(i32.load ${this.address(node)})` };
  }

  private term(write: () => string): number {
    const body = this.body(write);
    if (!this.terms.has(body)) this.terms.set(this.counted(body), this.terms.size + 1);
    return this.terms.get(body)!;
  }

  private counted(text: string): string {
    limitText((this.length += text.length));
    return text;
  }

  private body(write: () => string): string {
    const outer = this.locals;
    this.locals = { held: 0, most: 0 };
    const text = write();
    const own = Array.from({ length: this.locals.most }, (_, index) => `(local $own${index} i32)`).join(" ");
    this.locals = outer;
    return `${/\$(left|right|wide|real)/.test(text) ? SCRATCH_LOCALS : ""} ${own} ${text}`;
  }

  private text(expression: Expression): string {
    const { type, text } = compileExpression(expression, this);
    if (type === "double") throw new InputError("only times can be fractions", expression.at);
    return text;
  }

  private block(statements: Statement[]): string {
    let text = "";
    for (const statement of statements) limitText((text += `${this.statement(statement)} `).length);
    return text;
  }

  private statement(statement: Statement): string {
    switch (statement.kind) {
      case "do":
        return `(drop ${this.text(statement.expression)})`;
      case "return":
        return `(return ${this.text(statement.value ?? int(0))})`;
      case "if":
        return `(if ${this.text(statement.test)} (then ${this.block(statement.body)}) (else ${this.block(statement.otherwise)}))`;
      case "while": {
        const [test, body] = [this.text(statement.test), this.block(statement.body)];
        const turn = `${this.turn("loop", { ...statement.test, at: statement.at }, test.length + body.length)} ${body}`;
        return statement.testsLast ? `(loop ${turn} (br_if 0 ${test}))` : `(loop (if ${test} (then ${turn} (br 1))))`;
      }
    }
  }

  // One count for all loops and calls of a term bounds the time that it can take.
  private turn(what: "loop" | "call", node: Expression, length: number): string {
    this.loops = true;
    const endless = `(i32.gt_u (global.get $turns) ${i32(MOST_TURNS)})`;
    return `(global.set $turns (i32.add (global.get $turns) ${i32(1 + Math.floor(length / TEXT_OF_A_TURN))}))
      ${failIf(endless, `this ${what} does not end within ${grouped(MOST_TURNS)} turns`, node, this)}`;
  }

  private variableOf(node: Expression): Variable {
    if (node.kind === "index") return this.variableOf(node.operands[0]);
    if (node.kind === "variable") return this.network.variables[node.index];
    throw new InputError("this cannot stand in a condition on variables", node.at);
  }

  private address(node: Expression): string {
    if (node.kind === "variable") return i32(this.slotOf(node.index));
    const [first, offset] = (node as Expression & { kind: "index" }).operands;
    return `(i32.add ${this.address(first)} (i32.shl ${this.text(offset)} ${i32(2)}))`;
  }

  private assignment(node: Expression & { kind: "assignment" }): string {
    const [target, operand] = node.operands;
    const { name, kind, least, most } = this.variableOf(target);
    const constant = node.operator ? undefined : constantOf(operand);
    if (constant !== undefined && constant >= least && constant <= most) {
      return `(block (result i32) (i32.store ${this.address(target)} ${i32(constant)}) ${i32(constant)})`;
    }
    const [address, value, old] = [this.local(), this.local(), this.local()];
    // The index may have effects, so the old value is read through the address.
    const next = this.text(node.operator ? binary(node.operator, { kind: "name", name: address }, operand) : operand);
    const outside = outsideRange(value, least, most);
    const check =
      this.network.rangesDisable && kind !== "clock"
        ? `(if ${outside} (then (return ${i32(0)})))`
        : failIf(outside, `${quoted(name)} is given a value outside its range, ${least} to ${most}`, node, this);
    return `(block (result i32) (local.set ${address} ${this.address(target)}) (local.set ${value} ${next}) ${check}
      ${node.yieldsOld ? `(local.set ${old} (i32.load (local.get ${address})))` : ""}
      (i32.store (local.get ${address}) (local.get ${value})) (local.get ${node.yieldsOld ? old : value}))`;
  }

  private call(node: Expression & { kind: "call" }): string {
    if (node.name === "within") {
      const [least, most] = node.operands.slice(1).map((end) => constantOf(end)!);
      const value = this.local();
      const check = failIf(
        outsideRange(value, least, most),
        `the value is outside its range, ${least} to ${most}`,
        node,
        this,
      );
      return `(block (result i32) (local.set ${value} ${this.text(node.operands[0])}) ${check} (local.get ${value}))`;
    }
    if (!this.routines.has(node.name)) {
      const text = this.body(() => {
        const body = this.block(this.network.routines.get(node.name)!);
        return `${this.turn("call", node, body.length)} ${body} ${i32(0)}`;
      });
      this.routines.set(node.name, { id: `$routine${this.routines.size}`, text: this.counted(text) });
    }
    return `(call ${this.routines.get(node.name)!.id})`;
  }

  private local(): string {
    this.locals.most = Math.max(this.locals.most, this.locals.held + 1);
    return `$own${this.locals.held++}`;
  }
}

function limitText(length: number): void {
  if (length <= MOST_MEGABYTES_OF_TEXT * 2 ** 20) return;
  throw new InputError(`a model may compile to at most ${MOST_MEGABYTES_OF_TEXT} MB of WebAssembly text`);
}

function outsideRange(local: string, least: number, most: number): string {
  return `(i32.gt_u (i32.sub (local.get ${local}) ${i32(least)}) ${i32((most - least) | 0)})`;
}
