// Reads a log by MultiVeStA's conventions: `reset` opens a run, `deadlock` says that nothing was enabled, and
// `noMoreStepsNecessary` that the run was cut off, so that its last event is no real end.
import type { Column, Log } from "../../mining/log.js";
import { CUT_OFF, DEADLOCK, RESET } from "../simulator.js";
import { END, type Nodes, START, STUCK, type Walk } from "./behaviour.js";

/** In the component column of MultiVeStA's logs, an event of the whole system. */
const NO_COMPONENT = "NONE";

export interface RunLog {
  name: string;
  log: Log;
  states?: Column;
  components?: Column;
  /** `reset` is a marker, and no activity of the process. */
  marksStarts: boolean;
  /** The states in which it is proper that nothing is enabled. */
  finals: ReadonlySet<string>;
}

export interface Run {
  /** The event that opened it, if there is one. */
  reset?: number;
  /** Its other events, by component. Those of the whole system are under the empty name. */
  strands: Map<string, number[]>;
  cutOff: boolean;
}

/** Cases that end with nothing enabled, at one place. */
export interface Stuck {
  component: string;
  state?: string;
  /** The activity before. */
  after?: string;
  cases: number[];
}

const textOf = ({ values, codes }: Column, event: number): string => values[codes[event]];
const activityOf = ({ activities, events }: Log, event: number): string => activities[events[event]];

export function opensEachCaseWithReset({ activities, variants }: Log): boolean {
  return variants.every(({ trace }) => activities[trace[0]] === RESET);
}

export function runOf(
  { log, states, components, finals, marksStarts }: RunLog,
  index: number,
  byComponent: boolean,
): Run {
  let [first, end] = [log.caseStarts[index], log.caseStarts[index + 1]];
  const reset = marksStarts ? first++ : undefined;
  const cutOff = first < end && activityOf(log, end - 1) === CUT_OFF;
  if (cutOff) end--;
  const strands = new Map<string, number[]>();
  for (let event = first; event < end; event++) {
    if (states && activityOf(log, event) === DEADLOCK && finals.has(textOf(states, event))) continue;
    const named = byComponent && components ? textOf(components, event) : "";
    const component = named === NO_COMPONENT ? "" : named;
    if (!strands.get(component)?.push(event)) strands.set(component, [event]);
  }
  return { reset, cutOff, strands: strands.size > 0 ? strands : strands.set("", []) };
}

export function cutOffCount({ log }: RunLog): number {
  return log.variants.reduce(
    (sum, { trace, cases }) => sum + (log.activities[trace.at(-1)!] === CUT_OFF ? cases : 0),
    0,
  );
}

/** A component that finds nothing to do and later goes on was only waiting. */
export function stuckCases(runLog: RunLog): Stuck[] {
  const { log, states } = runLog;
  const places = new Map<string, Stuck>();
  if (!log.activities.includes(DEADLOCK)) return [];
  for (const index of log.caseIds.keys()) {
    for (const [component, events] of runOf(runLog, index, true).strands) {
      const last = events.at(-1);
      if (last === undefined || activityOf(log, last) !== DEADLOCK) continue;
      const state = (states && textOf(states, last)) || undefined;
      const before = events.findLast((event) => activityOf(log, event) !== DEADLOCK);
      const after = state || before === undefined ? undefined : activityOf(log, before);
      const key = JSON.stringify([component, state, after]);
      if (!places.get(key)?.cases.push(index)) places.set(key, { component, state, after, cases: [index] });
    }
  }
  return [...places.values()];
}

export interface Reading {
  /** An activity is then the pair of an action and the state that it leads to. */
  withStates: boolean;
  withReset: boolean;
}

/** Gives the function that turns a strand into a walk over activities. */
export function activityWalks(
  { log, states }: RunLog,
  nodes: Nodes,
  { withStates, withReset }: Reading,
): (run: Run, events: number[]) => Walk {
  const known = new Map<number, number>();
  const nodeOf = (event: number): number => {
    const key = log.events[event] + (withStates ? log.activities.length * states!.codes[event] : 0);
    let node = known.get(key);
    if (node === undefined) {
      const [activity, state] = [activityOf(log, event), withStates && textOf(states!, event)];
      node = activity === DEADLOCK ? STUCK : nodes.numberOf(state ? `${activity} [${state}]` : activity);
      known.set(key, node);
    }
    return node;
  };
  return ({ reset, cutOff }, events) => {
    const walk = withReset && reset !== undefined ? [START, nodeOf(reset)] : [START];
    for (const event of events) walk.push(nodeOf(event));
    if (!cutOff) walk.push(END);
    return { nodes: walk };
  };
}

/** A strand as a walk over states. Without a `reset` that names the first state, it starts from `initial`. */
export function stateWalk(
  { log, states }: RunLog,
  nodes: Nodes,
  { reset }: Run,
  events: number[],
  initial: number,
  labelled: boolean,
): Walk {
  const first = reset === undefined ? "" : textOf(states!, reset);
  const walk = { nodes: [first ? nodes.numberOf(first) : initial], actions: [""] };
  let state = walk.nodes[0];
  for (const event of events) {
    const [activity, named] = [activityOf(log, event), textOf(states!, event)];
    if (activity === DEADLOCK) continue;
    walk.nodes.push((state = named ? nodes.numberOf(named) : state));
    walk.actions.push(labelled ? activity : "");
  }
  const stuck = events.length > 0 && activityOf(log, events.at(-1)!) === DEADLOCK;
  return stuck ? { nodes: [...walk.nodes, STUCK], actions: [...walk.actions, ""] } : walk;
}
