import type { Expression, ValueType } from "../../base/expression.js";

const ARITHMETIC = new Set(["+", "-", "*"]);
const ROUNDINGS = new Set(["floor", "ceil", "round", "mod", "filter count"]);
const REAL_CALLS = new Set(["log", "filter avg", "sum where", "reward", "vector"]);
const TRUTH_CALLS = new Set(["filter forall", "filter exists"]);

/** The type of a well-typed expression or property. */
export function typeOf(node: Expression): ValueType {
  return "type" in node ? node.type : typeOfOperation(node);
}

/** Notes its type in a new operation. Formulas are shared, so an expression may be far smaller than the tree to search. */
export function withType(node: Expression): Expression {
  return Object.assign(node, { type: typeOfOperation(node) });
}

function typeOfOperation(node: Expression): ValueType {
  switch (node.kind) {
    case "unary":
      return typeOf(node.operands[0]);
    case "binary":
      if (node.operator === "/") return "double";
      return ARITHMETIC.has(node.operator) ? widest(node.operands) : "bool";
    case "conditional":
      return widest(node.operands.slice(1));
    case "call":
      if (ROUNDINGS.has(node.name)) return "int";
      if (REAL_CALLS.has(node.name)) return "double";
      if (TRUTH_CALLS.has(node.name)) return "bool";
      return widest(node.name.startsWith("filter ") ? node.operands.slice(0, 1) : node.operands);
    case "query":
      return node.threshold || node.operator === "E" || node.operator === "A" ? "bool" : "double";
    default:
      return "bool";
  }
}

function widest(operands: Expression[]): ValueType {
  const types = operands.map(typeOf);
  return types.includes("double") ? "double" : types.includes("int") ? "int" : "bool";
}

export const real = (value: number): Expression => ({ kind: "literal", type: "double", value });
