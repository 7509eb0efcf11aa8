// Draws a Graph whose nodes all have boxes. Each element carries its id and anchor, so that a page can move the marks.
import type { Box, Graph } from "../../base/figure.js";
import { classes, type Markup, markup } from "../markup.js";
import { drawSymbol, isFrame } from "./bpmn-symbols.js";
import { drawEdge, edgeLabel, routed, type RoutedEdge } from "./edges.js";
import { borderToward, boxAround, coordinates, halfway, hullOf, middleOf, padded } from "./geometry.js";
import { drawText } from "./labels.js";
import { type Anchor, drawMarks, drawTokens, type Marks } from "./marks.js";
import { drawShape, isRound, labelOf, type PlacedNode, rectangle } from "./nodes.js";
import type { Picture } from "./picture.js";
import { type Sides, sidesOf } from "./sides.js";

const MARGIN = 20;
const REGION_MARGIN = 7;

export function drawGraph(graph: Graph, marks: Marks = { faults: [] }): Picture {
  const nodes = graph.nodes as PlacedNode[];
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const edges = graph.edges.flatMap((edge) => routed(edge, byId.get(edge.from), byId.get(edge.to)) ?? []);
  const sides = sidesOf(nodes, edges);
  const heaviest = edges.reduce((most, { weight = 0 }) => Math.max(most, weight), 0);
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
    title: graph.title,
    bounds: padded(hullOf(boxes.length > 0 ? boxes : [{ x: 0, y: 0, width: 0, height: 0 }]), MARGIN),
    body: markup`${[
      nodes.filter(isFrame).map(nodeElement),
      drawRegions(nodes, edges),
      edges.map(edgeElement),
      nodes.filter((node) => !isFrame(node)).map(nodeElement),
      edgeLabels.map(({ text }) => text),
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

function edgeAnchor({ id, points }: RoutedEdge): Anchor | undefined {
  return id === undefined ? undefined : { id, token: halfway(points) };
}

/** Each member of a cancellation region has a dashed surround, tied to the task that cancels it. */
function drawRegions(nodes: PlacedNode[], edges: RoutedEdge[]): Markup[] {
  const surrounds = new Map<string | undefined, Box>([
    ...edges.map(({ id, points }) => [id, boxAround(halfway(points), 22, 22)] as const),
    ...nodes.map(({ id, box }) => [id, padded(box, REGION_MARGIN)] as const),
  ]);
  return nodes
    .filter(({ cancels }) => cancels?.length)
    .map(({ label, box, cancels = [] }) => {
      const members = cancels
        .flatMap((id) => surrounds.get(id) ?? [])
        .map((surround) => {
          const tie = [borderToward(box, middleOf(surround), false), borderToward(surround, middleOf(box), false)];
          return markup`<path d="M${coordinates(tie)}"/>${rectangle(surround, "surround", 11)}`;
        });
      return markup`<g class="region"><title>cancelled by ${label}</title>${members}</g>`;
    });
}
