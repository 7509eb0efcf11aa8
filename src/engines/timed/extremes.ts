// `sup` and `inf`. A search is exact for a clock up to a ceiling, which is raised until it is high enough. Before it is
// raised for a supremum, the clock is shown to be bounded.
import { InputError, LimitReached } from "../../base/errors.js";
import { bool, type Expression } from "../../base/expression.js";
import { asksDeadlock, readsClock } from "./clauses.js";
import { findCycle } from "./cycles.js";
import type { Network } from "./network.js";
import { observe } from "./observer.js";
import { type Inquiry, Plan } from "./plan.js";
import { runAround, runToGoal, type TimedRun } from "./runs.js";
import { LARGEST_CONSTANT, Scale } from "./scale.js";
import { type Search, type Session, withSearch } from "./search.js";

export interface Extreme {
  value: number;
  /** Whether some state has this value, and not just values as close to it as one likes. */
  attained: boolean;
  run: TimedRun;
}

/** More grains than the constants on any path add up to. */
const FAR = 2 ** 44;

/** The greatest or least value of a clock or term over the states that meet a goal, if there are any. */
export async function extreme(
  question: Pick<Inquiry, "network" | "dropped"> & { goal: Expression },
  of: Expression,
  greatest: boolean,
  session: Session,
): Promise<Extreme | undefined> {
  const { network, goal } = question;
  if (readsClock(of, network.variables) && of.kind !== "variable") {
    throw new InputError("sup and inf take one clock, or an expression without clocks", of.at);
  }
  const inquiry: Inquiry = { ...question, keeps: asksDeadlock(goal) ? "bisimulation" : "reachability" };
  const plan = new Plan(inquiry);
  const highest = new Scale(plan).time(LARGEST_CONSTANT);
  const first = Math.min(highest, plan.sizes.reduce((sum, size) => sum + size, 0) || 1);
  for (let ceiling = first; ; ceiling = Math.min(highest, 8 * ceiling)) {
    const found = await withSearch({ ...inquiry, measure: { of, greatest, ceiling } }, session, readExtreme);
    if (found !== "above") return found;
    const run = greatest && ceiling === first && (await pumpingRun(network, goal, of, inquiry.keeps, session));
    if (run) return { value: Infinity, attained: false, run };
    if (ceiling === highest)
      throw new LimitReached("size", "the value is more than 2^28 times the finest time of the model");
  }
}

function readExtreme(search: Search): Extreme | "above" | undefined {
  const { plan, scale, measure } = search;
  const { greatest, ceiling } = plan.inquiry.measure!;
  const clock = plan.clocks.indexOf(plan.measuredClock ?? -1) + 1;
  const above = greatest ? measure > 2 * scale.grains(ceiling) + 1 : measure < 1 - 2 * scale.grains(ceiling);
  if (search.found && clock > 0 && above) {
    const waits = greatest && runToGoal(search, [[0, clock, -2 * FAR]]);
    return waits ? { value: Infinity, attained: false, run: runToGoal(search)! } : "above";
  }
  const isZero = clock > 0 && !greatest && measure === 1;
  if (!isZero) search.demandComplete();
  if (!search.found) return undefined;
  if (clock === 0) return { value: greatest ? measure : 0 - measure, attained: true, run: runToGoal(search)! };
  const [grains, attained] = [measure >> 1, (measure & 1) === 1];
  // The run comes to the value itself, or to within a grain of it.
  const near = attained ? 1 - 2 * grains : 2 - 2 * grains;
  const run = runToGoal(search, [greatest ? [0, clock, near] : [clock, 0, near]])!;
  return { value: scale.time(Math.abs(grains)), attained, run };
}

// A clock is unbounded at the goal exactly if a cycle lets time pass, and it and the way on to the goal leave the clock.
function pumpingRun(
  original: Network,
  goal: Expression,
  clock: Expression,
  keeps: Inquiry["keeps"],
  session: Session,
): Promise<TimedRun | undefined> {
  const { network } = observe(original, { ticks: true });
  const watchedClock = (clock as Expression & { kind: "variable" }).index;
  const inquiry = { network, goal, keeps, watchedClock, exact: bool(true), recorded: bool(true) };
  // With a constant to measure, the search goes on past the goal.
  return withSearch({ ...inquiry, measure: { of: bool(false), greatest: true, ceiling: 0 } }, session, (search) => {
    const { graph } = search;
    const usable = (arc: number): boolean => !graph.settings.has(arc);
    const nodes = new Set(
      [...graph.addresses].filter(([, node]) => search.goalPieces(node).length > 0).map(([number]) => number),
    );
    const sources = new Map(Array.from(graph.addresses.keys(), (node): [number, number[]] => [node, []]));
    graph.targets.forEach((target, arc) => usable(arc) && sources.get(target)!.push(graph.sources[arc]));
    for (const node of nodes) for (const source of sources.get(node)!) nodes.add(source);
    const cycle = findCycle(search, { ticks: true, nodes, usable });
    if (!cycle) search.demandComplete();
    return cycle && runAround(search, cycle);
  });
}
