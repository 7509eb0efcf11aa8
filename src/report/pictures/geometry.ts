import type { Box, Point } from "../../base/figure.js";

export function middleOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function boxAround({ x, y }: Point, width: number, height: number): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function padded({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function contains({ x, y, width, height }: Box, point: Point): boolean {
  return point.x >= x && point.x <= x + width && point.y >= y && point.y <= y + height;
}

/** The smallest box that holds all the others. */
export function hullOf(boxes: Box[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

export function distance(from: Point, to: Point): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

/** Where the line from the middle of a box toward a point leaves the box, or the circle inside it. */
export function borderToward(box: Box, target: Point, round: boolean): Point {
  const middle = middleOf(box);
  const reach = round
    ? distance(middle, target) / (Math.min(box.width, box.height) / 2)
    : Math.max(Math.abs(target.x - middle.x) / (box.width / 2), Math.abs(target.y - middle.y) / (box.height / 2));
  return reach > 0 ? between(middle, target, 1 / reach) : middle;
}

/** The point halfway along a line with corners. */
export function halfway(points: Point[]): Point {
  const lengths = points.slice(1).map((point, index) => distance(points[index], point));
  let rest = lengths.reduce((sum, length) => sum + length, 0) / 2;
  for (const [index, length] of lengths.entries()) {
    if (rest < length) return between(points[index], points[index + 1], rest / length);
    rest -= length;
  }
  return points[0];
}

/** Points as the `d` and `points` attributes of SVG spell them. */
export function coordinates(points: Point[]): string {
  return points.map(({ x, y }) => `${Math.round(x * 10) / 10},${Math.round(y * 10) / 10}`).join(" ");
}

/** The inverse of `coordinates`. */
export function pointsIn(text: string): Point[] {
  return text.split(" ").map((pair) => {
    const [x, y] = pair.split(",").map(Number);
    return { x, y };
  });
}
