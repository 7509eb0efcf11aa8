// Expected values after, or summed over, a span of steps or time. A CTMC is uniformised.
import { LimitReached } from "../../../base/errors.js";
import { TOLERANCE } from "./equations.js";
import type { Matrix } from "./matrix.js";
import { membersOf, type StateSet, type Values } from "./sets.js";
import { packSlices } from "./slices.js";

/** Poisson weights this far below the greatest are left out. */
const NEGLIGIBLE_WEIGHT = 1e-50;
const MOST_UNIFORMISED_STEPS = 1e10;
const EDGES_BETWEEN_PAUSES = 1e6;
/** With fewer multiplications left than this, the steps are taken rather than foretold. */
const LEAST_WORK_TO_SAVE = 1e8;
const LEAST_STEPS_BETWEEN_FORECASTS = 64;
/** The share of `mostWork` within which a chain must settle, if its steps are too many to take. */
const SHARE_TO_SETTLE = 1 / 3;

/** Uniformisation would take too many steps. */
export class TooManySteps extends LimitReached {
  constructor() {
    super("size", "the time bound is too large for the chain's rates");
  }
}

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
  const { workspace, kernel, budget } = matrix;
  const { discrete, duration, cumulative, signsOnly = false } = span;
  const moving = membersOf(span.moving);
  const { rates, rowStarts } = matrix.rows;
  const edges = moving.reduce((sum, state) => sum + rowStarts[state + 1] - rowStarts[state], 0);
  const rate = discrete ? 0 : moving.reduce((most, state) => Math.max(most, rates[state]), Number.MIN_VALUE);
  const counts = discrete ? { first: duration, weights: [1] } : poisson(rate * duration);
  const resting = values.filter((_, state) => !span.moving[state]);
  // A value that rises from 0 is the sum of what each step adds. Unlike the value, that soon shrinks by a steady factor.
  const sumsGains = !discrete && !cumulative && moving.every((state) => values[state] === 0);
  const weighting = cumulative || sumsGains ? timeSpent(counts, (cumulative && rate) || 1) : endingAt(counts);
  const { weightOf, weightFrom } = weighting;
  const hasSteadySource = !sumsGains && resting.some((value) => value > 0);
  const steps = counts.first + counts.weights.length - 1;
  const stepsBetweenPauses = Math.ceil(EDGES_BETWEEN_PAUSES / edges);
  const affordable = discrete ? Infinity : matrix.mostWork / edges;
  const lastTried = steps > affordable ? affordable * SHARE_TO_SETTLE : Infinity;
  if (!signsOnly) matrix.methods.add(discrete ? "stepwise iteration" : "uniformisation");

  return matrix.withScratch(async () => {
    const { address: slices, places, vectorLength } = packSlices(matrix, span.moving, rate);
    const placed = new Float64Array(vectorLength);
    values.forEach((value, state) => (placed[places[state]] = value));
    const sums = workspace.allocate(placed.byteLength);
    let [from, to] = [workspace.put(placed), workspace.put(placed)];
    const vector = (address: number, length = moving.length): Values => workspace.view(Float64Array, address, length);
    if (sumsGains) {
      kernel.advance(slices, moving.length, to, from, sums, 0, false);
      vector(from, vectorLength).fill(0, moving.length);
      vector(to, vectorLength).fill(0);
    }
    let step = 0;
    let nextForecast = discrete ? Infinity : LEAST_STEPS_BETWEEN_FORECASTS;
    let foretold: number | undefined;
    // Once no value changes, the remaining steps would all add the same vector.
    for (let changed = 1; changed && step < steps && foretold === undefined;) {
      if (step > lastTried) throw new TooManySteps();
      changed = kernel.advance(slices, moving.length, from, to, sums, weightOf(step), signsOnly);
      [from, to] = [to, from];
      if (++step >= nextForecast && (counts.first - step) * edges > LEAST_WORK_TO_SAVE) {
        nextForecast = step + Math.max(LEAST_STEPS_BETWEEN_FORECASTS, step / 16);
        const remainders = growthBounds(vector(to), vector(from), hasSteadySource).map((factor) =>
          weightOfGrowth(counts, weighting, step, factor),
        );
        foretold = agreedWeight(vector(sums), vector(from), remainders);
      }
      if (step % stepsBetweenPauses === 0)
        await budget.pause({ activity: "solving", done: step, total: steps, unit: "steps" });
    }
    if (!discrete && duration > 0 && moving.length > 0) matrix.denominator.bound = Infinity;
    else if (discrete && !signsOnly) matrix.denominator.includeSteps(matrix.rows, moving, step);
    // The steps that were not taken count too: each may have made a change too small for a double to show.
    if (!signsOnly) matrix.relativeError += steps * Number.EPSILON + (foretold === undefined ? 0 : TOLERANCE);
    const [last, summed] = [vector(from), vector(sums)];
    const result = values.slice();
    const remaining = foretold ?? weightFrom(step);
    for (const state of moving) result[state] = summed[places[state]] + remaining * last[places[state]];
    return result;
  });
}

/**
 * The least and greatest factor by which a value changed in one step. A step is a linear map without negative entries, so
 * these bound the factors of all later steps too. A positive value that rests has the factor 1.
 */
function growthBounds(before: Values, after: Values, includesOne: boolean): number[] {
  let [low, high] = includesOne ? [1, 1] : [Infinity, 0];
  for (let place = 0; place < before.length; place++) {
    const factor = after[place] / before[place];
    if (factor < low) low = factor;
    if (factor > high) high = factor;
  }
  return [low, high];
}

/** As `weightFrom`, for a vector that is multiplied by `factor` at each step. `step` must lie before `first`. */
function weightOfGrowth({ first, weights }: StepCounts, { weightOf }: Weighting, step: number, factor: number): number {
  const exponent = (first - step) * Math.log(factor);
  let sum = weightOf(step) * (factor === 1 ? first - step : Math.expm1(exponent) / (factor - 1));
  for (let index = 0, power = Math.exp(exponent); index < weights.length && sum < Infinity; index++, power *= factor) {
    sum += weightOf(first + index) * power;
  }
  return sum;
}

/** A weight for the latest vector, if the least and the greatest that it can have give the same results. */
function agreedWeight(sums: Values, latest: Values, [low, high]: number[]): number | undefined {
  const agrees = (value: number, place: number): boolean =>
    value * (high - low) <= TOLERANCE * (sums[place] + value * low);
  return low < Infinity && latest.every(agrees) ? (low + high) / 2 : undefined;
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
  if (mean > MOST_UNIFORMISED_STEPS) throw new TooManySteps();
  const mode = Math.floor(mean);
  const below: number[] = [];
  for (let count = mode, weight = 1; count > 0 && weight > NEGLIGIBLE_WEIGHT; count--)
    below.push((weight *= count / mean));
  const weights = [...below.reverse(), 1];
  for (let count = mode + 1, weight = 1; weight > NEGLIGIBLE_WEIGHT; count++) weights.push((weight *= mean / count));
  const total = weights.reduce((sum, weight) => sum + weight);
  return { first: mode - below.length, weights: weights.map((weight) => weight / total) };
}
