// Places the nodes of graphs whose files give no positions. Graphviz is told only sizes, and never sees a user's text.
import type { Graph as GraphvizGraph, Viz } from "@viz-js/viz";
import type { Box, Figure, Graph, GraphEdge, GraphNode } from "../../base/figure.js";
import { grouped } from "../../base/wording.js";
import { edgeText, heaviestOf } from "./edges.js";
import { boxAround, pointsIn } from "./geometry.js";
import { FREE_LABEL_WIDTH, type TextBlock, textBlock } from "./labels.js";
import { decoratorsWidth, isRound, LEAST_WIDTH_FOR_LABEL } from "./nodes.js";
import { isDrawable } from "./placed.js";
import { withoutRareEdges } from "./thinning.js";

const MOST_NODES_PLACED = 500;
const MOST_EDGES_PLACED = 1000;
/** A larger graph runs downward, as pages do. */
const MOST_NODES_ACROSS = 12;
/** How much more the heaviest edge is kept short and straight than the lightest. */
const STRAIGHTEST = 20;
/** Graphviz's effort grows steeply with the edges, so a crowded graph gets fewer rounds and straight lines. */
const MOST_EDGES_WITH_CARE = 250;
const CAREFUL = { nslimit: 20 };
const HASTY = { nslimit: 0.5, nslimit1: 1, mclimit: 0.1, splines: "line" };
const CIRCLE = 28;
const BOX_LABEL_WIDTH = 130;
const POINTS_PER_INCH = 72;

/** The parts of Graphviz's "json0" output that are read. Clusters come before nodes. */
interface Placement {
  objects: { name: string; pos?: string; bb?: string }[];
  edges?: { id: string; pos?: string; lp?: string }[];
}

let graphviz: Promise<Viz> | undefined;

/** The figures, with every graph ready to be drawn. */
export function arrangeAll(figures: Figure[]): Promise<Figure[]> {
  return Promise.all(figures.map((figure) => (figure.kind === "graph" ? arrange(figure) : figure)));
}

/** A graph with a box for every node, or with no nodes and a remark if it is too large. */
export async function arrange(whole: Graph): Promise<Graph> {
  if (isDrawable(whole)) return whole;
  const graph = withoutRareEdges(whole);
  const { nodes, edges } = graph;
  if (nodes.length > MOST_NODES_PLACED || edges.length > MOST_EDGES_PLACED) {
    const size = `${grouped(nodes.length)} nodes and ${grouped(whole.edges.length)} edges`;
    return { ...graph, nodes: [], edges: [], remark: `With ${size}, this is too large to draw. Convert it to DOT.` };
  }
  graphviz ??= import("@viz-js/viz").then(({ instance }) => instance());
  const placement = (await graphviz).renderString(requestFor(graph), { format: "json0", yInvert: true });
  return withPlacement(graph, JSON.parse(placement) as Placement);
}

const runsAcross = ({ nodes }: Graph): boolean => nodes.length <= MOST_NODES_ACROSS;
const groupsOf = ({ nodes }: Graph): string[] => [...new Set(nodes.flatMap(({ group }) => group ?? []))];

/** The size of a node's shape, and the label that stands outside it. */
function measure(node: GraphNode): { width: number; height: number; outside?: TextBlock } {
  if (node.shape === "silent")
    return { width: 16, height: 16, outside: textBlock({ ...node, label: "" }, FREE_LABEL_WIDTH) };
  if (isRound(node)) return { width: CIRCLE, height: CIRCLE, outside: textBlock(node, FREE_LABEL_WIDTH) };
  if (node.symbol?.outline === "gateway") return { width: 44, height: 44, outside: textBlock(node, FREE_LABEL_WIDTH) };
  const { width, height } = textBlock(node, BOX_LABEL_WIDTH);
  return {
    width: Math.max(LEAST_WIDTH_FOR_LABEL, width + 20 + decoratorsWidth(node)),
    height: Math.max(32, height + 14),
  };
}

