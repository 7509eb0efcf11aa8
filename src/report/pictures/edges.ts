import type { Box, GraphEdge, Point } from "../../base/figure.js";
import { type Markup, markup } from "../markup.js";
import {
  between,
  borderToward,
  boxAround,
  contains,
  coordinates,
  distance,
  halfway,
  middleOf,
  padded,
} from "./geometry.js";
import { drawText, type TextBlock, textBlock } from "./labels.js";
import { circle, isRound, type PlacedNode } from "./nodes.js";

const HEAD_LENGTH = 8;
const LABEL_WIDTH = 130;
const WIDEST_LINE = 5;

/** An edge with its whole course. */
export type RoutedEdge = GraphEdge & { points: Point[] };

/** An edge that has neither a course of its own nor both its ends cannot be drawn. */
export function routed(edge: GraphEdge, from?: PlacedNode, to?: PlacedNode): RoutedEdge | undefined {
  const { points = [], route } = edge;
  if (route && points.length > 1) return { ...edge, points };
  if (!from || !to) return undefined;
  const bends = points.filter((point) => ![from, to].some(({ box }) => contains(padded(box, 2), point)));
  if (bends.length === 0 && from === to) bends.push(...loopAbove(from.box));
  const start = borderToward(from.box, bends[0] ?? middleOf(to.box), isRound(from));
  const end = borderToward(to.box, bends.at(-1) ?? middleOf(from.box), isRound(to));
  return { ...edge, route: "straight", points: [start, ...bends, end] };
}

/** The point halfway along an edge. */
export function middleOfEdge({ points, route }: RoutedEdge): Point {
  if (route !== "curved") return halfway(points);
  // Every third point lies on the curve. De Casteljau's construction gives the middle of each piece.
  const halve = (hull: Point[]): Point =>
    hull.length === 1 ? hull[0] : halve(hull.slice(1).map((point, index) => between(hull[index], point, 0.5)));
  return halfway(
    points.flatMap((point, index) => (index % 3 === 0 ? [point, halve(points.slice(index, index + 4))] : [])),
  );
}

function loopAbove({ x, y, width }: Box): Point[] {
  return [0.8, 0.2].map((share) => ({ x: x + width * share, y: y - 20 }));
}

export function heaviestOf(edges: GraphEdge[]): number {
  return edges.reduce((most, { weight = 0 }) => Math.max(most, weight), 0);
}

/** Draws an edge, thicker the closer its weight comes to `heaviest`. */
export function drawEdge({ points, route, role, line, weight }: RoutedEdge, heaviest: number): Markup {
  const width = weight === undefined || heaviest <= 0 ? 1.25 : 1 + (WIDEST_LINE - 1) * Math.sqrt(weight / heaviest);
  const tip = points.at(-1)!;
  const before = points.findLast((point) => distance(point, tip) > 1) ?? { x: tip.x - 1, y: tip.y };
  const back = (length: number): Point => between(tip, before, length / distance(tip, before));
  const length = line === "association" ? 0 : HEAD_LENGTH + width;
  const course = `M${coordinates([points[0]])}${route === "curved" ? "C" : "L"}${coordinates([...points.slice(1, -1), back(length)])}`;
  const head =
    role === "inhibitor"
      ? circle(boxAround(back(length / 2), length, length), "head hollow")
      : [arrowHead(tip, back(length)), role === "reset" && arrowHead(back(length), back(2 * length))];
  return markup`<path class="line" stroke-width="${width}" d="${course}"/>${length > 0 && head}`;
}

function arrowHead(tip: Point, base: Point): Markup {
  const across = { x: (tip.y - base.y) * 0.42, y: (base.x - tip.x) * 0.42 };
  const wings = [1, -1].map((side) => ({ x: base.x + side * across.x, y: base.y + side * across.y }));
  return markup`<path class="head" d="M${coordinates([tip, ...wings])}z"/>`;
}

export function edgeText({ label }: GraphEdge): TextBlock {
  return textBlock({ label: "", note: label }, LABEL_WIDTH);
}

export function edgeLabel(edge: RoutedEdge): { box: Box; text: Markup } {
  const { labelAt, points } = edge;
  const block = edgeText(edge);
  const { x, y } = halfway(points);
  const middle = labelAt ?? { x, y: y - 3 - block.height / 2 };
  return { box: boxAround(middle, block.width, block.height), text: drawText(block, middle, true) };
}
