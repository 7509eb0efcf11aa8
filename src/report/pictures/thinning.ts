import type { Graph, GraphEdge } from "../../base/figure.js";
import { grouped } from "../../base/wording.js";

const LEAST_EDGES_KEPT = 40;
const EDGES_KEPT_PER_NODE = 2;

/**
 * A graph of frequencies that can be read: its heaviest edges, the heaviest into and out of each node, and all that are
 * marked. A Petri net is left whole, since it would mean something else without an arc.
 */
export function withoutRareEdges(graph: Graph): Graph {
  if (graph.nodes.some(({ shape }) => shape === "place")) return graph;
  const byWeight = graph.edges
    .filter(({ weight }) => weight !== undefined)
    .sort((left, right) => right.weight! - left.weight!);
  const share = Math.max(LEAST_EDGES_KEPT, EDGES_KEPT_PER_NODE * graph.nodes.length);
  const [left, entered] = [new Set<string>(), new Set<string>()];
  const rare = new Set<GraphEdge>();
  byWeight.forEach((edge, rank) => {
    const { from, to, emphasis = "muted" } = edge;
    const needed = from !== to && !(left.has(from) && entered.has(to));
    if (rank >= share && emphasis === "muted" && !needed) rare.add(edge);
    if (from === to) return;
    left.add(from);
    entered.add(to);
  });
  if (rare.size === 0) return graph;
  const remark = `Left out as rare: ${grouped(rare.size)} of ${grouped(graph.edges.length)} edges.`;
  return {
    ...graph,
    edges: graph.edges.filter((edge) => !rare.has(edge)),
    remark: [graph.remark, remark].filter(Boolean).join(" "),
  };
}
