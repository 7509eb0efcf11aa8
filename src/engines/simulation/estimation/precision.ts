// Intervals for tallies, and when they are narrow enough.
import { clopperPearson, type Interval, studentHalfWidth } from "../../../base/statistics/intervals.js";
import type { Moments } from "../../../base/statistics/moments.js";
import type { Tally } from "./tally.js";

const DEFAULT_DELTA = 0.01;
const DEFAULT_RELATIVE_DELTA = 0.05;

/** What was found out about one estimand. */
export interface Estimate {
  method: string;
  /** Absent if there is no value to give. */
  moments?: Moments;
  interval?: Interval;
  details?: Record<string, number | string | boolean>;
  /** Why it is missing, or less precise than was asked. */
  shortfall?: string;
  /** Why there is no single steady state. */
  violation?: string;
}

/** The full width that is wanted. By default it is absolute for a value up to 1, such as a probability. */
export function widthWanted(delta: number | undefined, mean: number): number {
  return delta ?? (Math.abs(mean) <= 1 ? DEFAULT_DELTA : DEFAULT_RELATIVE_DELTA * Math.abs(mean));
}

/** The highest probability that is still plausible for an event which `count` trials never showed. */
export function unseenChance(count: number, alpha: number): number {
  return 1 - (alpha / 2) ** (1 / count);
}

export function methodOf({ binary }: Tally): string {
  return binary ? "Clopper-Pearson intervals" : "Student intervals";
}

/**
 * Results of 0 and 1 get the exact binomial interval. Others get Student's, with two guards against rare events, on
 * which it fails. The side of the longer tail is stretched as if that tail's extreme had occurred a few more times,
 * and a sample of equal values is taken to hide values that differ by 1.
 */
export function intervalOf(tally: Tally, alpha: number): Interval {
  const { count, mean, least, greatest } = tally;
  if (tally.binary) return clopperPearson(Math.round(mean * count), count, alpha);
  const unseen = unseenChance(count, alpha);
  if (least === greatest && count > 1) return [mean - unseen, mean + unseen];
  const half = studentHalfWidth(tally, alpha);
  const stretch = unseen * (greatest - mean - (mean - least));
  return [mean - half + Math.min(0, stretch), mean + half + Math.max(0, stretch)];
}
