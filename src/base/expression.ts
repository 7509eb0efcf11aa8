import type { Location } from "./report.js";

export type ValueType = "bool" | "int" | "double";

/**
 * The one syntax tree for guards, updates and properties, in every language. A parser yields `name` and `label` nodes;
 * lowering replaces them by `variable` nodes, which number a net's places or a model's variables.
 */
export type Expression = { at?: Location } & (
  | { kind: "literal"; type: ValueType; value: number } // a bool is 0 or 1
  | { kind: "name"; name: string }
  | { kind: "label"; name: string } // written in quotes; also built-in atoms, such as deadlock
  | { kind: "variable"; type: ValueType; index: number }
  | { kind: "unary"; operator: UnaryOperator; operands: [Expression] }
  | { kind: "binary"; operator: BinaryOperator; operands: [Expression, Expression] }
  | { kind: "conditional"; operands: [test: Expression, ifTrue: Expression, ifFalse: Expression] }
  | { kind: "call"; name: string; operands: Expression[] }
  | { kind: "index"; operands: [array: Expression, index: Expression] }
  | { kind: "member"; name: string; operands: [Expression] }
  | { kind: "assignment"; operator?: BinaryOperator; yieldsOld?: boolean; operands: [Expression, Expression] }
  | {
      kind: "quantifier";
      operator: "forall" | "exists" | "sum";
      name: string;
      operands: [range: Expression, Expression];
    }
  | { kind: "temporal"; operator: TemporalOperator; bound?: TimeBound; operands: Expression[] }
  | { kind: "query"; operator: QueryOperator; threshold?: Threshold; reward?: string | number; operands: Expression[] }
);

export type UnaryOperator = "-" | "!" | "~";
export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";
/** `/` divides as reals; `div` and `%` truncate, as in C. `&`, `|` and `^` work on bits. */
export type BinaryOperator =
  Comparison | "&&" | "||" | "+" | "-" | "*" | "/" | "div" | "%" | "&" | "|" | "^" | "<<" | ">>";

/** Operators on one path. `C`, `I` and `S` are the cumulative, instantaneous and long-run rewards. */
export type TemporalOperator = "X" | "F" | "G" | "U" | "W" | "R" | "-->" | "C" | "I" | "S";
/** Operators over the paths from a state. */
export type QueryOperator = "E" | "A" | "P" | "R" | "S" | "sup" | "inf";

export interface TimeBound {
  from?: Expression;
  to?: Expression;
  openFrom?: boolean;
  openTo?: boolean;
}

export interface Threshold {
  comparison: Comparison;
  value: Expression;
}

export const bool = (value: boolean): Expression => ({ kind: "literal", type: "bool", value: Number(value) });
export const int = (value: number): Expression => ({ kind: "literal", type: "int", value });
export const variable = (index: number, type: ValueType = "int"): Expression => ({ kind: "variable", type, index });
export const not = (operand: Expression): Expression => ({ kind: "unary", operator: "!", operands: [operand] });

export function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  return { kind: "binary", operator, operands: [left, right] };
}

export const allOf = (operands: Expression[]): Expression => balanced("&&", operands) ?? bool(true);
export const anyOf = (operands: Expression[]): Expression => balanced("||", operands) ?? bool(false);
export const sumOf = (operands: Expression[]): Expression => balanced("+", operands) ?? int(0);
export const productOf = (operands: Expression[]): Expression => balanced("*", operands) ?? int(1);

// A balanced tree keeps recursion shallow over a net of any size.
function balanced(
  operator: BinaryOperator,
  operands: Expression[],
  from = 0,
  to = operands.length,
): Expression | undefined {
  if (to - from <= 1) return operands.at(from);
  const middle = (from + to) >> 1;
  return binary(operator, balanced(operator, operands, from, middle)!, balanced(operator, operands, middle, to)!);
}

/** The operands of a chain of one associative operator, such as the conjuncts of a guard. */
export function flatten(expression: Expression, operator: BinaryOperator): Expression[] {
  const operands: Expression[] = [];
  for (let node: Expression | undefined = expression, later: Expression[] = []; node; node = later.pop()) {
    if (node.kind === "binary" && node.operator === operator) later.push(node.operands[1], node.operands[0]);
    else operands.push(node);
  }
  return operands;
}

/** Visits every node, parents first. Bounds and thresholds are constants, and are not visited. */
export function walk(expression: Expression, visit: (node: Expression) => void): void {
  visit(expression);
  if ("operands" in expression) for (const operand of expression.operands) walk(operand, visit);
}

/** A copy in which each node for which `replace` gives an expression is replaced by it, parents first. */
export function rewrite(expression: Expression, replace: (node: Expression) => Expression | undefined): Expression {
  const replacement = replace(expression);
  if (replacement) return replacement;
  if (!("operands" in expression)) return expression;
  return { ...expression, operands: expression.operands.map((operand) => rewrite(operand, replace)) } as Expression;
}

/** The indexes of the variables that an expression reads. */
export function variablesOf(expression: Expression): Set<number> {
  const found = new Set<number>();
  walk(expression, (node) => {
    if (node.kind === "variable") found.add(node.index);
  });
  return found;
}
