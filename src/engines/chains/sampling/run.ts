// Samples a fixed number of paths, on as many threads as pay off.
import type { Budget } from "../../../base/budget.js";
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
  histograms: Float64Array;
}

export async function startSampler(plan: SamplingPlan, context: Context, mayTable = true): Promise<Sampler> {
  const module = await context.platform.loadKernel("chain-sampler");
  return new Sampler(plan, mayTable ? await smallStateSpace(plan, context) : undefined, module, context.budget);
}

/** The tally of each quantity over the first `paths` paths, and their histograms end to end. */
export async function samplePaths(
  sampler: Sampler,
  paths: number,
  context: Context,
): Promise<{ tallies: Tally[]; histograms: Float64Array }> {
  const { budget, executor } = context;
  let tallies = sampler.plan.quantities.map(() => NO_TALLY);
  const add = (block: Tally[]): void =>
    void (tallies = tallies.map((tally, index) => joinTallies(tally, block[index])));
  const done = (): number => tallies[0].moments.count;
  const progress = { activity: "sampling", total: paths, unit: "paths" };

  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  const needsWorkers = (): boolean =>
    executor.width > 1 &&
    seconds() > TRIAL_SECONDS &&
    (seconds() / done()) * (paths - done()) > LEAST_SECONDS_FOR_WORKERS;
  sampler.takeHistograms();
  do {
    await sampler.sample(done(), Math.min(BLOCK, paths - done()), budget, { ...progress, done: done() });
    add(sampler.tallies());
  } while (done() < paths && !needsWorkers());
  const histograms = sampler.takeHistograms();
  if (done() === paths) return { tallies, histograms };

  const pathsInJob = BLOCK * Math.ceil((done() * SECONDS_FOR_A_JOB) / seconds() / BLOCK);
  for await (const share of executor.run<Share>(jobsFor(sampler, done(), paths, pathsInJob), context)) {
    share.blocks.forEach(add);
    share.histograms.forEach((count, bin) => (histograms[bin] += count));
    await budget.pause({ ...progress, done: done() });
  }
  return { tallies, histograms };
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
