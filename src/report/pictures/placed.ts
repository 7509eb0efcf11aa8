import type { Graph } from "../../base/figure.js";

const MOST_NODES_DRAWN = 3000;

/** Whether a graph can be drawn as it is. */
export function isDrawable({ nodes }: Graph): boolean {
  return nodes.length <= MOST_NODES_DRAWN && nodes.every(({ box }) => box);
}
