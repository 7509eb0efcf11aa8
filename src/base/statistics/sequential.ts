// Rules that look at the successes after every trial, and say when to stop.
import type { Interval } from "./intervals.js";
import { betaCdf } from "./quantiles.js";

/** Says on which side of a threshold a probability lies, or nothing while it needs more trials. */
export type Test = (successes: number, count: number) => "above" | "below" | undefined;

export type BetaPrior = [number, number];

/**
 * Wald's sequential probability ratio test. Unless the probability is within `margin` of the threshold, it errs with a
 * probability of at most `alpha`. Wald's own bounds, (1 - alpha) / alpha, would promise a little less.
 */
export function probabilityRatioTest(threshold: number, margin: number, alpha: number): Test {
  const forSuccess = Math.log((threshold + margin) / (threshold - margin));
  const forFailure = Math.log((1 - threshold - margin) / (1 - threshold + margin));
  return (successes, count) => sideOf(successes * forSuccess + (count - successes) * forFailure, alpha);
}

/** Stops once the Bayes factor of one side against the other passes 1 / alpha (Jha and others, CMSB 2009). */
export function bayesFactorTest(threshold: number, [a, b]: BetaPrior, alpha: number): Test {
  const logOdds = (successes: number, failures: number): number =>
    Math.log(betaCdf(1 - threshold, b + failures, a + successes) / betaCdf(threshold, a + successes, b + failures));
  const prior = logOdds(0, 0);
  return (successes, count) => sideOf(logOdds(successes, count - successes) - prior, alpha);
}

function sideOf(logRatio: number, alpha: number): ReturnType<Test> {
  if (Math.abs(logRatio) < -Math.log(alpha)) return undefined;
  return logRatio > 0 ? "above" : "below";
}

/** The posterior mean, the interval of a given half-width around it, and that interval's mass (Zuliani and others, 2010). */
export function posteriorInterval(
  successes: number,
  count: number,
  [a, b]: BetaPrior,
  halfWidth: number,
): { mean: number; interval: Interval; mass: number } {
  const mean = (a + successes) / (a + b + count);
  const low = Math.max(0, Math.min(mean - halfWidth, 1 - 2 * halfWidth));
  const high = Math.min(1, low + 2 * halfWidth);
  const below = (end: number): number => betaCdf(end, a + successes, b + count - successes);
  return { mean, interval: [low, high], mass: below(high) - below(low) };
}
