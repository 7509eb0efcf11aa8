// Interval arithmetic: bounds on the value of an expression, over all states of a box.
import { evaluate } from "../../base/evaluate.js";
import type { Expression } from "../../base/expression.js";
import { real, typeOf } from "./types.js";

/** Both ends are included. A condition ranges within 0 to 1. */
export interface Range {
  low: number;
  high: number;
}

const ANYTHING: Range = { low: -Infinity, high: Infinity };
const INCREASING = new Set(["min", "max", "floor", "ceil", "round"]);

const truth = (always: boolean, possibly: boolean): Range => ({ low: Number(always), high: Number(possibly) });
const negated = ({ low, high }: Range): Range => ({ low: 1 - high, high: 1 - low });

function spanning(...values: number[]): Range {
  return values.some(Number.isNaN) ? ANYTHING : { low: Math.min(...values), high: Math.max(...values) };
}

/** `box` has a range for each variable. `visit` is told the range of each operation. */
export function rangeOf(node: Expression, box: Range[], visit?: (node: Expression, range: Range) => void): Range {
  if (node.kind === "literal") return spanning(node.value);
  if (node.kind === "variable") return box[node.index];
  if (!("operands" in node)) return ANYTHING;
  const operands = node.operands.map((operand) => rangeOf(operand, box, visit));
  const range = rangeOfOperation(node, operands);
  visit?.(node, range);
  return range;
}

function rangeOfOperation(node: Expression, operands: Range[]): Range {
  const [first, second, third] = operands;
  if (node.kind === "unary") return node.operator === "!" ? negated(first) : spanning(-first.low, -first.high);
  if (node.kind === "binary") return rangeOfBinary(node.operator, first, second);
  if (node.kind === "conditional") {
    if (first.low === first.high) return first.low ? second : third;
    return spanning(second.low, second.high, third.low, third.high);
  }
  return node.kind === "call" ? rangeOfCall(node, operands) : ANYTHING;
}

function rangeOfBinary(operator: string, left: Range, right: Range): Range {
  const corners = (operation: (left: number, right: number) => number): Range =>
    spanning(
      operation(left.low, right.low),
      operation(left.low, right.high),
      operation(left.high, right.low),
      operation(left.high, right.high),
    );
  switch (operator) {
    case "&&":
      return { low: left.low & right.low, high: left.high & right.high };
    case "||":
      return { low: left.low | right.low, high: left.high | right.high };
    case "==":
      return truth(
        left.low === right.high && left.high === right.low,
        left.low <= right.high && right.low <= left.high,
      );
    case "!=":
      return negated(rangeOfBinary("==", left, right));
    case "<":
      return truth(left.high < right.low, left.low < right.high);
    case ">":
      return rangeOfBinary("<", right, left);
    case "<=":
      return negated(rangeOfBinary("<", right, left));
    case ">=":
      return negated(rangeOfBinary("<", left, right));
    case "+":
      return spanning(left.low + right.low, left.high + right.high);
    case "-":
      return spanning(left.low - right.high, left.high - right.low);
    case "*":
      return corners((one, other) => one * other);
    default:
      return operator === "/" && (right.low > 0 || right.high < 0) ? corners((one, other) => one / other) : ANYTHING;
  }
}

function rangeOfCall(node: Extract<Expression, { kind: "call" }>, operands: Range[]): Range {
  if (node.name === "reward") return { low: 0, high: operands[0].high };
  if (node.name === "mask test") return truth(false, true);
  if (node.name === "vector") return ANYTHING;
  if (node.name === "sum where") {
    const values = operands.filter((_, index) => index % 2 === 1 && operands[index - 1].high === 1);
    return spanning(
      values.reduce((sum, { low }) => sum + Math.min(0, low), 0),
      values.reduce((sum, { high }) => sum + Math.max(0, high), 0),
    );
  }
  const at = (end: keyof Range): number =>
    evaluate({ ...node, operands: operands.map((range) => real(range[end])) }, () => NaN);
  if (INCREASING.has(node.name) || operands.every(({ low, high }) => low === high))
    return spanning(at("low"), at("high"));
  return node.name === "mod" ? { low: 0, high: Math.max(0, operands[1].high - 1) } : ANYTHING;
}

/** Whether whole-number arithmetic in an expression might leave 32 bits. */
export function mayOverflow(expression: Expression, box: Range[]): boolean {
  let found = false;
  rangeOf(expression, box, (node, { low, high }) => {
    found ||=
      (low < -(2 ** 31) || high >= 2 ** 31) &&
      (node.kind === "binary" || node.kind === "unary") &&
      typeOf(node) === "int";
  });
  return found;
}
