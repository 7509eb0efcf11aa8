// The Heuristics Miner's splits and joins, and its Petri net.
import type { Budget } from "../../../base/budget.js";
import type { Variants } from "../log.js";
import { type DiscoveryOptions, MINING_DEFAULTS } from "../options.js";
import { dependencyGraph } from "./dependencies.js";
import { CliqueFinder, range, type Relation } from "./graphs.js";
import { type MinedNet, NetDraft, SINK, SOURCE } from "./net-draft.js";

/**
 * Each arc of the dependency graph is a place. Each largest set of an activity's arcs that are pairwise parallel is
 * one way to enter or leave it, and becomes a silent transition. Splits and joins are chosen independently, so the net
 * need not be sound.
 */
export async function mineHeuristics(log: Variants, budget: Budget, options: DiscoveryOptions): Promise<MinedNet> {
  const { andThreshold = MINING_DEFAULTS.andThreshold } = options;
  const { start, end, arcs, follows } = dependencyGraph(log, options);
  const draft = new NetDraft();
  const places = arcs.map(() => draft.addPlace());
  const bindings = (activity: number, near: "from" | "to", far: "from" | "to"): number[][] => {
    const parallel: Relation = (first, second) => {
      const [left, right] = [arcs[first][far], arcs[second][far]];
      const interleaved = follows.count(left, right) + follows.count(right, left);
      const bothWays = follows.count(left, right) > 0 && follows.count(right, left) > 0;
      const measure = interleaved / (arcs[first].count + arcs[second].count + 1);
      return left !== activity && right !== activity && bothWays && measure >= andThreshold;
    };
    const own = range(arcs.length).filter((arc) => arcs[arc][near] === activity);
    const { cliques } = new CliqueFinder(parallel, budget).extend([], own);
    return own.length === 0 ? [] : cliques.map((clique) => clique.map((arc) => places[arc]));
  };
  for (const activity of [start, ...log.activities.keys(), end]) {
    const before = activity === start ? SOURCE : draft.addPlace();
    const after = activity === end ? SINK : draft.addPlace();
    for (const inputs of bindings(activity, "to", "from")) draft.add(inputs, [before]);
    draft.add([before], [after], log.activities[activity]);
    for (const outputs of bindings(activity, "from", "to")) draft.add([after], outputs);
    await budget.pause();
  }
  return draft.removeNeedlessSilence().finish();
}
