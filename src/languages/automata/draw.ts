import type { Expression } from "../../base/expression.js";
import type { Graph, GraphNode } from "../../base/figure.js";
import { constantOf } from "../../engines/timed/clauses.js";
import type { Edge, Location, Network } from "../../engines/timed/network.js";
import { printExpression, printStatement } from "./print.js";

/** Each automaton as a group of states. */
export function drawNetwork({ automata, variables }: Network): Graph {
  const names = variables.map(({ name }) => name);
  return {
    kind: "graph",
    title: "Timed automata",
    nodes: automata.flatMap(({ name, variable, locations }) =>
      locations.map((location, index): GraphNode => {
        const note = conditionsOf(location, names).join("; ");
        const tokens = Number(variables[variable].initial.includes(index));
        return {
          id: `${name}.${index}`,
          label: location.name,
          shape: "state",
          group: name,
          ...(note && { note }),
          tokens,
        };
      }),
    ),
    edges: automata.flatMap(({ name, edges }) =>
      edges.map((edge) => ({
        from: `${name}.${edge.from}`,
        to: `${name}.${edge.to}`,
        label: inscriptionOf(edge, names).join("\n"),
      })),
    ),
  };
}

/** What limits a stay in a location. */
export function conditionsOf({ invariant, urgent, committed }: Location, names: string[]): string[] {
  return [
    ...shown(invariant, (text) => `while ${text}`, names),
    ...(urgent && constantOf(urgent) === 1 ? ["urgent"] : shown(urgent, (text) => `urgent if ${text}`, names)),
    ...(committed ? ["committed"] : []),
  ];
}

/** An edge's action, guard and update. */
export function inscriptionOf({ action, event, guard, update }: Edge, names: string[]): string[] {
  const effects = update.map((statement) => printStatement(statement, names)).join(" ");
  return [action ?? event ?? "", ...shown(guard, (text) => `[${text}]`, names), effects].filter(Boolean);
}

function shown(condition: Expression | undefined, frame: (text: string) => string, names: string[]): string[] {
  return condition && constantOf(condition) === undefined ? [frame(printExpression(condition, names))] : [];
}
