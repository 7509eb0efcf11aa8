export interface SimulationOptions {
  /** The full width wanted of each confidence interval: one for all, or one for each `E[...]` in order. */
  delta?: number | number[];
  /** The most runs to make, even if an interval is still wider than `delta`. */
  maxSamples?: number;
  /** A query that is still open after this many steps of one run is unknown. */
  maxSteps?: number;
  /** The length of a replay, and of the runs when there is no query. */
  steps?: number;
}

export const DEFAULT_MAX_STEPS = 10_000_000;
export const DEFAULT_STEPS = 1000;
export const DEFAULT_STEP_TIMEOUT_SECONDS = 10;
