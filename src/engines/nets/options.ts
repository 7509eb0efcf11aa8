export const REDUCTION_MODES = ["none", "yawl", "reset", "both"] as const;
export type ReductionMode = (typeof REDUCTION_MODES)[number];

export interface NetOptions {
  /** Which reduction rules may shrink a net first. By default, all that preserve the question. */
  reduce?: ReductionMode;
}
