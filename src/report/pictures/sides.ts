// Files leave open on which side of a node its label and YAWL's signs stand. They are chosen by where its edges meet it.
import type { Box, GraphEdge, GraphNode, Point } from "../../base/figure.js";
import { middleOf } from "./geometry.js";

/** A side as the unit vector that points out through it. */
export type Side = Point;

export interface Sides {
  label: Side;
  join: Side;
  split: Side;
}

const BELOW = { x: 0, y: 1 };
const ABOVE = { x: 0, y: -1 };
const RIGHT = { x: 1, y: 0 };
const LEFT = { x: -1, y: 0 };

export function sidesOf(
  nodes: (GraphNode & { box: Box })[],
  edges: (GraphEdge & { points: Point[] })[],
): Map<string, Sides> {
  const ends = new Map(nodes.map(({ id }) => [id, { incoming: [] as Point[], outgoing: [] as Point[] }]));
  for (const { from, to, points } of edges) {
    ends.get(from)?.outgoing.push(points[0]);
    ends.get(to)?.incoming.push(points.at(-1)!);
  }
  return new Map(
    nodes.map(({ id, box }) => {
      const middle = middleOf(box);
      const offsets = (points: Point[]): Point[] =>
        points.map(({ x, y }) => ({ x: (x - middle.x) / box.width, y: (y - middle.y) / box.height }));
      const [incoming, outgoing] = [offsets(ends.get(id)!.incoming), offsets(ends.get(id)!.outgoing)];
      const taken = new Set([...incoming, ...outgoing].map((offset) => facing([offset], [BELOW, ABOVE, RIGHT, LEFT])));
      const join = facing(incoming, [LEFT, ABOVE, RIGHT, BELOW]);
      const split = facing(
        outgoing,
        [RIGHT, BELOW, LEFT, ABOVE].filter((side) => side !== join),
      );
      return [id, { join, split, label: [BELOW, ABOVE, RIGHT, LEFT].find((side) => !taken.has(side)) ?? BELOW }];
    }),
  );
}

/** The side that best faces the offsets; the first, among equals. */
function facing(offsets: Point[], sides: Side[]): Side {
  const fit = (side: Side): number => offsets.reduce((sum, { x, y }) => sum + x * side.x + y * side.y, 0);
  return sides.reduce((best, side) => (fit(side) > fit(best) ? side : best));
}
