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
  /** Every result was 0 or 1. */
  binary?: boolean;
  interval?: Interval;
  details?: Record<string, number | string | boolean>;
  /** Why it is missing, or less precise than was asked. */
  shortfall?: string;
  /** Why there is no single steady state. */
  violation?: string;
}

/** The full width that is wanted. By default it is absolute for results of 0 and 1, and for a mean near 0. */
export function widthWanted(delta: number | undefined, mean: number, binary = false): number {
  return delta ?? Math.max(DEFAULT_DELTA, binary ? 0 : DEFAULT_RELATIVE_DELTA * Math.abs(mean));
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
