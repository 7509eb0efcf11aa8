import { evaluate } from "../../base/evaluate.js";
import { binary, bool, type Expression, not, type Threshold } from "../../base/expression.js";
import { real } from "./types.js";

export type Query = Extract<Expression, { kind: "query" }>;

/**
 * A path formula with one temporal operator, in the form that both engines check: `goal` holds at some time from `from`
 * to `to` and `hold` at all earlier times or, for `next`, `goal` holds after the first step, which falls in that span.
 */
export interface PathFormula<Condition = Expression> {
  operator: "until" | "next";
  hold: Condition;
  goal: Condition;
  from: number;
  to: number;
  /** Whether the formula is the opposite of all that. */
  negated: boolean;
}

/** The number in a literal, such as a resolved bound, or in a fraction, as which the chain of a log keeps its weights. */
export function numberIn(value: Expression | undefined, otherwise = NaN): number {
  if (value?.kind === "binary" && value.operator === "/")
    return numberIn(value.operands[0]) / numberIn(value.operands[1]);
  return value?.kind === "literal" ? value.value : otherwise;
}

export function comparesTo(threshold: Threshold, value: number): boolean {
  return evaluate(binary(threshold.comparison, real(value), threshold.value), () => NaN) === 1;
}

/** Whether a temporal operator occurs outside every query. */
export function isTemporal(node: Expression): boolean {
  return node.kind === "temporal" || (node.kind !== "query" && "operands" in node && node.operands.some(isTemporal));
}

/** Whether the truth or value of an expression depends on more than the present state's variables. */
export function hasQuery(node: Expression): boolean {
  return isQuery(node) || ("operands" in node && node.operands.some(hasQuery));
}

export function isQuery(node: Expression): boolean {
  return node.kind === "query" || (node.kind === "call" && node.name.startsWith("filter "));
}

/** Gives nothing for a formula with several temporal operators. */
export function pathFormulaOf(path: Expression): PathFormula | undefined {
  if (!isTemporal(path)) return { operator: "until", hold: bool(false), goal: path, from: 0, to: 0, negated: false };
  if (path.kind === "unary") {
    const inner = pathFormulaOf(path.operands[0]);
    return inner && { ...inner, negated: !inner.negated };
  }
  return path.kind === "temporal" && !path.operands.some(isTemporal) ? untilOrNext(path) : undefined;
}

/** Rewrites the outermost operator, whatever its operands are. */
export function untilOrNext({ operator, operands, bound }: Extract<Expression, { kind: "temporal" }>): PathFormula {
  const [left, right] = operands;
  // The least positive time tells "after 0" from "from 0 on". At any later time the difference has probability 0.
  const span = {
    from: numberIn(bound?.from, 0) || (bound?.openFrom ? Number.MIN_VALUE : 0),
    to: numberIn(bound?.to, Infinity),
  };
  const until = (hold: Expression, goal: Expression, negated: boolean): PathFormula => ({
    operator: "until",
    hold,
    goal,
    ...span,
    negated,
  });
  if (operator === "X") return { operator: "next", hold: bool(true), goal: left, ...span, negated: false };
  if (operator === "F") return until(bool(true), left, false);
  if (operator === "G") return until(bool(true), not(left), true);
  if (operator === "U") return until(left, right, false);
  if (operator === "R") return until(not(left), not(right), true);
  return until(not(right), binary("&&", not(left), not(right)), true);
}

/** The reward formulas: until a goal, over a span, at an instant, in total, and in the long run. */
export type RewardFormula =
  | { operator: "reach"; goal: Expression }
  | { operator: "cumulative" | "instant"; time: number }
  | { operator: "total" | "long-run" };

/** Gives nothing for a reward over any other path formula. */
export function rewardFormulaOf(path: Expression): RewardFormula | undefined {
  if (path.kind !== "temporal") return undefined;
  const { operator, operands, bound } = path;
  if (operator === "S") return { operator: "long-run" };
  if (operator === "I") return { operator: "instant", time: numberIn(bound?.to) };
  if (operator === "C") return bound ? { operator: "cumulative", time: numberIn(bound.to) } : { operator: "total" };
  return operator === "F" && !bound && !isTemporal(operands[0]) ? { operator: "reach", goal: operands[0] } : undefined;
}
