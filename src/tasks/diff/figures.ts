// The diff model as a table and as graphs.
import type { Emphasis, Graph, GraphNode, Table } from "../../base/figure.js";
import { grouped } from "../../base/wording.js";
import { END, START, type Usage } from "../../engines/simulation/diff/behaviour.js";
import type { Diff, DiffEdge } from "../../engines/simulation/diff/compare.js";

const LEGEND_OF_LOGS = { removed: "only in the first", added: "only in the second", changed: "changed in probability" };
const LEGEND_OF_MODEL = { removed: "only in the model", fault: "only in the log", changed: "unsettled" };

export const differs = ({ status }: DiffEdge): boolean => status !== "common";

/** Differences first. A model has no counts. */
export function tableOf({ first, edges }: Diff, nodeNames: string[]): Table {
  const withActions = edges.some(({ action }) => action);
  const words = first
    ? { removed: "first only", added: "second only" }
    : { removed: "model only", added: "log only", unsettled: "log only?" };
  const rows = [...edges.filter(differs), ...edges.filter((edge) => !differs(edge))].map((edge) => [
    nodeNames[edge.from],
    ...(withActions ? [edge.action || null] : []),
    nodeNames[edge.to],
    ...(first ? [edge.first?.count ?? 0] : []),
    edge.second?.count ?? 0,
    words[edge.status as keyof typeof words] ?? edge.status,
  ]);
  const columns = [
    "from",
    ...(withActions ? ["action"] : []),
    "to",
    ...(first ? ["first", "second"] : ["log"]),
    "status",
  ];
  return { kind: "table", title: "Edges", columns, rows };
}

/** Draws the edges that `shows` accepts. A node stands out if only one side has it. */
export function graphOf(title: string, diff: Diff, nodeNames: string[], shows: (edge: DiffEdge) => boolean): Graph {
  // Against a model, the paper draws what only the log has in solid red.
  const emphasisOf = ({ status, weak }: DiffEdge): Emphasis | undefined => {
    if (status === "common") return weak ? "muted" : undefined;
    return status === "unsettled" ? "changed" : status === "added" && !diff.first ? "fault" : status;
  };
  const emphases = new Map<number, Emphasis | undefined>();
  for (const edge of diff.edges) {
    const own = edge.status === "removed" || edge.status === "added" ? emphasisOf(edge) : undefined;
    for (const node of [edge.from, edge.to])
      emphases.set(node, !emphases.has(node) || emphases.get(node) === own ? own : undefined);
  }
  const edges = diff.edges.filter(shows);
  const isStates = edges.some(({ action }) => action !== undefined);
  const nodes = [...new Set(edges.flatMap(({ from, to }) => [from, to]))].map((node): GraphNode => ({
    id: nodeNames[node],
    label: node <= END ? "" : nodeNames[node],
    shape: node === START ? "start" : node === END ? "end" : isStates ? "state" : "task",
    emphasis: emphases.get(node),
  }));
  const count = (usage?: Usage): string => grouped(usage?.count ?? 0);
  return {
    kind: "graph",
    title,
    legend: diff.first ? LEGEND_OF_LOGS : LEGEND_OF_MODEL,
    nodes,
    edges: edges.map((edge) => ({
      from: nodeNames[edge.from],
      to: nodeNames[edge.to],
      label: `${edge.action ? `${edge.action}: ` : ""}${diff.first ? `${count(edge.first)} / ` : ""}${count(edge.second)}`,
      weight: Math.max(edge.first?.count ?? 0, edge.second?.count ?? 0),
      emphasis: emphasisOf(edge),
    })),
  };
}
