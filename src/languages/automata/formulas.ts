import type { Expression } from "../../base/expression.js";

/** A formula in which `bind` has lowered each condition, measured term and time bound. */
export function bindFormula(formula: Expression, bind: (node: Expression) => Expression): Expression {
  if (formula.kind !== "query" && formula.kind !== "temporal") return bind(formula);
  const operands = formula.operands.map((operand) => bindFormula(operand, bind));
  if (formula.kind === "query" || !formula.bound) return { ...formula, operands };
  return { ...formula, operands, bound: { ...formula.bound, to: bind(formula.bound.to!) } };
}
