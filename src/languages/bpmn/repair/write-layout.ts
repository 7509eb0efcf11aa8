// The shapes and edges that go with an edit. A file without a layout gets none.
import type { Box, Point } from "../../../base/figure.js";
import {
  insertionAfter,
  openingTag,
  type Outline,
  prefixOf,
  removal,
  type Splice,
  type Tag,
  withAttributes,
} from "../../xml/outline.js";
import type { BpmnEdit } from "./edits.js";
import { centreOf, distance, Geometry, nearestOn } from "./geometry.js";

const GATEWAY_SIZE = 50;
const EVENT_SIZE = 36;
const NAMESPACES = {
  Bounds: "http://www.omg.org/spec/DD/20100524/DC",
  waypoint: "http://www.omg.org/spec/DD/20100524/DI",
};
/** How far the end of an edge may lie from a shape that it is attached to. */
const SLACK = 6;

export function redrawn(outline: Outline, edit: BpmnEdit): Splice[] {
  const { text, tags } = outline;
  const geometry = new Geometry(tags);
  const own = geometry.tags.get(edit.element);
  const drawn = (neighbour: Tag, kind: string, content: string, marked?: string): Splice => {
    const name = prefixOf(neighbour) + kind;
    const attributes = { id: `${edit.element}_di`, bpmnElement: edit.element, isMarkerVisible: marked };
    const declarations = Object.entries(neighbour.attributes).filter(([key]) => key.startsWith("xmlns"));
    return insertionAfter(
      text,
      neighbour,
      `${openingTag(name, { ...Object.fromEntries(declarations), ...attributes }, false)}${content}</${name}>`,
    );
  };
  const waypoints = (points: Point[]): string => points.map((point) => leaf(outline, "waypoint", point)).join("");
  switch (edit.kind) {
    case "change-gateway":
      return own ? [withAttributes(own, { isMarkerVisible: edit.to === "exclusive" ? "true" : undefined })] : [];
    case "remove-flow":
      return own ? [removal(text, own)] : [];
    case "add-node": {
      const neighbour = geometry.tags.get(edit.beside);
      if (!neighbour || !edit.at) return [];
      const size = ["start", "end", "timer"].includes(edit.node) ? EVENT_SIZE : GATEWAY_SIZE;
      const box = { x: edit.at.x - size / 2, y: edit.at.y - size / 2, width: size, height: size };
      return [
        drawn(neighbour, "BPMNShape", leaf(outline, "Bounds", box), edit.node === "exclusive" ? "true" : undefined),
      ];
    }
    default: {
      const [source, target] = [geometry.box(edit.source), geometry.box(edit.target)];
      if (!source || !target) return [];
      const old = geometry.waypointTags(edit.element);
      const points = waypoints(routed(source, target, geometry.waypoints(edit.element)));
      if (old.length === 0) return own ? [] : [drawn(geometry.tags.get(edit.source)!, "BPMNEdge", points)];
      const shapes = withAttributes(own!, { sourceElement: undefined, targetElement: undefined });
      return [shapes, { start: old[0].start, end: old.at(-1)!.end, text: points }];
    }
  }
}

/** Keeps the bends of an edge, and each end that still touches its shape. */
function routed(source: Box, target: Box, old: Point[]): Point[] {
  const bends = old.slice(1, -1).filter((point) => distance(source, point) > SLACK && distance(target, point) > SLACK);
  const end = (box: Box, kept: Point | undefined, toward: Point): Point =>
    kept && distance(box, kept) <= SLACK ? kept : portOf(box, toward);
  return [
    end(source, old[0], bends[0] ?? centreOf(target)),
    ...bends,
    end(target, old.at(-1), bends.at(-1) ?? centreOf(source)),
  ];
}

/** The middle of the side that faces a point, which lies on a diamond and a circle as well. */
function portOf(box: Box, toward: Point): Point {
  const centre = centreOf(box);
  const isSideways = Math.abs(toward.x - centre.x) * box.height >= Math.abs(toward.y - centre.y) * box.width;
  return nearestOn(box, isSideways ? { x: toward.x, y: centre.y } : { x: centre.x, y: toward.y });
}

/** Uses the prefix that the root declares for the element's namespace, or else declares one. */
function leaf({ tags: [root] }: Outline, name: keyof typeof NAMESPACES, numbers: Point | Box): string {
  const declared = Object.keys(root.attributes).find(
    (key) => key.startsWith("xmlns:") && root.attributes[key] === NAMESPACES[name],
  );
  const attributes = Object.fromEntries(Object.entries(numbers).map(([key, value]) => [key, String(value)]));
  return declared
    ? openingTag(`${declared.slice("xmlns:".length)}:${name}`, attributes, true)
    : openingTag(name, { xmlns: NAMESPACES[name], ...attributes }, true);
}
