// Gives a path through the zone graph concrete times. Each guard and invariant on it bounds the difference of two of
// its moments, so the earliest times are the longest paths in the graph of these bounds.
import type { Edge } from "./network.js";
import type { Arrival, Difference, Search } from "./search.js";

export interface TimedRun {
  initial: Int32Array;
  steps: { edges: Edge[]; time: number; values: Int32Array }[];
  /** The moment at which the goal is met, which is not before the last step. */
  end: number;
  /** The steps from this index on repeat for ever. */
  loopFrom?: number;
}

/** Moment `later` minus moment `earlier` is within a bound, which is encoded as in a Difference. */
type Gap = [later: number, earlier: number, bound: number];

/** The earliest run to the node that a search found, ending in its goal and within `also`. */
export function runToGoal(search: Search, also: Difference[] = []): TimedRun | undefined {
  const path = search.pathTo(search.found!);
  for (const piece of search.goalPieces(search.found!)) {
    const run = timeRun(search, path, [...piece, ...also]);
    if (run) return run;
  }
  return undefined;
}

/** A run to the first node of a cycle of arcs, and once around it. */
export function runAround(search: Search, cycle: number[]): TimedRun {
  const { addresses, sources, ordinals } = search.graph;
  const stem = search.pathTo(addresses.get(sources[cycle[0]])!);
  const lap = cycle.map((arc) => search.moveFrom(addresses.get(sources[arc])!, ordinals[arc]));
  return { ...timeRun(search, [...stem, ...lap], [])!, loopFrom: stem.length - 1 };
}

function timeRun(search: Search, path: Arrival[], last: Difference[]): TimedRun | undefined {
  const gaps = gapsOf(search, path, last);
  // Strict bounds may need times between grains. With more parts than moments, any solution has one on the grid.
  for (let parts = 1; parts < 10 * (path.length + 2); parts *= parts === 1 ? 2 : parts === 2 ? 5 : 10) {
    const times = earliest(gaps, path.length + 1, parts)?.map((time) => search.scale.time(time) / parts);
    if (!times) continue;
    const steps = path.slice(1).map(({ edges, values }, index) => ({ edges, values, time: times[index + 1] }));
    return { initial: path[0].values, steps, end: times.at(-1)! };
  }
  return undefined;
}

// Moment N is the arrival in state N, and the last one is the end of the run.
function gapsOf({ plan }: Search, path: Arrival[], last: Difference[]): Gap[] {
  const gaps: Gap[] = [];
  const settings = plan.clocks.map(() => ({ moment: 0, value: 0 }));
  const demand = (differences: Difference[], moment: number): void => {
    for (const [left, right, bound] of differences) {
      const [first, second] = [left, right].map((clock) => (clock === 0 ? { moment, value: 0 } : settings[clock - 1]));
      gaps.push([second.moment, first.moment, bound - 2 * first.value + 2 * second.value]);
    }
  };
  path.forEach(({ guard, values, invariant, delays }, moment) => {
    demand(guard, moment);
    plan.clocks.forEach((clock, index) => values[clock] >= 0 && (settings[index] = { moment, value: values[clock] }));
    demand(invariant, moment);
    gaps.push([moment, moment + 1, 1]);
    if (!delays) gaps.push([moment + 1, moment, 1]);
    // A delay that crosses a threshold ends on its other side, under the next state's invariant.
    if (path[moment + 1]?.edges.length !== 0) demand(invariant, moment + 1);
  });
  demand(last, path.length);
  return gaps;
}

// Bellman and Ford's algorithm, in parts of a grain.
function earliest(gaps: Gap[], moments: number, parts: number): number[] | undefined {
  const times = new Array<number>(moments).fill(0);
  const sweeps = [gaps, [...gaps].reverse()];
  for (let round = 0; round <= moments && times[0] === 0; round++) {
    let settled = true;
    for (const [later, earlier, bound] of sweeps[round % 2]) {
      const least = times[later] - Math.floor(bound / 2) * parts + (bound % 2 === 0 ? 1 : 0);
      if (least <= times[earlier]) continue;
      times[earlier] = least;
      settled = false;
    }
    if (settled) return times;
  }
  return undefined;
}
