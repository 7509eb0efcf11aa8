// Turns parsed definitions into a QueryProgram. Strings, and numbers that name observations, exist only here: a
// definition is copied for each of them that it is called with, so that running a query involves numbers alone.
import { InputError } from "../../base/errors.js";
import { evaluate, functions } from "../../base/evaluate.js";
import { binary, bool, type Expression, rewrite, variable, walk } from "../../base/expression.js";
import type { Location } from "../../base/report.js";
import { grouped, quoted } from "../../base/wording.js";
import { real } from "../../engines/chains/types.js";
import type { Entry, Path, QueryProgram } from "../../engines/simulation/query.js";

export interface Definition {
  name: string;
  parameters: string[];
  body: WrittenPath;
  at?: Location;
}

export type WrittenPath =
  | { kind: "value"; value: Expression }
  | { kind: "if"; test: Expression; ifTrue: WrittenPath; ifFalse: WrittenPath }
  | Call;

interface Call {
  kind: "call";
  next?: boolean;
  name: string;
  operands: Expression[];
  at?: Location;
}

/** Throws InputError if the model has no observation of this name. */
export type CheckObservation = (name: string, at?: Location) => void;

type Bindings = Map<string, Expression>;

export const MOST_DEFINITIONS = 2000;
/** The dialect of 2013 numbers its observations. */
const NUMBERED = ["time", "steps", "terminated"];

export class Resolver {
  private readonly copies = new Map<Definition, Map<string, number>>();
  private readonly pending: (() => void)[] = [];
  private readonly naming = new Map<Definition, Set<string>>();

  /** Adds to `program`, which several resolvers may share. */
  constructor(
    private readonly definitions: ReadonlyMap<string, Definition>,
    private readonly program: QueryProgram,
    private readonly checkObservation: CheckObservation,
  ) {}

  /** The start of a mean, which is a definition without a name, for some values of its parameters. */
  entry(mean: Definition, values: number[]): Entry {
    const operands = values.map((value): Expression => ({ kind: "literal", type: "double", value }));
    const call = this.call(mean, { kind: "call", name: mean.name, operands }, new Map());
    for (const resolve of this.pending) resolve();
    this.pending.length = 0;
    return { definition: call.definition, operands: call.operands.map((operand) => evaluate(operand, () => NaN)) };
  }

  private path(path: WrittenPath, bindings: Bindings): Path {
    if (path.kind === "if") {
      const test = this.number(path.test, bindings);
      if (test.kind === "literal") return this.path(test.value ? path.ifTrue : path.ifFalse, bindings);
      return { kind: "if", test, ifTrue: this.path(path.ifTrue, bindings), ifFalse: this.path(path.ifFalse, bindings) };
    }
    const call = this.callIn(path);
    if (!call) return { kind: "value", value: this.number((path as { value: Expression }).value, bindings) };
    const definition = this.definitions.get(call.name);
    if (!definition) throw new InputError(`there is no definition ${quoted(call.name)}`, call.at);
    checkArity(call, definition.parameters.length);
    return this.call(definition, call, bindings);
  }

  private callIn(path: WrittenPath): Call | undefined {
    if (path.kind === "call") return path;
    return path.kind === "value" && path.value.kind === "call" && this.definitions.has(path.value.name)
      ? path.value
      : undefined;
  }

  private call(definition: Definition, call: Call, outer: Bindings): Extract<Path, { kind: "call" }> {
    const bindings: Bindings = new Map();
    const operands: Expression[] = [];
    const fixed = definition.parameters.map((parameter, index) => {
      const operand = call.operands[index];
      const name = this.namingParameters(definition).has(parameter)
        ? this.observationName(operand, outer)
        : stringOf(operand, outer);
      bindings.set(parameter, name ?? variable(operands.push(this.number(operand, outer)) - 1, "double"));
      return name?.kind === "label" ? name.name : name && evaluate(name, () => NaN);
    });
    const copies = this.copies.get(definition) ?? this.copies.set(definition, new Map()).get(definition)!;
    const key = JSON.stringify(fixed);
    if (!copies.has(key)) {
      const { program } = this;
      const index = program.definitions.push({ kind: "value", value: bool(false) }) - 1;
      if (index >= MOST_DEFINITIONS) {
        const counting = "each E[...] is one, and so is a definition for each observation that it is given";
        throw new InputError(`queries may use at most ${grouped(MOST_DEFINITIONS)} definitions; ${counting}`, call.at);
      }
      program.arity = Math.max(program.arity, operands.length);
      copies.set(key, index);
      this.pending.push(() => (program.definitions[index] = this.path(definition.body, bindings)));
    }
    return { kind: "call", next: call.next ?? false, definition: copies.get(key)!, operands };
  }

