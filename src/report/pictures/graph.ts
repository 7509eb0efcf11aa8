// Draws a Graph whose nodes all have boxes. Each element carries its id and anchor, so that a page can move the marks.
import type { Graph } from "../../base/figure.js";
import { classes, type Markup, markup } from "../markup.js";
import { captionOf } from "../wording.js";
import { drawSymbol, isFrame } from "./bpmn-symbols.js";
import { drawEdge, edgeLabel, heaviestOf, middleOfEdge, routed, type RoutedEdge } from "./edges.js";
import { boxAround, coordinates, hullOf, middleOf, padded } from "./geometry.js";
import { drawText } from "./labels.js";
import { type Anchor, drawMarks, drawTokens, type Marks } from "./marks.js";
import { drawShape, isRound, labelOf, type PlacedNode } from "./nodes.js";
import type { Picture } from "./picture.js";
import { drawRegions } from "./regions.js";
import { type Sides, sidesOf } from "./sides.js";

const MARGIN = 24;

export function drawGraph(graph: Graph, marks: Marks = { faults: [] }): Picture {
  const nodes = graph.nodes as PlacedNode[];
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const edges = graph.edges.flatMap((edge) => routed(edge, byId.get(edge.from), byId.get(edge.to)) ?? []);
  const sides = sidesOf(nodes, edges);
  const regions = drawRegions(nodes, edges);
  const heaviest = heaviestOf(edges);
  const edgeLabels = edges.filter(({ label }) => label).map(edgeLabel);
  const anchors = [...edges.flatMap((edge) => edgeAnchor(edge) ?? []), ...nodes.map(nodeAnchor)];

  const element = (anchor: Anchor | undefined, style: string, body: Markup): Markup => {
    if (!anchor) return markup`<g class="${style}">${body}</g>`;
    const { id, token, corner } = anchor;
    const marked = classes(style, marks.faults.includes(id) && "at-fault", marks.active === id && "active");
    return markup`<g class="${marked}" data-id="${id}" data-anchor="${coordinates(corner ? [token, corner] : [token])}">${body}</g>`;
  };
  const nodeElement = (node: PlacedNode): Markup =>
    element(nodeAnchor(node), classes("node", node.emphasis), drawNode(node, sides.get(node.id)!));
  const edgeElement = (edge: RoutedEdge): Markup =>
    element(edgeAnchor(edge), classes("edge", edge.emphasis, edge.line), drawEdge(edge, heaviest));

  const boxes = [
    ...nodes.flatMap((node) => (isFrame(node) ? [node.box] : [node.box, labelOf(node, sides.get(node.id)!.label).box])),
    ...edges.flatMap(({ points }) => points.map((point) => boxAround(point, 0, 0))),
    ...edgeLabels.map(({ box }) => box),
  ];
  const initialTokens = nodes.map((node) => Boolean(node.tokens) && drawTokens(nodeAnchor(node).token, node.tokens!));
  return {
    title: captionOf(graph),
    bounds: padded(hullOf(boxes.length > 0 ? boxes : [{ x: 0, y: 0, width: 0, height: 0 }]), MARGIN),
    body: markup`${[
      nodes.filter(isFrame).map(nodeElement),
      regions.surrounds,
      edges.map(edgeElement),
      nodes.filter((node) => !isFrame(node)).map(nodeElement),
      edgeLabels.map(({ text }) => text),
      regions.signs,
    ]}<g class="${classes("initial", marks.tokens && "hidden")}">${initialTokens}</g><g class="marks">${drawMarks(anchors, marks)}</g>`,
  };
}

function drawNode(node: PlacedNode, sides: Sides): Markup {
  const { text, box, free } = labelOf(node, sides.label);
  const tooltip = [node.label || node.id, node.note].filter(Boolean).join(": ");
  return markup`<title>${tooltip}</title>${node.symbol ? drawSymbol(node, node.symbol) : drawShape(node, sides)}${
    !isFrame(node) && drawText(text, middleOf(box), free)
  }`;
}

function nodeAnchor(node: PlacedNode): Anchor {
  const { x, y, width } = node.box;
  const inset = isRound(node) || node.symbol?.outline === "gateway" ? width / 8 : 0;
  return {
    id: node.id,
    token: isRound(node) ? middleOf(node.box) : { x: x + inset, y: y + inset },
    corner: { x: x + width - inset, y: y + inset },
  };
}

function edgeAnchor(edge: RoutedEdge): Anchor | undefined {
  return edge.id === undefined ? undefined : { id: edge.id, token: middleOfEdge(edge) };
}
