import { mergeMoments, type Moments, NO_MOMENTS } from "../../../base/statistics/moments.js";

/** What is known of one estimand from some runs. */
export interface Tally extends Moments {
  least: number;
  greatest: number;
  /** Every result was 0 or 1. */
  binary: boolean;
  /** The first run that gave no result. */
  failure?: { kind: Failure; seed: number };
  /** The first results, where their distribution is to be tested. */
  firstResults?: number[];
}

/** In the order of their codes in assembly/simulate/transient.ts, from 1. */
const FAILURES = ["too-long", "never-steps", "not-finite"] as const;
type Failure = (typeof FAILURES)[number];

export const TALLY_CELLS = 8;
const RESULTS_KEPT = 200;
export const EMPTY_TALLY: Tally = { ...NO_MOMENTS, least: Infinity, greatest: -Infinity, binary: true };

/** Reads the kernel's cells. */
export function tallyFrom(cells: Float64Array): Tally {
  const [count, mean, squares, least, greatest, general, failure, seed] = cells;
  const tally = count > 0 ? { count, mean, squares, least, greatest, binary: !general } : EMPTY_TALLY;
  return failure ? { ...tally, failure: { kind: FAILURES[failure - 1], seed } } : tally;
}

export function tallyOf(results: number[]): Tally {
  const single = (mean: number): Tally => {
    return { count: 1, mean, squares: 0, least: mean, greatest: mean, binary: mean * mean === mean };
  };
  return { ...results.map(single).reduce(mergeTallies, EMPTY_TALLY), firstResults: results.slice(0, RESULTS_KEPT) };
}

export function mergeTallies(left: Tally, right: Tally): Tally {
  const { count, mean, squares } = mergeMoments(left, right);
  return {
    count,
    mean,
    squares,
    least: Math.min(left.least, right.least),
    greatest: Math.max(left.greatest, right.greatest),
    binary: left.binary && right.binary,
    failure: left.failure ?? right.failure,
    firstResults: right.firstResults && [...(left.firstResults ?? []), ...right.firstResults].slice(0, RESULTS_KEPT),
  };
}