  /** The parameters that end up inside `s.rval`, here or in a definition that they are passed to. */
  private namingParameters(definition: Definition): Set<string> {
    if (this.naming.has(definition)) return this.naming.get(definition)!;
    const found = new Set<string>();
    this.naming.set(definition, found);
    const addNames = (node: Expression): void => walk(node, (leaf) => leaf.kind === "name" && found.add(leaf.name));
    const search = (root: Expression): void =>
      walk(root, (node) => node.kind === "call" && node.name === "s.rval" && addNames(node.operands[0]));
    const calls: Call[] = [];
    const visit = (path: WrittenPath): void => {
      if (path.kind === "if") [path.ifTrue, path.ifFalse].forEach(visit);
      (path.kind === "call" ? path.operands : [path.kind === "if" ? path.test : path.value]).forEach(search);
      const call = this.callIn(path);
      if (call && this.definitions.has(call.name)) calls.push(call);
    };
    visit(definition.body);
    for (const { name, operands } of calls) {
      const callee = this.definitions.get(name)!;
      const naming = this.namingParameters(callee);
      operands.forEach((operand, index) => naming.has(callee.parameters[index]) && addNames(operand));
    }
    return found;
  }

  /** A string or a number, as a leaf. */
  private observationName(node: Expression, bindings: Bindings): Expression {
    const varies = (): never => {
      throw new InputError("the name of an observation must not depend on the run", node.at);
    };
    return (
      stringOf(node, bindings) ?? {
        kind: "literal",
        type: "double",
        value: evaluate(this.number(node, bindings), varies),
      }
    );
  }

  private number(root: Expression, bindings: Bindings): Expression {
    return rewrite(root, (node) => {
      if (stringOf(node, bindings)) throw new InputError("a string is no number; observe it with s.rval", node.at);
      if (node.kind === "name") {
        if (!bindings.has(node.name)) throw new InputError(`${quoted(node.name)} is no parameter`, node.at);
        return bindings.get(node.name);
      }
      if (node.kind === "binary" && (node.operator === "==" || node.operator === "!=")) {
        const [left, right] = node.operands.map((operand) => stringOf(operand, bindings));
        if (left && right) return bool((left.name === right.name) === (node.operator === "=="));
      }
      return node.kind === "call" ? this.valueOfCall(node, bindings) : undefined;
    });
  }

  private valueOfCall(call: Call, bindings: Bindings): Expression {
    if (call.name === "s.rval") {
      const leaf = this.observationName(call.operands[0], bindings) as { name?: string; value: number; at?: Location };
      const name = leaf.name ?? NUMBERED[leaf.value] ?? String(leaf.value);
      this.checkObservation(name, leaf.at ?? call.at);
      return { kind: "label", name };
    }
    if (this.definitions.has(call.name)) {
      throw new InputError(`${quoted(call.name)} is a definition, which cannot be part of an expression`, call.at);
    }
    if (!Object.hasOwn(functions, call.name) || call.name === "mod") {
      throw new InputError(`there is no definition or function ${quoted(call.name)}`, call.at);
    }
    checkArity(call, functions[call.name].length);
    const operands = call.operands.map((operand) => this.number(operand, bindings));
    // The compiler gives a rounded value as an integer, whose sums and products would wrap around at 32 bits.
    return binary("*", { ...call, operands }, real(1));
  }
}

function stringOf(node: Expression, bindings: Bindings): Extract<Expression, { kind: "label" }> | undefined {
  const value = node.kind === "name" ? bindings.get(node.name) : node;
  return value?.kind === "label" ? value : undefined;
}

function checkArity({ name, operands, at }: Call, arity: number): void {
  if (operands.length !== arity)
    throw new InputError(`${quoted(name)} takes ${arity} values, not ${operands.length}`, at);
}
