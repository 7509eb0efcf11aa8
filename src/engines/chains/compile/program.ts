import { InputError } from "../../../base/errors.js";
import { allOf, binary, type Expression, flatten, int, rewrite } from "../../../base/expression.js";
import type { Location, Problem } from "../../../base/report.js";
import { assemble, startModel } from "../../../runtime/assemble.js";
import {
  asBool,
  asDouble,
  type Code,
  compileExpression,
  f64,
  failIf,
  i32,
  type Scope,
} from "../../../runtime/compile-expression.js";
import type { Workspace } from "../../../runtime/workspace.js";
import { sumWhere } from "../derived.js";
import { mayOverflow, rangeOf } from "../ranges.js";
import { real } from "../types.js";
import { demandOf, type Guarded, indexGuards } from "./guard-index.js";
import type { Layout } from "./layout.js";
import { ModuleText } from "./module-text.js";

type Call = Extract<Expression, { kind: "call" }>;

const MOST_VARIABLES_TOLD = 12;
const FEWEST_INDEXED_STATES = 200;

/** Whether an f64 is finite and not negative. It uses the local $real. */
export function isAmount(value: string): string {
  return `(i32.and (f64.ge (local.tee $real ${value}) ${f64(0)}) (f64.lt (local.get $real) ${f64(Infinity)}))`;
}

/** A WebAssembly module in the making, whose expressions read the packed state at one address of a workspace. */
export class Program {
  readonly text = new ModuleText();
  private readonly errors: Problem[] = [];
  private readonly sums = new Map<Expression, string>();

  constructor(
    readonly layout: Layout,
    readonly workspace: Workspace,
    readonly state: number,
  ) {}

  /** The number by which `$fail` raises this error. */
  error(message: string, at?: Location): number {
    return this.errors.push({ message, ...at }) - 1;
  }

  fail(message: string, at?: Location): string {
    return `(call $fail ${i32(this.error(message, at))}) (unreachable)`;
  }

  word(index: number, key = this.state): string {
    return `(i32.load ${i32(key + index * 4)})`;
  }

  value(expression: Expression): Code {
    const scope: Scope = {
      errors: this.errors,
      checksOverflow: mayOverflow(expression, this.layout.fields),
      compile: (node) => (node.kind === "variable" ? this.variable(node.index) : this.call(node as Call, scope)),
    };
    const code = compileExpression(this.withMaskTests(expression), scope);
    this.text.count(code.text.length);
    return code;
  }

  real(expression: Expression): string {
    return asDouble(this.value(expression));
  }

  condition(expression: Expression): string {
    return asBool(this.value(expression));
  }

  guarded(pieces: Guarded[]): string {
    return indexGuards(pieces, {
      text: this.text,
      workspace: this.workspace,
      variable: (index) => this.variable(index).text,
      condition: (guard) => this.condition(guard),
    });
  }

  start<Exports>(): Exports {
    return startModel(assemble(this.text.whole), this.workspace, this.errors);
  }

  /** Runs the module's code. A fault of the model is told together with the state in which it arose. */
  explaining<Value>(run: () => Value): Value {
    try {
      return run();
    } catch (error) {
      if (!(error instanceof InputError) || !this.errors.some(({ message }) => message === error.message)) throw error;
      const values = this.currentValues().map(([name, value]) => `${name}=${value}`);
      const told = values.length > MOST_VARIABLES_TOLD ? [...values.slice(0, MOST_VARIABLES_TOLD), "…"] : values;
      throw new InputError(`${error.message}, in the state (${told.join(", ")})`, error.problem);
    }
  }

  currentValues(): [string, number | boolean][] {
    return this.layout.unpack(this.workspace.view(Int32Array, this.state, this.layout.keyBytes / 4));
  }

  private variable(index: number): Code {
    const { type, word, shift, mask, low } = this.layout.fields[index];
    const shifted = shift === 0 ? this.word(word) : `(i32.shr_u ${this.word(word)} ${i32(shift)})`;
    const offset = `(i32.and ${shifted} ${i32(mask)})`;
    return { type, text: low === 0 ? offset : `(i32.add ${offset} ${i32(low)})` };
  }

  // All that a conjunction demands of the variables of one word becomes one test: "mask test" (word, mask, bits).
  private withMaskTests(expression: Expression): Expression {
    return rewrite(expression, (node) => {
      if (node.kind === "call" && node.name === "sum where") return node;
      if (node.kind === "binary" && node.operator === "||") return this.withIndexedStates(flatten(node, "||"));
      const conjuncts = flatten(node, "&&");
      if (!conjuncts.some(demandOf)) return undefined;
      const words = new Map<number, { mask: number; bits: number }>();
      for (const { variable, value } of conjuncts.flatMap((each) => demandOf(each) ?? [])) {
        const { word, shift, mask, low, high } = this.layout.fields[variable];
        const test = words.get(word) ?? { mask: 0, bits: 0 };
        const bits = (value - low) << shift;
        const conflicts = ((test.bits ^ bits) & test.mask & (mask << shift)) !== 0;
        if (value < low || value > high || conflicts) return { kind: "literal", type: "bool", value: 0 };
        words.set(word, { mask: test.mask | (mask << shift), bits: test.bits | bits });
      }
      const tests = [...words].map(([word, { mask, bits }]): Expression => ({
        kind: "call",
        name: "mask test",
        operands: [word, mask, bits].map(int),
      }));
      return allOf([...tests, ...conjuncts.filter((each) => !demandOf(each)).map((each) => this.withMaskTests(each))]);
    });
  }

  // Generated models give a label as a long list of states, in which the index of guards finds one at once.
  private withIndexedStates(disjuncts: Expression[]): Expression | undefined {
    if (disjuncts.length < FEWEST_INDEXED_STATES) return undefined;
    if (!disjuncts.every((each) => flatten(each, "&&").every(demandOf))) return undefined;
    return binary(">", sumWhere(disjuncts.map((guard) => ({ guard, value: real(1) }))), real(0));
  }

  private call(node: Call, scope: Scope): Code {
    const [first, second, third] = node.operands.map((operand) => (operand.kind === "literal" ? operand.value : NaN));
    switch (node.name) {
      case "mask test":
        return { type: "bool", text: `(i32.eq (i32.and ${this.word(first)} ${i32(second)}) ${i32(third)})` };
      case "vector":
        return { type: "double", text: `(f64.load offset=${first} (global.get $entry))` };
      case "sum where":
        return { type: "double", text: `(call ${this.sum(node)})` };
      default:
        return { type: "double", text: this.reward(node, scope) };
    }
  }

  private sum(node: Call): string {
    if (!this.sums.has(node)) {
      const guards = node.operands.filter((_, index) => index % 2 === 0);
      const terms = guards.map((guard, index) => ({
        guard,
        code: () => `(local.set $sum (f64.add (local.get $sum) ${this.real(node.operands[2 * index + 1])}))`,
      }));
      this.sums.set(node, this.text.define("(result f64)", `${this.guarded(terms)} (local.get $sum)`));
    }
    return this.sums.get(node)!;
  }

  private reward(node: Call, scope: Scope): string {
    const value = asDouble(compileExpression(node.operands[0], scope));
    const { low, high } = rangeOf(node.operands[0], this.layout.fields);
    if (low >= 0 && high < Infinity) return value;
    const check = failIf(`(i32.eqz ${isAmount(value)})`, "a reward is negative or not finite", node, scope);
    return `(block (result f64) ${check} (local.get $real))`;
  }
}
