// Two-sided confidence intervals. `alpha` is the probability that an interval misses the truth.
import type { Moments } from "./moments.js";
import { betaQuantile, normalQuantile, studentQuantile } from "./quantiles.js";

export type Interval = [low: number, high: number];

/** What all the places at which a sample may be cut off add to its error probability, as a share of that. */
const CUT_OFF_SHARE = 0.1;

/**
 * For a sample that was planned with `alpha`, and cut off at the `place`th of the places where it might have been. How far
 * the time reaches depends on the outcomes, so the intervals at all places and at the planned end must hold together.
 * The planned one uses up `alpha`, and the shares 1 / (k (k + 1)) of the others add up to 1. Gives the error probability
 * with which to make the interval, and the confidence that it then has.
 */
export function cutOff(alpha: number, place: number): { alpha: number; confidence: number } {
  const added = CUT_OFF_SHARE * alpha;
  return { alpha: added / (place * (place + 1)), confidence: Math.max(0, 1 - alpha - added) };
}

/** For a probability. It keeps its promise at every probability, if the count was fixed beforehand. */
export function clopperPearson(successes: number, count: number, alpha: number): Interval {
  const lowest = (hits: number): number => (hits === 0 ? 0 : betaQuantile(alpha / 2, hits, count - hits + 1));
  // By symmetry, since 1 - alpha / 2 would round to 1 for the tiny alpha of a sample that is cut off.
  return [lowest(successes), 1 - lowest(count - successes)];
}

/** Half the width of Hoeffding's interval for the mean of values from 0 to 1, and of the DKW band. */
export function hoeffdingHalfWidth(count: number, alpha: number): number {
  return Math.sqrt(Math.log(2 / alpha) / (2 * count));
}

/** Half the width of Student's interval for a mean. It is only asymptotically right, unless the values are normal. */
export function studentHalfWidth({ count, squares }: Moments, alpha: number): number {
  return count < 2 ? Infinity : -studentQuantile(alpha / 2, count - 1) * Math.sqrt(squares / (count - 1) / count);
}

/** Half the width of the normal (Wald) interval for a mean. It is only asymptotically right. */
export function normalHalfWidth({ count, squares }: Moments, alpha: number): number {
  return count < 2 ? Infinity : normalQuantile(1 - alpha / 2, 0, 1) * Math.sqrt(squares / (count - 1) / count);
}

/**
 * For the mean of values from 0 to `highest`, by the inequality of Dvoretzky, Kiefer, Wolfowitz and Massart: the largest
 * values might have been 0, or the smallest `highest`. `histogram` counts the values in bins of equal width. Each is taken
 * at the far edge of its bin, so the interval errs on the wide side, and it is never wider than Hoeffding's.
 */
export function dkwInterval(
  { count, mean }: Moments,
  histogram: ArrayLike<number>,
  highest: number,
  alpha: number,
): Interval {
  const bins = histogram.length;
  const shift = (countAt: (distance: number) => number): number => {
    let share = Math.min(1, hoeffdingHalfWidth(count, alpha));
    let moved = 0;
    for (let distance = bins; distance > 0 && share > 0; distance--) {
      const part = Math.min(share, countAt(distance) / count);
      moved += (part * distance * highest) / bins;
      share -= part;
    }
    return moved;
  };
  const down = shift((distance) => histogram[distance - 1]);
  const up = shift((distance) => histogram[bins - distance]);
  return [Math.max(0, mean - down), Math.min(highest, mean + up)];
}

/**
 * Half the width of the empirical Bernstein interval for the mean of values from 0 to `highest` (Maurer and Pontil, 2009,
 * theorem 4, for each end). The range counts with 1 / count, and only the variance with its root.
 */
export function bernsteinHalfWidth({ count, squares }: Moments, highest: number, alpha: number): number {
  const log = Math.log(4 / alpha);
  return count < 2
    ? Infinity
    : Math.sqrt((2 * log * squares) / (count - 1) / count) + (7 * highest * log) / (3 * (count - 1));
}

/** How many stakes `meanExceeds` tries: a half, a quarter and so on. They share its error probability. */
const STAKES = 24;

/**
 * Whether the mean of values from 0 up, with no upper bound, is shown to be above `level`. If it is not above, this errs
 * with a probability of at most `alpha`, for every distribution: betting a fixed stake on each value against the level
 * is then no better than fair, and the moments bound the winnings from below (Fan, Grama and Liu, 2015).
 */
export function meanExceeds({ count, mean, squares }: Moments, level: number, alpha: number): boolean {
  if (level === 0) return mean > 0;
  const excess = mean / level - 1;
  const spread = squares / level ** 2 + count * excess ** 2;
  return Array.from({ length: STAKES }, (_, index) => 2 ** -(index + 1)).some(
    (stake) => stake * count * excess + (stake + Math.log1p(-stake)) * spread >= Math.log(STAKES / alpha),
  );
}
