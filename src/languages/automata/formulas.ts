import type { Expression } from "../../base/expression.js";
import type { Step } from "../../base/report.js";
import type { Network } from "../../engines/timed/network.js";

/** A formula in which `bind` has lowered each condition, measured term and time bound. */
export function bindFormula(formula: Expression, bind: (node: Expression) => Expression): Expression {
  if (formula.kind !== "query" && formula.kind !== "temporal") return bind(formula);
  const operands = formula.operands.map((operand) => bindFormula(operand, bind));
  if (formula.kind === "query" || !formula.bound) return { ...formula, operands };
  return { ...formula, operands, bound: { ...formula.bound, to: bind(formula.bound.to!) } };
}

/** A name such as `a.b`, if the node is one. */
export function dottedName(node: Expression): string | undefined {
  if (node.kind === "name" || node.kind === "label") return node.name;
  const owner = node.kind === "member" ? dottedName(node.operands[0]) : undefined;
  return owner === undefined ? undefined : `${owner}.${(node as { name: string }).name}`;
}

/** The value of each variable, and a token on each automaton's location under its id in the drawing. */
export function describeVariables(
  { variables, automata }: Network,
  values: ArrayLike<number>,
): Pick<Step, "tokens" | "values"> {
  const locations = new Map(automata.map(({ variable, locations }) => [variable, locations[values[variable]].name]));
  const entries = variables.flatMap(({ name, kind }, index) =>
    kind === "state" ? [[name, locations.get(index) ?? values[index]]] : [],
  );
  const tokens = automata.map(({ name, variable }) => [`${name}.${values[variable]}`, 1]);
  return { tokens: Object.fromEntries(tokens), values: Object.fromEntries(entries) };
}
