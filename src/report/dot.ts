// Graphs in the language of Graphviz.
import type { Emphasis, Graph, GraphEdge, GraphNode } from "../base/figure.js";

type Attributes = Record<string, string | undefined>;

const SHAPES: Record<GraphNode["shape"], Attributes> = {
  place: { shape: "circle" },
  start: { shape: "circle", penwidth: "2" },
  end: { shape: "doublecircle" },
  transition: { shape: "box" },
  silent: { shape: "box", style: "filled", fillcolor: "black", width: "0.15" },
  task: { shape: "box", style: "rounded" },
  state: { shape: "ellipse" },
};

const EMPHASES: Record<Emphasis, Attributes> = {
  fault: { color: "red3", style: "bold" },
  removed: { color: "red3", style: "dashed" },
  added: { color: "green4", style: "bold" },
  changed: { color: "darkorange3", style: "dotted" },
  muted: { color: "gray60", fontcolor: "gray60", style: "dotted" },
};

const ARROWS = { reset: "normalnormal", inhibitor: "odot" };

/** One drawing of all the graphs, each in a frame of its own if there are several. */
export function graphsToDot(graphs: Graph[]): string {
  const body = graphs.flatMap((graph, index) => {
    const lines = linesOf(graph, `g${index}`);
    return graphs.length > 1 ? cluster(`g${index}`, graph.scope ?? graph.title, lines) : lines;
  });
  const style = [
    'graph [rankdir="LR" fontname="Helvetica"]',
    'node [fontname="Helvetica"]',
    'edge [fontname="Helvetica"]',
  ];
  return `digraph {\n${[...style, ...body].map((line) => `  ${line}\n`).join("")}}\n`;
}

/** Nodes are named by number, so no id of the user's needs to be a name in DOT. */
function linesOf({ nodes, edges }: Graph, prefix: string): string[] {
  const names = new Map(nodes.map(({ id }, index) => [id, `${prefix}n${index}`]));
  const groups = new Map<string | undefined, string[]>();
  for (const node of nodes) {
    if (!groups.has(node.group)) groups.set(node.group, []);
    groups.get(node.group)!.push(`${names.get(node.id)} ${listOf(nodeAttributes(node))}`);
  }
  const cancellers = new Map<string, string[]>();
  for (const { label, cancels = [] } of nodes) {
    for (const id of cancels) cancellers.set(id, [...(cancellers.get(id) ?? []), label]);
  }
  const link = (from: string, to: string, attributes: Attributes): string =>
    `${names.get(from)} -> ${names.get(to)} ${listOf(attributes)}`.trimEnd();
  const region = { style: "dashed", color: "red3", arrowhead: "tee", constraint: "false" };
  return [
    ...[...groups].flatMap(([group, lines], index) => (group ? cluster(`${prefix}_${index}`, group, lines) : lines)),
    ...edges.map((edge) => link(edge.from, edge.to, edgeAttributes(edge, cancellers.get(edge.id ?? "")))),
    ...nodes.flatMap(({ id, cancels = [] }) => cancels.filter((to) => names.has(to)).map((to) => link(id, to, region))),
  ];
}

function cluster(name: string, label: string, lines: string[]): string[] {
  return [`subgraph cluster_${name} {`, ...[`label=${literal(label)}`, ...lines].map((line) => `  ${line}`), "}"];
}

function nodeAttributes({ label, shape, note, tokens, emphasis, join, split }: GraphNode): Attributes {
  const routing = [join && `${join.toUpperCase()}-join`, split && `${split.toUpperCase()}-split`].filter(Boolean);
  const text = [label, note, routing.join(", ")].filter(Boolean).join("\n");
  const marks = !tokens ? "" : tokens === 1 ? "●" : String(tokens);
  const isRound = shape === "place" || shape === "start" || shape === "end";
  const labels = isRound ? { label: marks, xlabel: text, width: "0.35" } : { label: shape === "silent" ? "" : text };
  return { ...SHAPES[shape], ...labels, ...(emphasis && EMPHASES[emphasis]) };
}

function edgeAttributes({ label, role, emphasis }: GraphEdge, cancellers: string[] = []): Attributes {
  const text = [label, ...cancellers.map((name) => `cancelled by ${name}`)].filter(Boolean).join("\n");
  return { label: text || undefined, arrowhead: role && ARROWS[role], ...(emphasis && EMPHASES[emphasis]) };
}

function listOf(attributes: Attributes): string {
  const pairs = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${literal(value)}`,
  );
  return pairs.length > 0 ? `[${pairs.join(" ")}]` : "";
}

/** Graphviz reads backslash escapes and HTML entities even in a quoted string. */
function literal(text: string): string {
  const escaped = text.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;").replaceAll("\n", "\\n");
  return `"${escaped.replace(/\p{Cc}/gu, " ")}"`;
}
