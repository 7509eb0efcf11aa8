// The layout of a file, as far as a repair needs it to find what is near and to place what it adds.
import type { Box, Point } from "../../../base/figure.js";
import type { Tag } from "../../xml/outline.js";

export const centreOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

/** The point of a box that is nearest to another point. */
export function nearestOn({ x, y, width, height }: Box, point: Point): Point {
  return { x: Math.min(Math.max(point.x, x), x + width), y: Math.min(Math.max(point.y, y), y + height) };
}

export function distance(box: Box, point: Point): number {
  const nearest = nearestOn(box, point);
  return Math.hypot(nearest.x - point.x, nearest.y - point.y);
}

export class Geometry {
  /** The shape or edge of each element. */
  readonly tags = new Map<string, Tag>();
  private readonly boxes = new Map<string, Box | undefined>();

  constructor(tags: Tag[]) {
    for (const tag of tags) {
      const element =
        tag.localName === "BPMNShape" || tag.localName === "BPMNEdge" ? tag.attributes.bpmnElement : undefined;
      if (element === undefined) continue;
      for (const id of [element, element.slice(element.indexOf(":") + 1)])
        if (!this.tags.has(id)) this.tags.set(id, tag);
    }
  }

  box(id: string): Box | undefined {
    if (!this.boxes.has(id)) this.boxes.set(id, boxOf(this.tags.get(id)));
    return this.boxes.get(id);
  }

  waypointTags(id: string): Tag[] {
    return this.tags.get(id)?.children.filter(({ localName }) => localName === "waypoint") ?? [];
  }

  waypoints(id: string): Point[] {
    return this.waypointTags(id).map(({ attributes }) => ({ x: Number(attributes.x), y: Number(attributes.y) }));
  }

  /** The first of the spots around `wanted` on which a gateway or event would cover no node. */
  freeSpot(wanted: Point, nodes: readonly { id: string }[]): Point {
    const boxes = nodes.flatMap(({ id }) => this.box(id) ?? []).filter((box) => box.width < LARGEST_NODE);
    const spots = [0, 1, -1, 2, -2, 3].map((row) => ({ x: Math.round(wanted.x), y: Math.round(wanted.y + row * ROW) }));
    return spots.find((spot) => boxes.every((box) => distance(box, spot) > CLEARANCE)) ?? spots[0];
  }
}

function boxOf(shape: Tag | undefined): Box | undefined {
  const { x, y, width, height } = shape?.children.find(({ localName }) => localName === "Bounds")?.attributes ?? {};
  const box = { x: Number(x), y: Number(y), width: Number(width), height: Number(height) };
  return Number.isFinite(box.x + box.y + box.width + box.height) ? box : undefined;
}

const ROW = 70;
const CLEARANCE = 28;
/** A wider shape is an expanded sub-process, inside which there is room. */
const LARGEST_NODE = 250;
