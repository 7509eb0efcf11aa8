// Answers a property from the log's own cases, without the chain's assumption that only the last activity matters.
import { evaluate } from "../../../base/evaluate.js";
import { type Expression, walk } from "../../../base/expression.js";
import type { Chain } from "../../chains/chain.js";
import type { Log } from "../log.js";
import { endState, stateOf } from "./chain.js";
import type { Measures } from "./measures.js";

type Temporal = Expression & { kind: "temporal" };

/** A case as a path of the chain. Its last state is the end, in which it stays. */
interface Path {
  states: Int32Array;
  /** The time since the start, or the number of steps, at which each state is entered. */
  clock: ArrayLike<number>;
}

/** By variant, a position on its path, or -1. */
type Positions = number[];

/** Thrown at a part of a property that has no meaning on a single case. */
class Unanswerable extends Error {}

export class Frequencies {
  private readonly truths = new Map<Expression, Uint8Array>();
  private readonly paths = new Map<number, Path>();

  constructor(
    private readonly log: Log,
    private readonly measures: Measures,
    private readonly chain: Chain,
  ) {}

  /**
   * For a resolved query: the share of cases that satisfy its path formula, or their mean reward if all reach its goal.
   * Under `filter(state, ...)` a case counts from its first visit to that state, and not at all without one.
   */
  of(property: Expression): number | undefined {
    const isFiltered = property.kind === "call" && property.name === "filter state";
    const [query, origin] = isFiltered ? property.operands : [property];
    if (query.kind !== "query") return undefined;
    try {
      const starts = this.startsAt(origin);
      if (this.casesWith(starts) === 0) return undefined;
      const [formula] = query.operands;
      if (query.operator !== "P" && query.operator !== "R") return undefined;
      if (formula.kind !== "temporal" || formula.operator !== "F" || formula.bound) {
        return query.operator === "P" ? this.probability(formula, starts) : undefined;
      }
      const arrivals = this.arrivalsAt(formula.operands[0], starts);
      if (query.operator === "P") return this.casesWith(arrivals) / this.casesWith(starts);
      if (this.casesWith(arrivals) < this.casesWith(starts)) return undefined;
      return this.meanReward(query.reward as number, starts, arrivals);
    } catch (error) {
      if (error instanceof Unanswerable) return undefined;
      throw error;
    }
  }

  /** How many cases come to `origin`, how many of them go on to `goal`, and the mean of each reward on their way. */
  outcome(goal: Expression, origin?: Expression): { cases: number; arrived: number; means: number[] } {
    const starts = this.startsAt(origin);
    const arrivals = this.arrivalsAt(goal, starts);
    const means = this.chain.rewards.map((_, reward) => this.meanReward(reward, starts, arrivals));
    return { cases: this.casesWith(starts), arrived: this.casesWith(arrivals), means };
  }

  private startsAt(origin?: Expression): Positions {
    const first = this.log.variants.map(() => 0);
    return origin ? this.arrivalsAt(origin, first) : first;
  }

  private arrivalsAt(goal: Expression, starts: Positions): Positions {
    const truth = this.truthByState(goal);
    const endsInGoal = truth[endState(this.log)];
    return this.log.variants.map(({ trace }, variant) => {
      let position = starts[variant];
      if (position < 0) return -1;
      if (truth.length === 0) return this.holds(goal, this.pathOf(variant)).indexOf(1, position);
      while (position < trace.length && !truth[stateOf(trace[position])]) position++;
      return position < trace.length || endsInGoal ? position : -1;
    });
  }

  private casesWith(positions: Positions): number {
    return this.log.variants.reduce((sum, { cases }, variant) => sum + (positions[variant] < 0 ? 0 : cases), 0);
  }

  private probability(formula: Expression, starts: Positions): number {
    const { log } = this;
    let isTimed = false;
    walk(
      formula,
      (node) => (isTimed ||= this.chain.kind === "ctmc" && node.kind === "temporal" && Boolean(node.bound)),
    );
    const truth = (variant: number, clock = this.pathOf(variant).clock): number =>
      starts[variant] < 0 ? 0 : this.holds(formula, { ...this.pathOf(variant), clock })[starts[variant]];
    const satisfying = isTimed
      ? log.caseVariants.reduce((sum, variant, index) => sum + truth(variant, this.clockOf(index)), 0)
      : log.variants.reduce((sum, { cases }, variant) => sum + cases * truth(variant), 0);
    return satisfying / this.casesWith(starts);
  }

