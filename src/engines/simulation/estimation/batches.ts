// The work of one job. Its input is plain data, and its output depends on nothing else.
import type { Context } from "../../../runtime/platform.js";
import type { Recorder } from "../runs/drive.js";
import { type Experiment, withRunner } from "../runs/runner.js";
import { type Tally, tallyOf } from "./tally.js";

export interface Batch extends Experiment {
  /** The numbers of its runs. */
  first: number;
  count: number;
  /** A run gives its mean over this stretch of time or, without one, the result of the query within `stepLimit`. */
  window?: [from: number, to: number];
  stepLimit: number;
}

export interface BatchResult {
  tallies: Tally[];
  steps: number;
}

export function runBatch(batch: Batch, context: Context, recorder?: Recorder): Promise<BatchResult> {
  const { first, count, window, stepLimit, entries } = batch;
  return withRunner(batch, context, recorder, async (runner) => {
    if (!window) return { tallies: await runner.sample(first, count, stepLimit), steps: runner.steps };
    const means = entries.map((): number[] => []);
    for (let run = first; run < first + count; run++) {
      runner.startLongRun(run);
      const before = await runner.areasAt(window[0]);
      const after = await runner.areasAt(window[1]);
      await runner.finishRun();
      means.forEach((list, index) => list.push((after[index] - before[index]) / (window[1] - window[0])));
    }
    return { tallies: means.map(tallyOf), steps: runner.steps };
  });
}
