// Seeks runs that avoid a condition for ever, or for too long: the counterexamples to `A<>` and `-->`.
import { InputError, LimitReached } from "../../base/errors.js";
import { allOf, binary, type Expression, not, type TimeBound } from "../../base/expression.js";
import { asksDeadlock, readsClock } from "./clauses.js";
import { findCycle, findTimeTrap, hasDiscreteCycle } from "./cycles.js";
import { possibleInEveryState, possibleInSomeState } from "./fairness.js";
import type { Network } from "./network.js";
import { observe } from "./observer.js";
import type { Inquiry } from "./plan.js";
import { runAround, runToGoal, type TimedRun } from "./runs.js";
import { type Search, type Session, withSearch } from "./search.js";

/** After `premise`, or from the start if there is none, `goal` must come. */
export interface Response {
  network: Network;
  premise?: Expression;
  goal: Expression;
}

export interface RunKinds {
  fair: boolean;
  countsZeno: boolean;
  breadthFirst: boolean;
}

export interface Avoidance {
  run?: TimedRun;
  /** How the run goes on. */
  how?: "ends" | "loops" | "stops time" | "is late";
  /** Set when there is no run only because Zeno runs do not count. */
  ignoredZeno?: boolean;
}

const UNDECIDED = "a loop can be left only at some clock values, so fairness may not force a run out of it";

/** A maximal run on which the goal does not come. */
export async function avoidForEver(response: Response, kinds: RunKinds, session: Session): Promise<Avoidance> {
  const { fair, countsZeno, breadthFirst } = kinds;
  const plain = inquiryFor(response, false);
  // A fair run waits for ever only where nothing more can happen, which is a deadlock.
  const ending = { where: plain.exact!, idles: !fair };
  // The coarse abstraction is much smaller, and misses no end and no move between discrete states.
  const coarse: Inquiry = { ...plain, ending, exact: undefined, keeps: "inclusion" };
  const mayAvoid = (search: Search): boolean => !!search.found || !search.isComplete || hasDiscreteCycle(search);
  if (!(await withSearch(coarse, session, mayAvoid))) return {};
  const first = await withSearch({ ...plain, ending, keeps: "bisimulation", breadthFirst }, session, (search) =>
    search.found ? { run: runToGoal(search)!, how: "ends" as const } : findLoop(search, fair, false),
  );
  if (first === undefined) return {};
  if (first !== "undecided" && (first.how === "ends" || countsZeno)) return first;
  if (countsZeno) throw new LimitReached("size", UNDECIDED);
  // Coarser zones would hold states that allow fewer steps, and so spoil a proof by fairness.
  const keeps = fair ? "bisimulation" : "reachability";
  return withSearch({ ...inquiryFor(response, true), keeps }, session, (search): Avoidance => {
    const loop = findLoop(search, fair, true);
    if (loop && loop !== "undecided") return loop;
    const trap = findTimeTrap(search);
    if (trap) return { run: runAround(search, trap), how: "stops time" };
    if (loop) throw new LimitReached("size", UNDECIDED);
    return { ignoredZeno: first !== "undecided" };
  });
}

function findLoop(search: Search, fair: boolean, ticks: boolean): Avoidance | "undecided" | undefined {
  const cycle = findCycle(search, { ticks, obligations: fair ? possibleInSomeState(search) : undefined });
  if (cycle) return { run: runAround(search, cycle), how: "loops" };
  search.demandComplete();
  return fair && findCycle(search, { ticks, obligations: possibleInEveryState(search) }) ? "undecided" : undefined;
}

/** The question whether the goal can stay away beyond a deadline, as one of reachability. */
export function lateness(response: Response, { to, openTo }: TimeBound): Inquiry & { goal: Expression } {
  const { network, watching, clock } = observe(response.network, { from: beginning(response) });
  const late = binary(openTo ? ">=" : ">", clock, to!);
  // A goal on clocks can begin just after the deadline, with no state between the two.
  const inTime = readsClock(response.goal, network.variables) ? [not(late)] : [];
  return {
    network,
    goal: allOf([watching, late]),
    dropped: allOf([watching, response.goal, ...inTime]),
    keeps: "reachability",
  };
}

function inquiryFor(response: Response, ticks: boolean): Inquiry {
  const { network, watching } = observe(response.network, { from: beginning(response), ticks });
  return {
    network,
    dropped: allOf([watching, response.goal]),
    exact: watching,
    recorded: watching,
    keeps: "reachability",
  };
}

function beginning({ premise, goal }: Response): Expression | undefined {
  if (asksDeadlock(allOf([goal, premise ?? goal]))) {
    throw new InputError("deadlock can stand only under E<>, A[], sup and inf");
  }
  return premise && allOf([premise, not(goal)]);
}
