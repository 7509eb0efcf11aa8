// The Markov chain whose state is a case's last activity.
import { sum } from "d3-array";
import { InputError } from "../../../base/errors.js";
import { anyOf, binary, type Expression, int, variable } from "../../../base/expression.js";
import type { Branch, Chain, Command, Definition, RewardStructure } from "../../chains/chain.js";
import { checkSize } from "../../chains/size.js";
import { real } from "../../chains/types.js";
import { tidy } from "../align/labels.js";
import { FollowsGraph } from "../follows.js";
import type { Log } from "../log.js";
import type { LogChainOptions } from "../options.js";
import type { Measures } from "./measures.js";
import type { Run } from "./runs.js";

/** A state in which no time passes needs a finite rate: its stay is this share of the mean stay in all states. */
const INSTANT = 1e-3;

/**
 * The values of the variable `s`. Activities count from 1 in the order of their names; then come the end of a case and
 * the state that all silent moves share.
 */
export const stateOf = (activity: number): number => activity + 1;
export const endState = ({ activities }: Log): number => activities.length + 1;

export interface LogChain {
  chain: Chain;
  /** Those that can be reached, and the pairs of them with a probability or rate above 0. */
  states: number;
  transitions: number;
}

/** A way out of a state, and how many steps took it. */
interface Exit extends Pick<Branch, "earnings"> {
  next: number;
  count: number;
}

/** By step, and then by the step that follows it or STOPS. */
type Totals = Map<number, number>[];
const STOPS = -1;
const TOO_LARGE =
  ", and the log's activities or directly-follows edges need more; check that --activity names the right column";

const isIn = (state: number): Expression => binary("==", variable(0), int(state));

export function chainOf(log: Log, runs: Run[], measures: Measures, { ctmc, endless }: LogChainOptions): LogChain {
  const silent = log.activities.length;
  const end = endState(log);
  // These counts refuse a huge log early. The finished chain also has the ends of cases.
  checkSize({ commands: silent }, TOO_LARGE);
  const graph = new FollowsGraph(silent + 1, runs);
  checkSize({ branches: sum(graph.successors, ({ size }) => size) }, TOO_LARGE);
  const steps = graph.alphabet;
  if (steps.length === 0) throw new InputError("there are no events to build a chain from");
  if (ctmc && !measures.times) throw new InputError(measures.faults.time ?? "--ctmc needs a log with timestamps");
  const numberOf = (step: number): number => (step === silent ? end + 1 : stateOf(step));
  const departures = graph.occurrences.map((count, step) => (endless ? count - graph.ends[step] : count));
  const totals = totalsByExit(log, runs, measures);
  const [time, cost] = [totals.time, totals.cost].map(
    (rows) => rows && Float64Array.from(rows, (row) => sum(row.values())),
  );
  const stays = time && ctmc ? positiveStays(time, departures) : undefined;
  const measured = [totals.time, totals.cost].filter((rows) => rows !== undefined);
  const exits = (step: number): Exit[] =>
    [...graph.successors[step], [STOPS, endless ? 0 : graph.ends[step]]]
      .filter(([, count]) => count > 0)
      .map(([to, count]) => ({
        next: to === STOPS ? end : numberOf(to),
        count,
        earnings: [1, ...measured.map((rows) => (rows[step].get(to) ?? 0) / count)],
      }));
  const commands = steps.flatMap((step) =>
    command(numberOf(step), exits(step), stays?.[step] ?? departures[step], !ctmc),
  );
  if (!endless) commands.push(...command(end, [{ next: end, count: 1 }], 1, true));
  const transitions = sum(commands, ({ branches }) => branches.length);
  checkSize({ commands: commands.length, branches: transitions }, TOO_LARGE);

  const rewards = (name: string, value: (step: number) => number, isForStaying = !ctmc): RewardStructure => {
    const items = steps
      .filter((step) => value(step))
      .map((step) => ({ guard: isIn(numberOf(step)), value: real(value(step)) }));
    return { name, states: isForStaying ? items : [], transitions: isForStaying ? [] : items };
  };
  const starts = steps
    .map((step) => [numberOf(step), graph.starts[step]])
    .concat([[end, endless ? 0 : graph.emptyCases]]);
  const cases = sum(starts, ([, count]) => count);
  const chain: Chain = {
    kind: ctmc ? "ctmc" : "dtmc",
    variables: [{ name: "s", type: "int", low: 1, high: steps.includes(silent) ? end + 1 : endless ? end - 1 : end }],
    initial: starts
      .filter(([, count]) => count > 0)
      .map(([state, count]) => ({ probability: count / cases, values: [state] })),
    modules: [{ name: "process", commands }],
    labels: labelsOf(log, { end: endless ? [] : [end], ...(steps.includes(silent) && { tau: [end + 1] }) }),
    definitions: [],
    rewards: [
      rewards("steps", () => 1),
      ...(time ? [rewards("time", (step) => time[step] / (stays ?? departures)[step], true)] : []),
      ...(cost ? [rewards("cost", (step) => cost[step] / graph.occurrences[step])] : []),
    ],
  };
  return { chain, states: steps.length + Number(!endless), transitions };
}

