import { type BinaryOperator, type Expression, not } from "../../base/expression.js";

/** The count of a place lies from `low` to `high`. */
export interface Range {
  place: number;
  low: number;
  high: number;
}

/** A condition that holds when all its ranges and all the rest do. */
export interface Conjunction {
  ranges: Range[];
  rest: Expression[];
}

const MIRRORED: Partial<Record<BinaryOperator, BinaryOperator>> = {
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
  "==": "==",
  "!=": "!=",
};
const NEGATED: Partial<Record<BinaryOperator, BinaryOperator>> = {
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
  "==": "!=",
  "!=": "==",
};

/** Takes a condition, or its negation, apart into the conjuncts that bound one place and the others. */
export function conjunctionOf(
  condition: Expression,
  negated = false,
  into: Conjunction = { ranges: [], rest: [] },
): Conjunction {
  if (condition.kind === "unary" && condition.operator === "!")
    return conjunctionOf(condition.operands[0], !negated, into);
  if (condition.kind === "binary" && condition.operator === (negated ? "||" : "&&")) {
    conjunctionOf(condition.operands[0], negated, into);
    conjunctionOf(condition.operands[1], negated, into);
  } else if (condition.kind !== "literal" || (condition.value !== 0) === negated) {
    const range = rangeOf(condition, negated);
    if (range) into.ranges.push(range);
    else into.rest.push(negated ? not(condition) : condition);
  }
  return into;
}

function rangeOf(condition: Expression, negated: boolean): Range | undefined {
  if (condition.kind !== "binary") return undefined;
  const mirrored = condition.operands[0].kind === "literal";
  const count = condition.operands[mirrored ? 1 : 0];
  const limit = condition.operands[mirrored ? 0 : 1];
  if (count.kind !== "variable" || limit.kind !== "literal" || limit.type === "double") return undefined;
  const facing = mirrored ? MIRRORED[condition.operator] : condition.operator;
  const between = (low: number, high: number): Range => ({ place: count.index, low, high });
  switch (facing && negated ? NEGATED[facing] : facing) {
    case "<":
      return between(0, limit.value - 1);
    case "<=":
      return between(0, limit.value);
    case ">":
      return between(limit.value + 1, Infinity);
    case ">=":
      return between(limit.value, Infinity);
    case "==":
      return between(limit.value, limit.value);
    case "!=":
      return limit.value === 0 ? between(1, Infinity) : undefined;
    default:
      return undefined;
  }
}
