// YAWL's cancellation regions. Each member has a dashed surround. Where there are several regions, letters tell them apart.
import type { Box } from "../../base/figure.js";
import { type Markup, markup } from "../markup.js";
import { middleOfEdge, type RoutedEdge } from "./edges.js";
import { boxAround, padded } from "./geometry.js";
import { type PlacedNode, rectangle } from "./nodes.js";

const MARGIN = 5;
const SURROUND_ON_EDGE = 18;
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** The surrounds go under the net, and the signs over it. */
export function drawRegions(nodes: PlacedNode[], edges: RoutedEdge[]): { surrounds: Markup[]; signs: Markup[] } {
  const tasks = nodes.filter(({ cancels }) => cancels?.length);
  const letterOf = (index: number): string => (tasks.length > 1 ? (LETTERS[index] ?? `R${index + 1}`) : "");
  const boxes: [id: string | undefined, Box][] = [
    ...edges.map((edge): [string | undefined, Box] => [
      edge.id,
      boxAround(middleOfEdge(edge), SURROUND_ON_EDGE, SURROUND_ON_EDGE),
    ]),
    ...nodes.map(({ id, box }): [string, Box] => [id, padded(box, MARGIN)]),
  ];
  const members = boxes.flatMap(([id, box]) => {
    const cancelling = tasks.filter(({ cancels }) => cancels!.includes(id!));
    return cancelling.length > 0 ? { box, cancelling } : [];
  });
  const sign = (x: number, y: number, text: string): Markup =>
    markup`<text class="cancels free" x="${x}" y="${y}">${text}</text>`;
  return {
    surrounds: members.map(({ box, cancelling }) => {
      const tooltip = `cancelled by ${cancelling.map(({ label }) => label).join(", ")}`;
      return markup`<g class="region"><title>${tooltip}</title>${rectangle(box, "surround", 9)}</g>`;
    }),
    signs: [
      ...members.map(({ box, cancelling }) =>
        sign(box.x, box.y + 3, cancelling.map((task) => letterOf(tasks.indexOf(task))).join()),
      ),
      ...tasks.map(({ box }, index) => sign(box.x + box.width / 2, box.y - MARGIN - 7, `cancels ${letterOf(index)}`)),
    ],
  };
}