/** A label that takes up the given room. */
function blank(width: number, height: number): { html: string } {
  const size = `width="${Math.ceil(width) + 1}" height="${Math.ceil(height) + 1}"`;
  return { html: `<table border="0" cellspacing="0" cellpadding="0"><tr><td ${size}></td></tr></table>` };
}

function requestFor(graph: Graph): GraphvizGraph {
  const across = runsAcross(graph);
  const names = new Map(graph.nodes.map(({ id }, index) => [id, `n${index}`]));
  const nodes = graph.nodes.map((node, index) => {
    const { width, height, outside } = measure(node);
    // Room is kept on both sides, since Graphviz centres a label on its node.
    const room = !outside
      ? ""
      : across
        ? blank(outside.width, height + 2 * outside.height)
        : blank(width + 2 * outside.width, outside.height);
    const size = { width: width / POINTS_PER_INCH, height: height / POINTS_PER_INCH };
    const shape = { shape: isRound(node) ? "circle" : "box", fixedsize: outside ? "shape" : true };
    return { name: `n${index}`, attributes: { ...size, ...shape, label: room } };
  });
  const heaviest = heaviestOf(graph.edges);
  const edges = graph.edges.flatMap((edge, index) => {
    const { from, to, label, weight = 0 } = edge;
    const { width, height } = edgeText(edge);
    const attributes = {
      id: index,
      weight: Math.ceil((STRAIGHTEST * weight) / heaviest) || 1,
      label: label ? blank(width + 6, height + 4) : "",
    };
    return names.has(from) && names.has(to) ? { tail: names.get(from)!, head: names.get(to)!, attributes } : [];
  });
  const subgraphs = groupsOf(graph).map((group, index) => ({
    name: `cluster${index}`,
    graphAttributes: { label: blank(textBlock({ label: group }, Infinity).width + 20, 12), margin: 12 },
    nodes: graph.nodes.filter((node) => node.group === group).map(({ id }) => ({ name: names.get(id)! })),
  }));
  const hasRegions = graph.nodes.some(({ cancels }) => cancels?.length);
  return {
    graphAttributes: {
      rankdir: across ? "LR" : "TB",
      nodesep: hasRegions ? 0.5 : 0.3,
      ranksep: hasRegions ? 0.7 : 0.38,
      ...(edges.length > MOST_EDGES_WITH_CARE ? HASTY : CAREFUL),
    },
    nodeAttributes: { margin: 0 },
    edgeAttributes: { arrowhead: "none" },
    nodes,
    edges,
    subgraphs,
  };
}

function withPlacement(graph: Graph, { objects, edges = [] }: Placement): Graph {
  const byName = new Map(objects.map((object) => [object.name, object]));
  const frames = groupsOf(graph).map((group, index): GraphNode => {
    const [left, top, right, bottom] = byName.get(`cluster${index}`)!.bb!.split(",").map(Number);
    const box = { x: left, y: Math.min(top, bottom), width: right - left, height: Math.abs(bottom - top) };
    return { id: `group ${index}`, label: group, shape: "state", symbol: { outline: "frame" }, box };
  });
  const nodes = graph.nodes.map((node, index): GraphNode => {
    const { width, height, outside } = measure(node);
    const middle = pointsIn(byName.get(`n${index}`)!.pos!)[0];
    const beside = (text: TextBlock): Box =>
      boxAround({ x: middle.x + (width + text.width) / 2 + 4, y: middle.y }, text.width, text.height);
    const labelBox = outside && !runsAcross(graph) ? beside(outside) : undefined;
    return { ...node, box: boxAround(middle, width, height), labelBox };
  });
  const courses = edges.map(({ id, pos, lp }): GraphEdge => {
    const points = pos ? pointsIn(pos) : undefined;
    return { ...graph.edges[Number(id)], points, route: "curved", labelAt: lp ? pointsIn(lp)[0] : undefined };
  });
  return { ...graph, nodes: [...frames, ...nodes], edges: courses };
}
