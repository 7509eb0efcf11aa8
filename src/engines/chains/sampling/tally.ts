import { mergeMoments, type Moments, NO_MOMENTS } from "../../../base/statistics/moments.js";

/** The outcomes of one quantity on some paths. Those that are undecided or infinite count as 0 in `sum` and `moments`. */
export interface Tally {
  sum: number;
  moments: Moments;
  undecided: number;
  infinite: number;
  /** The numbers of the first paths with the outcomes 0 and 1. */
  firsts: [number | undefined, number | undefined];
}

export const NO_TALLY: Tally = {
  sum: 0,
  moments: NO_MOMENTS,
  undecided: 0,
  infinite: 0,
  firsts: [undefined, undefined],
};

/** Rounding makes the order matter, so tallies are always joined block by block, from the first on. */
export function joinTallies(earlier: Tally, later: Tally): Tally {
  return {
    sum: earlier.sum + later.sum,
    moments: mergeMoments(earlier.moments, later.moments),
    undecided: earlier.undecided + later.undecided,
    infinite: earlier.infinite + later.infinite,
    firsts: [earlier.firsts[0] ?? later.firsts[0], earlier.firsts[1] ?? later.firsts[1]],
  };
}
