// The Markov chain whose state is a case's last activity.
import { InputError } from "../../../base/errors.js";
import { anyOf, binary, type Expression, int, variable } from "../../../base/expression.js";
import type { Chain, Command, Definition, RewardStructure } from "../../chains/chain.js";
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

const real = (value: number): Expression => ({ kind: "literal", type: "double", value });
const isIn = (state: number): Expression => binary("==", variable(0), int(state));

export function chainOf(log: Log, runs: Run[], measures: Measures, { ctmc, endless }: LogChainOptions): LogChain {
  const silent = log.activities.length;
  const end = endState(log);
  const graph = new FollowsGraph(silent + 1, runs);
  const steps = graph.alphabet;
  if (steps.length === 0) throw new InputError("there are no events to build a chain from");
  if (ctmc && !measures.times) throw new InputError(measures.faults.time ?? "--ctmc needs a log with timestamps");
  const numberOf = (step: number): number => (step === silent ? end + 1 : stateOf(step));
  const exits = (step: number): [state: number, count: number][] => [
    ...Array.from(graph.successors[step], ([to, count]): [number, number] => [numberOf(to), count]),
    ...(endless || graph.ends[step] === 0 ? [] : [[end, graph.ends[step]] as [number, number]]),
  ];
  const departures = graph.occurrences.map((count, step) => (endless ? count - graph.ends[step] : count));
  const { time, cost } = totalsByStep(log, runs, measures);
  const stays = time && ctmc ? positiveStays(time, departures) : undefined;
  const commands = steps.flatMap((step) =>
    command(numberOf(step), exits(step), stays?.[step] ?? departures[step], !ctmc),
  );
  if (!endless) commands.push(...command(end, [[end, 1]], 1, true));

  const rewards = (name: string, value: (step: number) => number, isForStaying = !ctmc): RewardStructure => {
    const items = steps
      .filter((step) => value(step))
      .map((step) => ({ guard: isIn(numberOf(step)), value: real(value(step)) }));
    return { name, states: isForStaying ? items : [], transitions: isForStaying ? [] : items };
  };
  const starts = steps
    .map((step) => [numberOf(step), graph.starts[step]])
    .concat([[end, endless ? 0 : graph.emptyCases]]);
  const cases = starts.reduce((sum, [, count]) => sum + count, 0);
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
  const transitions = commands.reduce((sum, { branches }) => sum + branches.length, 0);
  return { chain, states: steps.length + Number(!endless), transitions };
}

function command(state: number, exits: [number, number][], divisor: number, isWhole: boolean): Command[] {
  const weightOf = (count: number): Expression =>
    count === divisor ? int(1) : isWhole ? binary("/", int(count), int(divisor)) : real(count / divisor);
  const branches = exits
    .sort(([left], [right]) => left - right)
    .map(([next, count]) => ({ weight: weightOf(count), updates: [{ variable: 0, value: int(next) }] }));
  return branches.length > 0 ? [{ guard: isIn(state), branches }] : [];
}

/** The time from a step to the next that has a later one is spent in that step. Steps without an event cost nothing. */
function totalsByStep(log: Log, runs: Run[], { times, costs }: Measures): { time?: Float64Array; cost?: Float64Array } {
  const [time, cost] = [times, costs].map((measure) => measure && new Float64Array(log.activities.length + 1));
  for (let index = 0; (time ?? cost) && index < log.caseIds.length; index++) {
    const { trace, positions } = runs[log.caseVariants[index]];
    let timed = -1;
    let clock = -Infinity;
    for (let step = 0; step < trace.length; step++) {
      if (positions && positions[step] < 0) continue;
      const event = log.caseStarts[index] + (positions?.[step] ?? step);
      if (cost) cost[trace[step]] += costs![event];
      if (!time || !(times![event] >= clock)) continue;
      if (timed >= 0) time[timed] += times![event] - clock;
      timed = trace[step];
      clock = times![event];
    }
  }
  return { time, cost };
}

function positiveStays(time: Float64Array, departures: Float64Array): Float64Array {
  const [total, count] = [time, departures].map((values) => values.reduce((sum, value) => sum + value, 0));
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
