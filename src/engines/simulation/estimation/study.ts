import type { Context } from "../../../runtime/platform.js";
import type { Estimand, QueryProgram } from "../query.js";
import type { Recorder } from "../runs/drive.js";
import type { Experiment } from "../runs/runner.js";
import type { Simulation } from "../simulator.js";

/** One simulation with everything that is asked of it. */
export interface Study {
  simulation: Simulation;
  program: QueryProgram;
  seed: number;
  stream: number;
  /** The probability that an interval misses the truth. */
  alpha: number;
  /** The full width asked for, if one was. */
  deltaOf(estimand: Estimand): number | undefined;
  /** Exactly this many runs, or at most. */
  samples?: number;
  maxSamples: number;
  stepLimit: number;
  /** With a recorder all runs are made on this thread, in order. */
  recorder?: Recorder;
  context: Context;
  /** What has been used so far. `runs` is also the number of the next run, so that no two share a seed. */
  spent: { runs: number; steps: number };
}

export function experimentOf({ simulation, program, seed, stream }: Study, estimands: Estimand[]): Experiment {
  return { simulation, program, seed, stream, entries: estimands.map(({ entry }) => entry) };
}
