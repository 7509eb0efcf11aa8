// Discovery by decomposition (Verbeek, van der Aalst and Munoz-Gama, 2017).
import type { Budget } from "../../../base/budget.js";
import type { Variants } from "../log.js";
import type { DiscoveryOptions } from "../options.js";
import type { ProcessTree } from "../process-tree.js";
import { dependencyGraph } from "./dependencies.js";
import { components, range } from "./graphs.js";
import { mineTree } from "./inductive.js";
import { type MinedNet, netOfTree } from "./net-draft.js";
import { project } from "./sublogs.js";

/**
 * Mines a tree for each cluster of activities, and runs them side by side with one transition for each activity. A
 * trace fits exactly when each of its projections fits, so every trace of the log does.
 */
export async function mineByDecomposition(log: Variants, budget: Budget, options: DiscoveryOptions): Promise<MinedNet> {
  const children: ProcessTree[] = [];
  for (const cluster of clustersOf(log, options)) children.push(await mineTree(project(log, cluster), 0, budget));
  return netOfTree(children.length > 0 ? { kind: "parallel", children } : { kind: "silent" });
}

/** Causal arcs with a common source or a common target belong together; a cluster holds the ends of such arcs. */
function clustersOf(log: Variants, options: DiscoveryOptions): number[][] {
  const arcs = dependencyGraph(log, options).arcs.filter(({ from, to }) => from !== to);
  const touch = (left: number, right: number): boolean =>
    arcs[left].from === arcs[right].from || arcs[left].to === arcs[right].to;
  const clusters = components(range(arcs.length), touch)
    .map((group) => new Set(group.flatMap((arc) => [arcs[arc].from, arcs[arc].to])))
    .map((ends) => range(log.activities.length).filter((activity) => ends.has(activity)))
    .filter((cluster) => cluster.length > 0)
    .sort((left, right) => right.length - left.length);
  const isWithin = (inner: number[], outer: number[]): boolean => inner.every((activity) => outer.includes(activity));
  return clusters.filter((cluster, index) => !clusters.slice(0, index).some((larger) => isWithin(cluster, larger)));
}
