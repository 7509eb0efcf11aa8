// The methods whose number of paths is fixed before the first is sampled.
import { InputError } from "../../../base/errors.js";
import {
  bernsteinHalfWidth,
  clopperPearson,
  dkwInterval,
  hoeffdingHalfWidth,
  type Interval,
  normalHalfWidth,
  studentHalfWidth,
} from "../../../base/statistics/intervals.js";
import type { Moments } from "../../../base/statistics/moments.js";
import { type ChainOptions, DEFAULT_CONFIDENCE, DEFAULT_WIDTH } from "../options.js";
import type { Tally } from "./tally.js";

/** What is known of a quantity's outcomes. */
export interface Outcomes {
  isProbability: boolean;
  /** They range from 0 to this, which may be Infinity. */
  highest: number;
}

export interface FixedMethod {
  title: string;
  /** Whether the confidence is reached only in the limit of many paths. */
  isAsymptotic: boolean;
  /** The most that either end of an interval can lie from its middle. The asymptotic methods need a variance for that. */
  halfWidth(paths: number, alpha: number, variance: number): number;
  interval(moments: Moments, alpha: number, histogram: Float64Array): Interval;
}

const MOST_PATHS = 2 ** 50;
const LEAST_ALPHA = 1e-15;
/** Of the error probability of a bounded reward. DKW has the rest. */
const BERNSTEIN_SHARE = 0.2;

function symmetric(
  title: string,
  isAsymptotic: boolean,
  halfWidth: (moments: Moments, alpha: number) => number,
): FixedMethod {
  return {
    title,
    isAsymptotic,
    halfWidth: (count, alpha, variance) => halfWidth({ count, mean: 0, squares: variance * (count - 1) }, alpha),
    interval: (moments, alpha) => [moments.mean - halfWidth(moments, alpha), moments.mean + halfWidth(moments, alpha)],
  };
}

const CLOPPER_PEARSON: FixedMethod = {
  title: "Clopper-Pearson",
  isAsymptotic: false,
  halfWidth: (paths, alpha) => 0.5 - clopperPearson(paths / 2, paths, alpha)[0],
  interval: ({ count, mean }, alpha) => clopperPearson(Math.round(mean * count), count, alpha),
};

// A bound on a reward is often far above what paths earn, and then Bernstein's interval is much the narrower.
function boundedRewardMethod(highest: number): FixedMethod {
  return {
    title: "DKW and empirical Bernstein",
    isAsymptotic: false,
    halfWidth: (paths, alpha) => highest * hoeffdingHalfWidth(paths, alpha * (1 - BERNSTEIN_SHARE)),
    interval(moments, alpha, histogram) {
      const [low, high] = dkwInterval(moments, histogram, highest, alpha * (1 - BERNSTEIN_SHARE));
      const half = bernsteinHalfWidth(moments, highest, alpha * BERNSTEIN_SHARE);
      return [Math.max(low, moments.mean - half), Math.min(high, moments.mean + half)];
    },
  };
}

export function fixedMethod(name: ChainOptions["method"], { isProbability, highest }: Outcomes): FixedMethod {
  if (!name && !isProbability && highest < Infinity) return boundedRewardMethod(highest);
  const chosen = name ?? (isProbability ? "clopper-pearson" : "student");
  if (chosen === "normal") return symmetric("normal interval", true, normalHalfWidth);
  if (chosen === "student") return symmetric("Student's interval", true, studentHalfWidth);
  if (chosen === "clopper-pearson" && isProbability) return CLOPPER_PEARSON;
  if (chosen !== "dkw" && chosen !== "hoeffding" && chosen !== "apmc") {
    throw new InputError(`--method ${chosen} is for probabilities, and this is a reward`);
  }
  if (highest === Infinity)
    throw new InputError(`--method ${chosen} needs a bound on the reward of a path, and none is known`);
  const hoeffding = symmetric(
    "Chernoff-Hoeffding",
    false,
    ({ count }, alpha) => highest * hoeffdingHalfWidth(count, alpha),
  );
  if (chosen !== "dkw") return hoeffding;
  // For outcomes of 0 and 1 the two agree.
  if (isProbability) return { ...hoeffding, title: "DKW" };
  return {
    ...hoeffding,
    title: "DKW",
    interval: (moments, alpha, histogram) => dkwInterval(moments, histogram, highest, alpha),
  };
}

/** Derives the number of paths or the error probability, whichever the options leave open. */
export function designOf(
  method: FixedMethod,
  options: ChainOptions,
  variance: number,
): { paths: number; alpha: number } {
  const { samples, width, confidence = DEFAULT_CONFIDENCE } = options;
  if (samples !== undefined && width !== undefined) {
    const exponent = leastWhere(
      Math.log(LEAST_ALPHA),
      0,
      1e-9,
      (power) => method.halfWidth(samples, Math.exp(power), variance) <= width,
    );
    if (exponent === 0) throw new InputError(`${samples} paths give no confidence at all in a width of ${width}`);
    return { paths: samples, alpha: Math.exp(exponent) };
  }
  const alpha = 1 - confidence;
  if (samples !== undefined) return { paths: samples, alpha };
  const wanted = width ?? DEFAULT_WIDTH;
  const suffices = (paths: number): boolean => method.halfWidth(paths, alpha, variance) <= wanted;
  let enough = 2;
  while (!suffices(enough))
    if ((enough *= 2) > MOST_PATHS) throw new InputError(`a width of ${wanted} would need too many paths`);
  return { paths: leastWhere(enough / 2, enough, 1, suffices), alpha };
}

// The least value above `low` at which a condition holds, if it holds at `high` and from that value on.
function leastWhere(low: number, high: number, precision: number, holds: (value: number) => boolean): number {
  while (high - low > precision) {
    const middle = (low + high) / 2;
    if (holds(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** The interval with the undecided paths counted as the least outcome for one end, and as the greatest for the other. */
export function intervalOf(
  method: FixedMethod,
  tally: Tally,
  alpha: number,
  histogram: Float64Array,
  { highest }: Outcomes,
): Interval {
  const { sum, undecided, moments } = tally;
  const { count } = moments;
  const [low, high] = method.interval({ ...moments, mean: sum / count }, alpha, histogram);
  if (undecided === 0 || highest === Infinity)
    return [Math.max(0, low), undecided > 0 ? Infinity : Math.min(highest, high)];
  const mean = (sum + undecided) / count;
  return [
    Math.max(0, low),
    Math.min(1, method.interval({ count, mean, squares: count * mean * (1 - mean) }, alpha, histogram)[1]),
  ];
}
