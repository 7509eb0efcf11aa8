// The symbols of BPMN, for pictures that are made without a browser.
import type { NodeSymbol } from "../../base/figure.js";
import { classes, type Markup, markup } from "../markup.js";
import { middleOf, padded } from "./geometry.js";
import { shortened, CHARACTER_WIDTH } from "./labels.js";
import { circle, type PlacedNode, rectangle } from "./nodes.js";

const POOL_HEADER = 30;
const RING = "M-9,0a9,9 0 1 0 18,0a9,9 0 1 0 -18,0";
const CROSS = "M-7,-7L7,7M7,-7L-7,7";
const PLUS = "M-10,0H10M0,-10V10";
const PENTAGON = "M0,-8L8,-2L5,7H-5L-8,-2z";

/** Paths around the origin, by the kind of event or gateway. */
const ICONS = new Map([
  ["message", "M-9,-6H9V6H-9zL0,1L9,-6"],
  ["timer", `${RING}M0,-6V0H5`],
  ["error", "M-8,8L-3,-8L2,2L8,-8L3,8L-2,-2z"],
  ["escalation", "M0,-9L7,8L0,2L-7,8z"],
  ["signal", "M0,-9L9,6H-9z"],
  ["link", "M-8,-3H2V-7L9,0L2,7V3H-8z"],
  ["conditional", "M-7,-9H7V9H-7zM-4,-4H4M-4,0H4M-4,4H4"],
  ["compensate", "M-1,-6V6L-9,0zM7,-6V6L-1,0z"],
  ["cancel", CROSS],
  ["terminate", RING],
  ["multiple", PENTAGON],
  ["exclusive", CROSS],
  ["parallel", PLUS],
  ["inclusive", RING],
  ["complex", CROSS + PLUS],
  ["eventbased", `M-13,0a13,13 0 1 0 26,0a13,13 0 1 0 -26,0${PENTAGON}`],
]);

export function drawSymbol(node: PlacedNode, symbol: NodeSymbol): Markup {
  const { x, y } = middleOf(node.box);
  const path = ICONS.get(symbol.icon ?? "");
  const bold = symbol.outline === "gateway" && symbol.icon !== "eventbased";
  const style = symbol.icon === "terminate" ? "solid" : classes("detail", bold && "bold");
  return markup`${drawOutline(node, symbol)}${path && markup`<path class="${style}" transform="translate(${x} ${y})" d="${path}"/>`}`;
}

/** Frames and pools write their own names, at their edge. */
export function isFrame({ symbol }: PlacedNode): boolean {
  return symbol?.outline === "frame" || symbol?.outline === "pool";
}

function drawOutline({ box, label }: PlacedNode, { outline, dashed }: NodeSymbol): Markup {
  const { x, y, width, height } = box;
  const style = classes("outline", dashed && "dashed");
  const name = (room: number): string => shortened(label, Math.max(2, Math.floor(room / CHARACTER_WIDTH)));
  switch (outline) {
    case "start":
      return circle(box, style);
    case "intermediate":
      return markup`${circle(box, style)}${circle(padded(box, -3), classes("detail", dashed && "dashed"))}`;
    case "end":
      return circle(box, "outline bold");
    case "gateway":
      return markup`<path class="outline" d="M${x},${y + height / 2}L${x + width / 2},${y}L${x + width},${y + height / 2}L${x + width / 2},${y + height}z"/>`;
    case "activity":
      return rectangle(box, style, 10);
    case "frame":
      return markup`${rectangle(box, `${style} frame`, 10)}<text x="${x + 10}" y="${y + 16}">${name(width - 16)}</text>`;
    case "pool":
      return markup`${rectangle(box, "outline frame")}<text class="middle" transform="translate(${x + POOL_HEADER / 2 + 4} ${y + height / 2}) rotate(-90)">${name(height)}</text>`;
    case "annotation":
      return markup`<path class="detail" d="M${x + 10},${y}h-10v${height}h10"/>`;
    case "data":
      return markup`<path class="outline frame" d="M${x},${y}h${width - 10}l10,10v${height - 10}h${-width}z"/>`;
  }
}
