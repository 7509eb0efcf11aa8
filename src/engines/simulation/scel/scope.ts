import type { Expression } from "../../../base/expression.js";
import type { Frame, Value } from "./values.js";

/** Gives undefined only in a predicate, for an attribute that is not published. */
export type Evaluate = (frame: Frame) => Value | undefined;

/** A compiled expression. Most are variables or constants, which are read here without the cost of calling a closure. */
export class Operand {
  constructor(
    private readonly slot: number,
    private readonly constant: Value | undefined,
    private readonly evaluate: Evaluate | undefined,
  ) {}

  in(frame: Frame): Value | undefined {
    return this.evaluate ? this.evaluate(frame) : this.slot < 0 ? this.constant : frame.variables[this.slot];
  }
}

/** What the names in an expression mean, and what the expression may do. */
export interface Scope {
  /** The variables in sight, with their slots. */
  variables: ReadonlyMap<string, { slot: number; process: boolean }>;
  /** Counts the slots of the declaration that is being compiled. */
  slots: { count: number };
  constants: ReadonlyMap<string, Value>;
  /** The number of a tuple name. */
  tupleName(name: string): number;
  /** Compiles a fluent or a quoted process, where those make sense. */
  special?(node: Expression, scope: Scope): Evaluate | undefined;
  /** Whether there is a `this`, and whether there is a `that`. */
  inComponent?: boolean;
  inPredicate?: boolean;
  /** Whether `count`, `sum` and `mean` may look at the components. */
  senses?: boolean;
  /** Whether random values may be drawn. Not where the expression is evaluated again and again. */
  draws?: boolean;
}

/** The scope with one more variable, whose slot is new. */
export function withVariable(scope: Scope, name: string, process = false): Scope {
  return { ...scope, variables: new Map(scope.variables).set(name, { slot: scope.slots.count++, process }) };
}

/** The scope of a declaration, whose parameters have the first slots. */
export function declarationScope(outer: Scope, parameters: string[]): Scope {
  const empty: Scope = { ...outer, variables: new Map(), slots: { count: 0 } };
  return parameters.reduce((scope, name) => withVariable(scope, name), empty);
}

// Literals are made inline, and arrays that all start with a string all have one layout, which keeps their readers fast.
function blankValues(size: number): Value[] {
  if (size <= 2) return size === 1 ? [""] : size === 2 ? ["", ""] : NO_VALUES;
  return size === 3 ? ["", "", ""] : size === 4 ? ["", "", "", ""] : Array.from({ length: size }, () => "");
}

const NO_VALUES: Value[] = [""].slice(1);

/** Evaluates each of a list into a new array with room for `size` values. */
export function valuesOf(operands: Operand[], frame: Frame, size = operands.length): Value[] {
  const values = blankValues(size);
  for (let index = 0; index < operands.length; index++) values[index] = operands[index].in(frame)!;
  return values;
}