  private meanReward(which: number, starts: Positions, arrivals: Positions): number {
    const { log, measures } = this;
    const { name } = this.chain.rewards[which];
    const earned = (index: number, from: number, to: number): number => {
      if (to < 0) return 0;
      if (name === "steps") return to - from;
      const first = log.caseStarts[index];
      if (name === "cost")
        return measures.costs!.subarray(first + from, first + to).reduce((sum, cost) => sum + cost, 0);
      const clock = this.clockOf(index);
      return clock[to] - clock[from];
    };
    const total = log.caseVariants.reduce(
      (sum, variant, index) => sum + earned(index, starts[variant], arrivals[variant]),
      0,
    );
    return total / this.casesWith(arrivals);
  }

  private pathOf(variant: number): Path {
    if (this.paths.has(variant)) return this.paths.get(variant)!;
    const { trace } = this.log.variants[variant];
    const states = new Int32Array(trace.length + 1).fill(endState(this.log));
    const clock = new Int32Array(states.length);
    for (let step = 0; step < trace.length; step++) {
      states[step] = stateOf(trace[step]);
      clock[step + 1] = step + 1;
    }
    this.paths.set(variant, { states, clock });
    return { states, clock };
  }

  // An event without a time, or with one that lies back, happens with the event before it.
  private clockOf(index: number): number[] {
    const times = this.measures.times!.subarray(this.log.caseStarts[index], this.log.caseStarts[index + 1]);
    const start = times.find((time) => !Number.isNaN(time)) ?? 0;
    let latest = start;
    return [...Array.from(times, (time) => (latest = time > latest ? time : latest) - start), latest - start];
  }

  /** By position on the path, whether the formula holds from there on. */
  private holds(formula: Expression, path: Path): Uint8Array {
    if (formula.kind === "temporal") return this.holdsOverTime(formula, path);
    const truth = this.truthByState(formula);
    if (truth.length > 0) {
      const values = new Uint8Array(path.states.length);
      for (let position = 0; position < values.length; position++) values[position] = truth[path.states[position]];
      return values;
    }
    const parts = new Map<Expression, Uint8Array>();
    const at = (position: number) => (node: Expression) => {
      if (node.kind !== "temporal") return valueIn(path.states[position], node);
      if (!parts.has(node)) parts.set(node, this.holds(node, path));
      return parts.get(node)![position];
    };
    return Uint8Array.from(path.states, (_, position) => Number(evaluate(formula, at(position)) !== 0));
  }

  private holdsOverTime(formula: Temporal, path: Path): Uint8Array {
    const { operator, bound } = formula;
    const [first, second] = formula.operands.map((operand) => this.holds(operand, path));
    if (bound?.from || (operator === "X" && bound)) throw new Unanswerable();
    const limit = bound?.to ? evaluate(bound.to, (node) => valueIn(NaN, node)) : Infinity;
    const not = (values: Uint8Array): Uint8Array => values.map((value) => 1 - value);
    const until = (stay: Uint8Array | undefined, reach: Uint8Array): Uint8Array => {
      const values = new Uint8Array(reach.length);
      for (let position = reach.length - 1, arrival = NaN; position >= 0; position--) {
        arrival = reach[position] ? path.clock[position] : stay?.[position] === 0 ? NaN : arrival;
        const wait = arrival - path.clock[position];
        values[position] = Number(wait <= limit);
      }
      return values;
    };
    if (operator === "X") return first.map((value, position) => first[position + 1] ?? value);
    if (operator === "F") return until(undefined, first);
    if (operator === "G") return not(until(undefined, not(first)));
    if (operator === "U") return until(first, second);
    if (operator === "R") return not(until(not(first), not(second)));
    if (operator === "W") return not(until(not(second), not(first.map((value, position) => value | second[position]))));
    throw new Unanswerable();
  }

  /** Empty for a formula that speaks of more than the present state. */
  private truthByState(formula: Expression): Uint8Array {
    let truth = this.truths.get(formula);
    if (truth) return truth;
    let length = endState(this.log) + 1;
    walk(formula, (node) => void (node.kind === "temporal" && (length = 0)));
    truth = Uint8Array.from({ length }, (_, state) => Number(evaluate(formula, (node) => valueIn(state, node)) !== 0));
    this.truths.set(formula, truth);
    return truth;
  }
}

function valueIn(state: number, node: Expression): number {
  if (node.kind === "variable") return state;
  throw new Unanswerable();
}
