export type ReductionMode = "none" | "yawl" | "reset" | "both";

export interface NetOptions {
  /** Which reduction rules may shrink a net first. By default, all that preserve the question. */
  reduce?: ReductionMode;
}
