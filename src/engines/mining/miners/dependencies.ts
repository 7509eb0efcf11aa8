// The dependency graph of the Heuristics Miner (Weijters and Ribeiro, 2011).
import { FollowsGraph } from "../follows.js";
import type { Variant, Variants } from "../log.js";
import { type DiscoveryOptions, MINING_DEFAULTS } from "../options.js";
import { reachableFrom } from "./graphs.js";

export interface Dependency {
  from: number;
  to: number;
  /** How often `to` directly follows `from`. */
  count: number;
  /** From -1 to 1: how surely `from` leads to `to`. */
  dependency: number;
}

/** Its vertices are the activities, and after them an artificial start and end that frame every case. */
export interface DependencyGraph {
  start: number;
  end: number;
  arcs: Dependency[];
  follows: FollowsGraph;
}

/** Every activity keeps its best arc in and out, and lies on a path from the start to the end. */
export function dependencyGraph({ activities, variants }: Variants, options: DiscoveryOptions = {}): DependencyGraph {
  const [start, end] = [activities.length, activities.length + 1];
  const framed = variants.map(({ trace, cases }) => {
    const longer = new Int32Array(trace.length + 2).fill(start).fill(end, -1);
    longer.set(trace, 1);
    return { trace: longer, cases };
  });
  const follows = new FollowsGraph(end + 1, framed);
  const all = follows.edges.map(({ from, to, count }): Dependency => {
    const back = from === to ? 0 : follows.count(to, from);
    return { from, to, count, dependency: (count - back) / (count + back + 1) };
  });
  const kept = new Set([...shortLoops(all, follows, variants, options), ...strongArcs(all, options)]);
  connect(kept, all, start, "from", "to");
  connect(kept, all, end, "to", "from");
  return { start, end, follows, arcs: all.filter((arc) => kept.has(arc)) };
}

function shortLoops(
  all: Dependency[],
  { size }: FollowsGraph,
  variants: Variant[],
  { loopThreshold = MINING_DEFAULTS.loopThreshold, observations = MINING_DEFAULTS.observations }: DiscoveryOptions,
): Dependency[] {
  const passes = (count: number): boolean => count >= observations && count / (count + 1) >= loopThreshold;
  const selfLoops = all.filter(({ from, to, count }) => from === to && passes(count));
  const repeating = new Set(selfLoops.map(({ from }) => from));
  const pairKey = (left: number, right: number): number => Math.min(left, right) * size + Math.max(left, right);
  const returns = new Map<number, number>();
  for (const { trace, cases } of variants) {
    for (let position = 2; position < trace.length; position++) {
      if (trace[position] !== trace[position - 2] || trace[position] === trace[position - 1]) continue;
      const key = pairKey(trace[position], trace[position - 1]);
      returns.set(key, (returns.get(key) ?? 0) + cases);
    }
  }
  // An activity that repeats beside a parallel one also shows as "a b a", without being in a loop with it.
  const isLoopOfTwo = ({ from, to }: Dependency): boolean =>
    !repeating.has(from) && !repeating.has(to) && passes(returns.get(pairKey(from, to)) ?? 0);
  return [...selfLoops, ...all.filter(isLoopOfTwo)];
}

function strongArcs(all: Dependency[], options: DiscoveryOptions): Dependency[] {
  const {
    dependency: least = MINING_DEFAULTS.dependency,
    relativeToBest = MINING_DEFAULTS.relativeToBest,
    observations = MINING_DEFAULTS.observations,
  } = options;
  const arcs = all.filter(({ from, to }) => from !== to);
  const bestBy = (side: "from" | "to"): Map<number, Dependency> => {
    const best = new Map<number, Dependency>();
    for (const arc of arcs) best.set(arc[side], stronger(best.get(arc[side]) ?? arc, arc));
    return best;
  };
  const [bestOut, bestIn] = [bestBy("from"), bestBy("to")];
  return arcs.filter((arc) =>
    [bestOut.get(arc.from)!, bestIn.get(arc.to)!].some(
      (best) =>
        arc === best ||
        (arc.count >= observations && arc.dependency >= least && best.dependency - arc.dependency <= relativeToBest),
    ),
  );
}

function stronger(first: Dependency, second: Dependency): Dependency {
  return (second.dependency - first.dependency || second.count - first.count) > 0 ? second : first;
}

/** Adds the strongest arc out of what `root` reaches, until it reaches all. Best arcs alone can form islands. */
function connect(
  kept: Set<Dependency>,
  all: Dependency[],
  root: number,
  tail: "from" | "to",
  head: "from" | "to",
): void {
  for (;;) {
    const next = new Map<number, number[]>();
    for (const arc of kept) next.set(arc[tail], [...(next.get(arc[tail]) ?? []), arc[head]]);
    const reached = reachableFrom([root], (vertex) => next.get(vertex) ?? []);
    const leaving = all.filter((arc) => reached.has(arc[tail]) && !reached.has(arc[head]));
    if (leaving.length === 0) return;
    kept.add(leaving.reduce(stronger));
  }
}
