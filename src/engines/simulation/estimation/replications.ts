// Independent runs until each interval is narrow enough (MultiVeStA's autoIR). Runs come in rounds, and a round in
// batches. The sizes of both follow from earlier results alone, so the digits are the same on any number of threads.
import { LimitReached } from "../../../base/errors.js";
import { grouped } from "../../../base/wording.js";
import type { Estimand } from "../query.js";
import { MOST_CALLS_IN_A_STEP } from "../runs/compile-queries.js";
import { type Batch, runBatch } from "./batches.js";
import { type Estimate, intervalOf, methodOf, widthWanted } from "./precision.js";
import { experimentOf, outputsOf, type Study } from "./study.js";
import { EMPTY_TALLY, mergeTallies, type Tally } from "./tally.js";

const FIRST_ROUND = 100;
/** Means over a window are close to normal, and each takes a long run. */
const FIRST_ROUND_OF_WINDOWS = 40;
/** The count of runs grows by a factor within these. Few looks keep the stopping rule from spoiling the coverage. */
const [LEAST_GROWTH, MOST_GROWTH] = [1.1, 8];
const MARGIN = 1.03;
/** The runs of a first batch, and the steps that make a later one worth sending away. */
const BATCH_SIZES = {
  chain: { runs: FIRST_ROUND, steps: 5_000_000 },
  scel: { runs: 20, steps: 200_000 },
  own: { runs: 5, steps: 20_000 },
};
const LEAST_BATCHES_FOR_THREADS = 4;

export interface Replication {
  window?: Batch["window"];
  /** Gives a reason why there is no point in going on with an estimand. */
  objection?(estimand: Estimand, tally: Tally): string | undefined;
}

export async function replicate(study: Study, estimands: Estimand[], how: Replication = {}): Promise<Estimate[]> {
  const tallies = estimands.map(() => EMPTY_TALLY);
  const violations = new Map<number, string | undefined>();
  let open = [...estimands.keys()];
  let limit: string | undefined;
  const total = study.samples ?? study.maxSamples;
  const pace = { runs: 0, steps: 0 };
  try {
    for (let done = 0, goal = Math.min(how.window ? FIRST_ROUND_OF_WINDOWS : FIRST_ROUND, total); open.length > 0 && done < total;) {
      const batches = batchesOf(
        study,
        open.map((index) => estimands[index]),
        goal - done,
        pace,
        how,
      );
      [done, pace.runs, pace.steps] = [goal, goal - done, 0];
      for await (const result of outputsOf(study, "simulate-runs", batches.all, runBatch, batches.many)) {
        open.forEach((index, place) => (tallies[index] = mergeTallies(tallies[index], result.tallies[place])));
        pace.steps += result.steps;
        study.spent.steps += result.steps;
        if (open.every((index) => tallies[index].failure)) break;
        await study.context.budget.pause({ activity: "simulating", done: tallies[open[0]].count, unit: "runs" });
      }
      for (const index of open) violations.set(index, how.objection?.(estimands[index], tallies[index]));
      const needs = open.map((index) =>
        violations.get(index) ? 0 : runsNeeded(study, estimands[index], tallies[index]),
      );
      open = open.filter((_, place) => needs[place] > done);
      goal = Math.min(
        total,
        needs.reduce((most, need) => Math.max(most, need), 0),
      );
    }
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    limit = error.message;
  }
  const unfinished = new Set(limit ? open : []);
  return tallies.map((tally, index) => ({
    ...estimateOf(study, tally, unfinished.has(index) ? limit : undefined),
    violation: violations.get(index),
  }));
}

/** How many runs to have made before the next look. If that is not more than there are, the estimate is closed. */
function runsNeeded({ samples, alpha, deltaOf }: Study, estimand: Estimand, tally: Tally): number {
  if (tally.failure) return 0;
  if (samples !== undefined) return samples;
  const [low, high] = intervalOf(tally, alpha);
  const excess = (high - low) / widthWanted(deltaOf(estimand), tally.mean);
  // Where the runs all agree, the width falls with their count, and otherwise with its root.
  const growth = MARGIN * (tally.least === tally.greatest ? excess : excess ** 2);
  return excess <= 1 ? 0 : Math.ceil(tally.count * Math.min(MOST_GROWTH, Math.max(LEAST_GROWTH, growth)));
}

function batchesOf(
  study: Study,
  estimands: Estimand[],
  runs: number,
  pace: { runs: number; steps: number },
  { window }: Replication,
): { all: Iterable<Batch>; many: boolean } {
  const sizes = BATCH_SIZES[study.simulation.kind];
  const size = pace.runs === 0 ? sizes.runs : Math.ceil(sizes.steps / (pace.steps / pace.runs + estimands.length));
  const common = { ...experimentOf(study, estimands), window, stepLimit: study.stepLimit };
  const start = study.spent.runs;
  const end = (study.spent.runs += runs);
  function* all(): Iterable<Batch> {
    for (let first = start; first < end; first += size) yield { ...common, first, count: Math.min(size, end - first) };
  }
  const timed = pace.runs > 0 || study.simulation.kind === "own";
  return { all: all(), many: timed && runs >= LEAST_BATCHES_FOR_THREADS * size };
}

function estimateOf({ alpha, stepLimit }: Study, tally: Tally, limit: string | undefined): Estimate {
  const method = methodOf(tally);
  if (tally.failure) {
    const run = `the run with seed ${tally.failure.seed}`;
    const reasons = {
      "too-long": `the query was still open after ${grouped(stepLimit)} steps of ${run}; bound it, or raise --max-steps`,
      "never-steps": `the query made ${grouped(MOST_CALLS_IN_A_STEP)} calls without a step in ${run}; is a # missing?`,
      "not-finite": `the query gave no finite number in ${run}`,
    };
    return { method, shortfall: reasons[tally.failure.kind] };
  }
  if (tally.count === 0) return { method, shortfall: limit };
  const mean = tally.binary ? Math.round(tally.mean * tally.count) / tally.count : tally.mean;
  return {
    method,
    moments: { count: tally.count, mean, squares: tally.squares },
    interval: intervalOf(tally, alpha),
    details: { runs: tally.count },
    shortfall: limit && `the interval is wider than asked: ${limit}`,
  };
}
