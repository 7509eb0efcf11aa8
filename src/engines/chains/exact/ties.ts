// Tells a value that equals a threshold from one that only rounds to it. If a chain's numbers are simple fractions, its
// values are fractions too, and two fractions with small enough denominators cannot be that close without being equal.
import type { Rows } from "./matrix.js";

/** A double that lies this close to a fraction, relative to its size, stands for that fraction. */
const ROUNDED_FRACTION = 1e-15;
const LARGEST_DENOMINATOR_OF_A_NUMBER = 1e9;
/** What rounding can do to a value whose denominator is small, and whose computation is therefore short. */
const SHORT_ROUNDING = 1e-14;
/** Larger denominators prove nothing, so they are not worked out. */
const HOPELESS = 2 ** 53;

/** A bound on the common denominator of the values that have been computed for a query. It may be Infinity. */
export class Denominator {
  bound = 1;

  /** Accounts for numbers by which the values are weighted. */
  include(numbers: Iterable<number>): void {
    this.bound *= commonDenominator(numbers);
  }

  /** Accounts for multiplications by the rows of some states. */
  includeSteps(rows: Rows, states: Uint32Array, steps: number): void {
    let common = 1;
    for (let index = 0; index < states.length && common ** steps < HOPELESS; index++)
      common = rowDenominator(rows, states[index], common);
    this.bound *= common ** steps;
  }

  /**
   * Accounts for solving the equations of some states. Scaled to whole numbers, their determinant is at most the product
   * of its diagonal. A long-run average also divides by a sum of such determinants, each weighted by a state's stay.
   */
  includeEquations(rows: Rows, unknown: Uint8Array, longRun: boolean): void {
    for (let state = 0; state < unknown.length && this.bound < HOPELESS; state++) {
      if (!unknown[state]) continue;
      this.bound *= rowDenominator(rows, state, 1);
      if (longRun) this.bound *= 2 * rows.rates[state] * denominatorOf(rows.rates[state]) ** 2;
    }
  }

  provesEqual(value: number, threshold: number): boolean {
    const rounding = SHORT_ROUNDING * threshold;
    const own = denominatorOf(threshold);
    if (Math.round(threshold * own) / own !== threshold) return false;
    return Math.abs(value - threshold) <= rounding && this.bound * own < Math.min(HOPELESS, 1 / (2 * rounding));
  }
}

function rowDenominator({ rowStarts, probabilities }: Rows, state: number, multipleOf: number): number {
  let common = multipleOf;
  for (let edge = rowStarts[state]; edge < rowStarts[state + 1]; edge++) common = widened(common, probabilities[edge]);
  return common;
}

function commonDenominator(numbers: Iterable<number>): number {
  let common = 1;
  for (const number of numbers) if ((common = widened(common, number)) === Infinity) break;
  return common;
}

// The least multiple of `common` that is also a denominator of `number`.
function widened(common: number, number: number): number {
  const own = denominatorOf(number);
  if (common * own >= HOPELESS) return Infinity;
  let [divisor, rest] = [common, own];
  while (rest > 0) [divisor, rest] = [rest, divisor % rest];
  return (common / divisor) * own;
}

// Follows the continued fraction until a convergent rounds to the number.
function denominatorOf(number: number): number {
  let rest = number;
  for (let earlier = 0, denominator = 1; denominator <= LARGEST_DENOMINATOR_OF_A_NUMBER;) {
    const scaled = number * denominator;
    if (Math.abs(scaled - Math.round(scaled)) <= ROUNDED_FRACTION * scaled) return denominator;
    rest = 1 / (rest % 1);
    [earlier, denominator] = [denominator, Math.floor(rest) * denominator + earlier];
  }
  return Infinity;
}
