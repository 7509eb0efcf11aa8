import { InputError } from "./errors.js";
import type { BinaryOperator, Expression } from "./expression.js";

/** Gives the value of a leaf, or of any node whose meaning belongs to the model. */
export type Valuation = (node: Expression) => number;

const operations: Record<Exclude<BinaryOperator, "&&" | "||">, (left: number, right: number) => number | boolean> = {
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  div: (left, right) => Math.trunc(left / right),
  "%": (left, right) => left % right,
  "&": (left, right) => left & right,
  "|": (left, right) => left | right,
  "^": (left, right) => left ^ right,
  "<<": (left, right) => left << right,
  ">>": (left, right) => left >> right,
};

/** The functions that every language may call. */
export const functions: Record<string, (...operands: number[]) => number> = {
  min: Math.min,
  max: Math.max,
  abs: Math.abs,
  floor: Math.floor,
  ceil: Math.ceil,
  round: Math.round,
  pow: Math.pow,
  log: (value, base) => Math.log(value) / Math.log(base),
  mod: (value, modulus) => ((value % modulus) + modulus) % modulus,
};

/** Evaluates an expression once, for constants and witnesses. Loops use compiled code instead. A bool is 0 or 1. */
export function evaluate(expression: Expression, valueOf: Valuation): number {
  const operand = (index: number): number =>
    evaluate((expression as { operands: Expression[] }).operands[index], valueOf);
  switch (expression.kind) {
    case "literal":
      return expression.value;
    case "unary":
      if (expression.operator === "!") return Number(!operand(0));
      return expression.operator === "-" ? 0 - operand(0) : ~operand(0);
    case "binary": {
      const { operator } = expression;
      if (operator === "&&") return Number(operand(0) !== 0 && operand(1) !== 0);
      if (operator === "||") return Number(operand(0) !== 0 || operand(1) !== 0);
      const [left, right] = [operand(0), operand(1)];
      if (right === 0 && (operator === "div" || operator === "%"))
        throw new InputError("division by zero", expression.at);
      return Number(operations[operator](left, right));
    }
    case "conditional":
      return operand(operand(0) ? 1 : 2);
    case "call":
      if (!Object.hasOwn(functions, expression.name)) return valueOf(expression);
      return functions[expression.name](...expression.operands.map((_, index) => operand(index)));
    default:
      return valueOf(expression);
  }
}