function command(state: number, exits: Exit[], divisor: number, isWhole: boolean): Command[] {
  const weightOf = (count: number): Expression =>
    count === divisor ? int(1) : isWhole ? binary("/", int(count), int(divisor)) : real(count / divisor);
  const branches = exits
    .sort((left, right) => left.next - right.next)
    .map(({ next, count, earnings }) => ({
      weight: weightOf(count),
      updates: [{ variable: 0, value: int(next) }],
      earnings,
    }));
  return branches.length > 0 ? [{ guard: isIn(state), branches }] : [];
}

/** The time from a step to the next that has a later one is spent in that step. Steps without an event cost nothing. */
function totalsByExit(log: Log, runs: Run[], { times, costs }: Measures): { time?: Totals; cost?: Totals } {
  const [time, cost] = [times, costs].map(
    (measure) => measure && Array.from({ length: log.activities.length + 1 }, () => new Map<number, number>()),
  );
  const add = (totals: Totals, trace: Int32Array, step: number, amount: number): void => {
    const [row, next] = [totals[trace[step]], step + 1 < trace.length ? trace[step + 1] : STOPS];
    row.set(next, (row.get(next) ?? 0) + amount);
  };
  for (let index = 0; (time ?? cost) && index < log.caseIds.length; index++) {
    const { trace, positions } = runs[log.caseVariants[index]];
    let timed = -1;
    let clock = -Infinity;
    for (let step = 0; step < trace.length; step++) {
      if (positions && positions[step] < 0) continue;
      const event = log.caseStarts[index] + (positions?.[step] ?? step);
      if (cost) add(cost, trace, step, costs![event]);
      if (!time || !(times![event] >= clock)) continue;
      if (timed >= 0) add(time, trace, timed, times![event] - clock);
      timed = step;
      clock = times![event];
    }
  }
  return { time, cost };
}

function positiveStays(time: Float64Array, departures: Float64Array): Float64Array {
  const [total, count] = [sum(time), sum(departures)];
  if (total === 0) throw new InputError("--ctmc needs time to pass between events, and none does in this log");
  return time.map((stay, step) => stay || (INSTANT * departures[step] * total) / count);
}

/** The name of a state that is no activity, which gives way to an activity of that name. */
export function reservedName({ activities }: Log, name: string): string {
  return activities.some((activity) => tidy(activity) === name) ? `(${name})` : name;
}

function labelsOf(log: Log, others: Record<string, number[]>): Definition[] {
  const states = new Map(log.activities.map((name, activity) => [name, [stateOf(activity)]]));
  for (const [name, own] of [...states]) if (!states.has(tidy(name))) states.set(tidy(name), own);
  for (const [name, own] of Object.entries(others)) if (own.length > 0) states.set(reservedName(log, name), own);
  return Array.from(states, ([name, own]) => ({ name, value: anyOf(own.map(isIn)) }));
}
