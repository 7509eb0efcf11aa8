// Samples a fixed number of paths, on as many threads as pay off.
import type { Budget } from "../../../base/budget.js";
import { LimitReached } from "../../../base/errors.js";
import type { Job } from "../../../runtime/executor.js";
import type { Context } from "../../../runtime/platform.js";
import type { SamplingPlan } from "./plan.js";
import { BLOCK, Sampler } from "./sampler.js";
import { smallStateSpace } from "./tables.js";
import { joinTallies, NO_TALLY, type Tally } from "./tally.js";

/** The calling thread samples this long, to learn how long the rest will take. */
const TRIAL_SECONDS = 0.03;
/** Less work than this is done before workers would have started. */
const LEAST_SECONDS_FOR_WORKERS = 0.5;
const SECONDS_FOR_A_JOB = 0.1;
/** The first block is drawn in parts that double from this size, so that even very long paths yield something in time. */
const FIRST_PART = 64;

/** The paths from `first`, which starts a block, up to `end`. */
export interface SamplingJob {
  /** The same for all jobs of one plan, so that a worker prepares it only once. */
  run: string;
  plan: SamplingPlan;
  isTabled: boolean;
  first: number;
  end: number;
}

interface Share {
  /** For each block, a tally for each quantity. */
  blocks: Tally[][];
  /** Absent while the calling thread's sampler still holds them. */
  histograms?: Float64Array;
}

export async function startSampler(plan: SamplingPlan, context: Context, mayTable = true): Promise<Sampler> {
  const module = await context.platform.loadKernel("chain-sampler");
  return new Sampler(plan, mayTable ? await smallStateSpace(plan, context) : undefined, module, context.budget);
}

export interface Sample {
  /** For each quantity. */
  tallies: Tally[];
  /** Those of all quantities, end to end. */
  histograms: Float64Array;
  /** The blocks, or parts of one, that it consists of. Their sizes are fixed beforehand. */
  parts: number;
  /** What ended it early. */
  limit?: LimitReached;
}

/** Samples the first `paths` paths, or as many of them as there is time for. */
export async function samplePaths(sampler: Sampler, paths: number, context: Context): Promise<Sample> {
  const sample: Sample = {
    tallies: sampler.plan.quantities.map(() => NO_TALLY),
    histograms: sampler.takeHistograms().fill(0),
    parts: 0,
  };
  try {
    for await (const { blocks, histograms } of sharesOf(sampler, paths, context)) {
      for (const block of blocks)
        sample.tallies = sample.tallies.map((tally, index) => joinTallies(tally, block[index]));
      histograms?.forEach((count, bin) => (sample.histograms[bin] += count));
      sample.parts += blocks.length;
    }
  } catch (error) {
    if (!(error instanceof LimitReached) || sample.parts === 0) throw error;
    sample.limit = error;
  }
  sampler.takeHistograms().forEach((count, bin) => (sample.histograms[bin] += count));
  return sample;
}

async function* sharesOf(sampler: Sampler, paths: number, context: Context): AsyncIterable<Share> {
  const { budget, executor } = context;
  const progress = { activity: "sampling", total: paths, unit: "paths" };
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  let done = 0;
  const needsWorkers = (): boolean =>
    executor.width > 1 &&
    done >= BLOCK &&
    seconds() > TRIAL_SECONDS &&
    (seconds() / done) * (paths - done) > LEAST_SECONDS_FOR_WORKERS;
  while (done < paths && !needsWorkers()) {
    const size = Math.min(Math.max(FIRST_PART, done), BLOCK, paths - done);
    await sampler.sample(done, size, budget, { ...progress, done });
    done += size;
    yield { blocks: [sampler.tallies()] };
  }
  if (done === paths) return;

  const pathsInJob = BLOCK * Math.ceil((done * SECONDS_FOR_A_JOB) / seconds() / BLOCK);
  for await (const share of executor.run<Share>(jobsFor(sampler, done, paths, pathsInJob), context)) {
    yield share;
    await budget.pause({ ...progress, done: (done = Math.min(paths, done + pathsInJob)) });
  }
}

function* jobsFor(
  { plan, space }: Sampler,
  start: number,
  paths: number,
  pathsInJob: number,
): Iterable<Job<SamplingJob>> {
  const run = `${Date.now()} ${Math.random()}`;
  for (let first = start; first < paths; first += pathsInJob) {
    yield {
      kind: "sample-chain",
      input: { run, plan, isTabled: space !== undefined, first, end: Math.min(paths, first + pathsInJob) },
    };
  }
}

/** The sampler of this thread's latest job, while no job uses it. */
let kept: { run: string; sampler: Sampler } | undefined;

export async function runSamplingJob(
  { run, plan, isTabled, first, end }: SamplingJob,
  context: Context,
): Promise<Share> {
  const earlier = kept;
  kept = undefined;
  if (earlier?.run !== run) earlier?.sampler.close();
  const sampler = earlier?.run === run ? earlier.sampler : await startSampler(plan, context, isTabled);
  const share = await sampleShare(sampler, first, end, context.budget);
  kept = { run, sampler };
  return share;
}

async function sampleShare(sampler: Sampler, start: number, end: number, budget: Budget): Promise<Share> {
  const blocks: Tally[][] = [];
  for (let first = start; first < end; first += BLOCK) {
    await sampler.sample(first, Math.min(BLOCK, end - first), budget);
    blocks.push(sampler.tallies());
  }
  return { blocks, histograms: sampler.takeHistograms() };
}
