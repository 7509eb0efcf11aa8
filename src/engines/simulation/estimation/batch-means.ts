// Warm-up detection and batch means on one long run (Vandin, Giachini, Lamperti and Chiaromonte, JEDC 2022). The run is
// cut into equal stretches of time, which double until their means look like independent normal draws.
import { InputError, LimitReached } from "../../../base/errors.js";
import { studentHalfWidth } from "../../../base/statistics/intervals.js";
import type { Moments } from "../../../base/statistics/moments.js";
import type { Context } from "../../../runtime/platform.js";
import type { Recorder } from "../runs/drive.js";
import { type Experiment, type Runner, withRunner } from "../runs/runner.js";
import { looksNormal } from "./normality.js";
import { type Estimate, unseenChance, widthWanted } from "./precision.js";
import { tallyOf } from "./tally.js";

const BATCHES = 128;
const FIRST_BATCH_STEPS = 16;
const BATCHES_DROPPED = 4;
/** Independent means pass this 99 times in 100. */
const HIGHEST_CORRELATION = 2.326 / Math.sqrt(BATCHES - BATCHES_DROPPED);
/** A spread below this share of the mean is rounding. */
const ROUNDING = 1e-9;
/** A value that has not moved passes every test, but may just be slow. It is watched for so many of the first batches. */
const BATCHES_OF_STILLNESS = 2 ** 14;

/** The pilot run, which finds the scale of time, and the long one. */
export const RUNS_USED = 2;

/** One run cannot be shared out, so this is never sent to the Executor. */
export interface LongRun extends Experiment {
  first: number;
  alpha: number;
  /** For each entry, its wanted width, and whether only its warm-up is needed. */
  aims: { delta?: number; warmUpOnly: boolean }[];
}

export interface LongRunResult {
  /** For each entry, the time by which the warm-up was over, and its batch means. */
  entries: { warmUp?: number; estimate: Estimate }[];
  steps: number;
}

export function runLong(job: LongRun, context: Context, recorder?: Recorder): Promise<LongRunResult> {
  return withRunner(job, context, recorder, async (runner) => {
    const entries: LongRunResult["entries"] = job.aims.map(() => ({ estimate: { method: "batch means" } }));
    let open = [...job.aims.keys()];
    const stillSince = new Map<number, number>();
    try {
      for await (const { means, length, batches } of doublings(runner, job)) {
        open = open.filter((index) => {
          const kept = means[index].slice(BATCHES_DROPPED);
          const still = isConstant(tallyOf(kept));
          if (!still) stillSince.delete(index);
          else if (!stillSince.has(index)) stillSince.set(index, length);
          if (still && batches < BATCHES_OF_STILLNESS) return true;
          const estimate = estimateFrom(kept, batches, job.aims[index].delta, job.alpha);
          if (!estimate) return true;
          const warmUp = entries[index].warmUp ?? stillSince.get(index) ?? length;
          entries[index] = { warmUp, estimate: { ...estimate, details: { "warm-up": warmUp, length } } };
          const [low, high] = estimate.interval!;
          return !job.aims[index].warmUpOnly && high - low > widthWanted(job.aims[index].delta, (low + high) / 2);
        });
        if (open.length === 0) break;
      }
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      for (const { warmUp, estimate } of open.map((index) => entries[index])) {
        const state = warmUp ? "the interval is wider than asked" : "no end of the warm-up was found";
        estimate.shortfall = `${state}: ${error.message}`;
      }
      return { entries, steps: runner.steps };
    }
    await runner.finishRun();
    return { entries, steps: runner.steps };
  });
}

/** The batch means of each entry, as the run doubles. `batches` counts those of the first size that it holds. */
async function* doublings(
  runner: Runner,
  { first, entries }: LongRun,
): AsyncIterable<{ means: number[][]; length: number; batches: number }> {
  runner.startLongRun(first);
  const firstLength = await runner.timeAtStep(BATCHES * FIRST_BATCH_STEPS);
  if (firstLength === 0) throw new InputError("the simulator's time stands still, so there is no steady state");
  runner.startLongRun(first + 1);
  // The integrals at the ends of the batches, after the zeros at the start.
  let areas = [entries.map(() => 0)];
  for (let length = firstLength; ; length *= 2) {
    const duration = length / BATCHES;
    while (areas.length <= BATCHES) areas.push(await runner.areasAt(areas.length * duration));
    const means = entries.map((_, entry) =>
      areas.slice(1).map((area, batch) => (area[entry] - areas[batch][entry]) / duration),
    );
    yield { means, length, batches: (BATCHES * length) / firstLength };
    areas = areas.filter((_, batch) => batch % 2 === 0);
  }
}

function isConstant({ count, mean, squares }: Moments): boolean {
  return Math.sqrt(squares / count) <= ROUNDING * Math.abs(mean);
}

/** Gives nothing while the means are correlated or not normal. */
function estimateFrom(
  means: number[],
  batches: number,
  delta: number | undefined,
  alpha: number,
): Estimate | undefined {
  const { count, mean, squares } = tallyOf(means);
  const products = means.slice(1).reduce((sum, value, index) => sum + (value - mean) * (means[index] - mean), 0);
  const correlation = isConstant({ count, mean, squares }) ? 0 : Math.max(0, products / squares);
  if (correlation > HIGHEST_CORRELATION || !looksNormal(means, 0.01, widthWanted(delta, mean))) return undefined;
  const moments = { count, mean, squares: (squares * (1 + correlation)) / (1 - correlation) };
  // A run that has not yet met a rare event must not claim to know its frequency.
  const half = Math.max(studentHalfWidth(moments, alpha), unseenChance(batches, alpha));
  return { method: "batch means", moments, interval: [mean - half, mean + half] };
}
