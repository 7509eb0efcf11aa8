// An automaton that is added to a network in order to watch a stretch of its runs.
import { binary, type Expression, int, variable } from "../../base/expression.js";
import { addClock, addCounter, assign, type Edge, extensible, hasValue, type Network } from "./network.js";
import { Plan } from "./plan.js";
import type { Search } from "./search.js";

export interface Observed {
  network: Network;
  /** The stretch has begun. */
  watching: Expression;
  /** The time since it began, or since the last tick. */
  clock: Expression;
}

export interface Watch {
  /** Watching may begin in any state that meets this. Without it, it begins at once. */
  from?: Expression;
  /** Adds an edge that a run can take again and again exactly if its time grows without bound. */
  ticks?: boolean;
}

export function observe(original: Network, { from, ticks }: Watch): Observed {
  const network = extensible(original);
  const location = addCounter(network, "observer", 1, [from ? 0 : 1]);
  const watching = hasValue(location, 1);
  const clock = addClock(network, "observer");
  network.variables[clock].matters = watching;
  const restart = { to: 1, update: [assign(clock, int(0))], label: "" };
  const edges: Edge[] = from ? [{ ...restart, from: 0, guard: from }] : [];
  if (ticks) {
    // Any period would do. A long one splits the fewest zones.
    const period = new Plan({ network: original, keeps: "reachability" }).sizes.reduce(
      (most, size) => Math.max(most, size),
      0,
    );
    edges.push({ ...restart, from: 1, guard: binary(">=", variable(clock), int(period || 1)) });
  }
  const locations = [{ name: "idle" }, { name: "watching" }];
  network.automata.push({ name: "observer", variable: location, locations, edges, observes: true });
  return { network, watching, clock: variable(clock) };
}

/** Whether a recorded arc is a tick, the one thing that an observer does while it watches. */
export function isTick({ graph, plan }: Search, arc: number): boolean {
  return graph.edgesOf(arc).some((edge) => plan.network.automata[plan.edges[edge].automaton].observes);
}
