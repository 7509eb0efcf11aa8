// The largest constants against which each clock may be tested before it is next set (Behrmann, Bouyer, Fleury and
// Larsen, 2003). Extrapolation forgets what lies beyond them.
import { type Constraint, rangeOf, ZERO } from "./clauses.js";
import type { Plan, PlannedEdge } from "./plan.js";
import { LARGEST_CONSTANT, type Scale } from "./scale.js";
import { InputError } from "../../base/errors.js";

const NONE = -1;

/** In grains: the lower limit L of kernel clock N at N, and its upper limit U at `dimension + N`. */
export type Limits = Int32Array;

export class LimitAnalysis {
  private readonly dimension: number;
  private readonly numbers: Map<number, number>;
  /** The largest limit so far. */
  largest = 0;

  constructor(
    private readonly plan: Plan,
    private readonly scale: Scale,
  ) {
    this.dimension = plan.clocks.length + 1;
    this.numbers = new Map([ZERO, ...plan.clocks].map((clock, number) => [clock, number]));
  }

  /** The kernel's number for a clock. */
  numberOf(clock: number): number {
    return this.numbers.get(clock)!;
  }

  /** The limits that the question and the thresholds impose on every state. */
  global(): Limits {
    const { goals, thresholds, inquiry, measuredClock, largestSetting } = this.plan;
    const limits = this.of(goals.flatMap(({ constraints }) => constraints));
    limits[0] = limits[this.dimension] = 0;
    for (const { left, right, bound } of thresholds) {
      const size = Math.max(...rangeOf(bound, this.plan.network.variables).map(Math.abs));
      for (const clock of right === ZERO ? [left] : [left, right]) {
        for (const upper of [false, true])
          this.raise(limits, clock, upper, right === ZERO ? size : size + largestSetting);
      }
    }
    if (measuredClock !== undefined)
      this.raise(limits, measuredClock, !inquiry.measure!.greatest, inquiry.measure!.ceiling);
    return limits;
  }

  /** The limits at each location of an automaton, given its edges. */
  local(automaton: number, edges: PlannedEdge[]): Limits[] {
    const locations = this.plan.locations[automaton];
    const limits = locations.map(({ invariant }) => this.of(invariant.constraints));
    const incoming = locations.map((): { from: number; set: number[] }[] => []);
    for (const { from, to, guard, edge } of edges) {
      this.of(guard.constraints, limits[from]);
      const set = (edge?.update ?? []).flatMap((statement) => {
        const target =
          statement.kind === "do" && statement.expression.kind === "assignment" && statement.expression.operands[0];
        return target && target.kind === "variable" && this.numbers.has(target.index)
          ? [this.numberOf(target.index)]
          : [];
      });
      incoming[to].push({ from, set });
    }
    const pending = new Set([...locations.keys()].reverse());
    for (const to of pending) {
      pending.delete(to);
      for (const { from, set } of incoming[to]) {
        for (let index = 0; index < 2 * this.dimension; index++) {
          if (limits[to][index] <= limits[from][index] || set.includes(index % this.dimension)) continue;
          limits[from][index] = limits[to][index];
          pending.add(from);
        }
      }
    }
    return limits;
  }

  private of(constraints: Constraint[], limits: Limits = new Int32Array(2 * this.dimension).fill(NONE)): Limits {
    for (const { left, right, bound } of constraints) {
      const [least, most] = rangeOf(bound, this.plan.network.variables);
      if (right === ZERO) this.raise(limits, left, true, most);
      else if (left === ZERO) this.raise(limits, right, false, -least);
    }
    return limits;
  }

  private raise(limits: Limits, clock: number, upper: boolean, time: number): void {
    const grains = Math.max(0, this.scale.grains(time));
    if (grains > LARGEST_CONSTANT) {
      const { name } = this.plan.network.variables[clock];
      throw new InputError(`the clock ${name} may be compared with more than 2^28; give the variables a range`);
    }
    this.largest = Math.max(this.largest, grains);
    for (const side of this.plan.inquiry.keeps === "bisimulation" ? [false, true] : [upper]) {
      const index = this.numberOf(clock) + (side ? this.dimension : 0);
      limits[index] = Math.max(limits[index], grains);
    }
  }
}
