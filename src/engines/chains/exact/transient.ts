// Expected values after, or summed over, a span of steps or time. A CTMC is uniformised.
import { LimitReached } from "../../../base/errors.js";
import type { Matrix } from "./matrix.js";
import { membersOf, type StateSet, type Values } from "./sets.js";

/** Poisson weights this far below the greatest are left out. */
const NEGLIGIBLE_WEIGHT = 1e-50;
const MOST_UNIFORMISED_STEPS = 1e10;
const EDGES_BETWEEN_PAUSES = 1e6;

export interface Span {
  /** The other states keep their values. */
  moving: StateSet;
  duration: number;
  /** Whether the duration counts steps. They follow the matrix alone, whatever the exit rates. */
  discrete: boolean;
  /** Sums the values over the span, where otherwise only its end counts. All states must be moving. */
  cumulative?: boolean;
  /** Tells only which values are positive, which no underflow can then hide. For steps only. */
  signsOnly?: boolean;
}

/** The probability of each number of steps within the span, from `first` on. */
interface StepCounts {
  first: number;
  weights: number[];
}

export function evolve(matrix: Matrix, values: Values, span: Span): Promise<Values> {
  const { workspace, kernel, states, budget } = matrix;
  const { discrete, duration, cumulative, signsOnly = false } = span;
  const moving = membersOf(span.moving);
  const { rates } = matrix.rows;
  const rate = discrete ? 0 : moving.reduce((most, state) => Math.max(most, rates[state]), Number.MIN_VALUE);
  const counts = discrete ? { first: duration, weights: [1] } : poisson(rate * duration);
  const { weightOf, weightFrom } = cumulative ? timeSpent(counts, rate || 1) : endingAt(counts);
  const steps = counts.first + counts.weights.length - 1;
  const stepsBetweenPauses = Math.ceil(EDGES_BETWEEN_PAUSES / matrix.edges);
  if (!signsOnly) matrix.methods.add(discrete ? "stepwise iteration" : "uniformisation");

  return matrix.withScratch(async () => {
    const [list, sums] = [workspace.put(moving), workspace.allocate(states * 8)];
    let [from, to] = [workspace.put(values), workspace.put(values)];
    let step = 0;
    // Once no value changes, the remaining steps would all add the same vector.
    for (let changed = 1; changed && step < steps; step++) {
      changed = kernel.advance(list, moving.length, rate, from, to, sums, weightOf(step), signsOnly);
      [from, to] = [to, from];
      if (step % stepsBetweenPauses === 0)
        await budget.pause({ activity: "solving", done: step, total: steps, unit: "steps" });
    }
    if (!discrete && duration > 0 && moving.length > 0) matrix.denominator.bound = Infinity;
    else if (discrete && !signsOnly) matrix.denominator.includeSteps(matrix.rows, moving, step);
    const [last, summed] = [from, sums].map((address) => workspace.view(Float64Array, address, states));
    const result = values.slice();
    const remaining = weightFrom(step);
    for (const state of moving) result[state] = summed[state] + remaining * last[state];
    return result;
  });
}

/** What the vector after a number of steps counts for, and what it and all later ones count for together. */
interface Weighting {
  weightOf(step: number): number;
  weightFrom(step: number): number;
}

function tailSums(weights: number[]): number[] {
  const sums = [...weights, 0];
  for (let index = weights.length - 1; index >= 0; index--) sums[index] += sums[index + 1];
  return sums;
}

function endingAt({ first, weights }: StepCounts): Weighting {
  const tails = tailSums(weights);
  return {
    weightOf: (step) => (step < first ? 0 : weights[step - first]),
    weightFrom: (step) => (step <= first ? 1 : tails[step - first]),
  };
}

// The expected time between step k and the next, within the span, is P(more than k steps) / rate.
function timeSpent({ first, weights }: StepCounts, rate: number): Weighting {
  const more = tailSums(weights).slice(1);
  const tails = tailSums(more);
  return {
    weightOf: (step) => (step < first ? 1 : more[step - first]) / rate,
    weightFrom: (step) => (Math.max(0, first - step) + tails[Math.max(0, step - first)]) / rate,
  };
}

// Works outwards from the mode, where nothing underflows, and scales afterwards (Fox and Glynn, 1988).
function poisson(mean: number): StepCounts {
  if (mean > MOST_UNIFORMISED_STEPS)
    throw new LimitReached("size", "the time bound is too large for the chain's rates");
  const mode = Math.floor(mean);
  const below: number[] = [];
  for (let count = mode, weight = 1; count > 0 && weight > NEGLIGIBLE_WEIGHT; count--)
    below.push((weight *= count / mean));
  const weights = [...below.reverse(), 1];
  for (let count = mode + 1, weight = 1; weight > NEGLIGIBLE_WEIGHT; count++) weights.push((weight *= mean / count));
  const total = weights.reduce((sum, weight) => sum + weight);
  return { first: mode - below.length, weights: weights.map((weight) => weight / total) };
}
