// The shapes of Petri nets, YAWL and state graphs.
import type { Box, GraphNode, Point } from "../../base/figure.js";
import { type Markup, markup } from "../markup.js";
import { boxAround, coordinates, middleOf } from "./geometry.js";
import { FREE_LABEL_WIDTH, type TextBlock, textBlock } from "./labels.js";
import type { Side, Sides } from "./sides.js";

export type PlacedNode = GraphNode & { box: Box };

const ENDS = { join: { x: -1, y: 0 }, split: { x: 1, y: 0 } };
const LABEL_GAP = 6;
const DECORATOR_WIDTH = 11;
/** A narrower box has its label beside it. */
export const LEAST_WIDTH_FOR_LABEL = 64;

export function isRound({ shape }: GraphNode): boolean {
  return shape === "place" || shape === "start" || shape === "end";
}

export function rectangle({ x, y, width, height }: Box, style: string, radius = 0): Markup {
  return markup`<rect class="${style}" x="${x}" y="${y}" width="${width}" height="${height}" rx="${radius}"/>`;
}

export function circle(box: Box, style: string): Markup {
  const { x, y } = middleOf(box);
  return markup`<circle class="${style}" cx="${x}" cy="${y}" r="${Math.min(box.width, box.height) / 2}"/>`;
}

export function drawShape(node: PlacedNode, sides: Sides): Markup {
  const { box, shape, join, split } = node;
  const { x, y } = middleOf(box);
  // Where the label stands inside, the signs keep to the ends of the box.
  const { join: joinSide, split: splitSide } = box.width >= LEAST_WIDTH_FOR_LABEL ? ENDS : sides;
  switch (shape) {
    case "place":
      return circle(box, "outline");
    case "start":
      return markup`${circle(box, "outline")}<path class="solid" d="M${x - 4},${y - 6}l11,6l-11,6z"/>`;
    case "end":
      return markup`${circle(box, "outline")}${rectangle(boxAround({ x, y }, 10, 10), "solid")}`;
    case "silent":
      return rectangle(box, "outline silent");
    case "state":
      return rectangle(box, "outline", Math.min(14, box.height / 2));
    case "transition":
    case "task":
      return markup`${rectangle(box, "outline", 3)}${join && decorator(box, join, joinSide)}${split && decorator(box, split, splitSide)}`;
  }
}

/** YAWL's sign for a join or a split, along one side of its task. */
function decorator(box: Box, kind: "and" | "or" | "xor", side: Side): Markup {
  const { x, y } = middleOf(box);
  const [reach, length] = side.x === 0 ? [box.height / 2, box.width] : [box.width / 2, box.height];
  const depth = Math.min(DECORATOR_WIDTH, reach / 1.75);
  const at = (inward: number, along: number): Point => {
    const [out, aside] = [reach - inward * depth, (along - 0.5) * length];
    return { x: x + side.x * out + side.y * aside, y: y + side.y * out + side.x * aside };
  };
  const sign = {
    and: [at(0, 0), at(1, 0.5), at(0, 1)],
    xor: [at(1, 0), at(0, 0.5), at(1, 1)],
    or: [at(0.5, 0), at(1, 0.5), at(0.5, 1), at(0, 0.5)],
  }[kind];
  return markup`<path class="detail" d="M${coordinates([at(1, 0), at(1, 1)])}M${coordinates(sign)}z"/>`;
}

/** A node's label and its place: where the file puts it, or else inside the node if it fits, or else at a side. */
export function labelOf(node: PlacedNode, side: Side): { text: TextBlock; box: Box; free: boolean } {
  const { box, labelBox } = node;
  const inside = !labelBox && !isRound(node) && box.width >= LEAST_WIDTH_FOR_LABEL;
  const width = inside ? box.width - 8 - decoratorsWidth(node) : Math.max(labelBox?.width ?? 0, FREE_LABEL_WIDTH);
  const text = textBlock(node.shape === "silent" ? { ...node, label: "" } : node, width);
  const { x, y } = middleOf(box);
  const beside = {
    x: x + side.x * ((box.width + text.width) / 2 + LABEL_GAP),
    y: y + side.y * ((box.height + text.height) / 2 + LABEL_GAP),
  };
  const middle = inside ? { x, y } : labelBox ? middleOf(labelBox) : beside;
  return { text, box: boxAround(middle, text.width, text.height), free: !inside };
}

export function decoratorsWidth({ join, split }: GraphNode): number {
  return join || split ? 2 * DECORATOR_WIDTH : 0;
}
