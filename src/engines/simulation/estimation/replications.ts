// Independent runs, in rounds, until each interval is narrow enough (MultiVeStA's autoIR).
import { LimitReached } from "../../../base/errors.js";
import { cutOff } from "../../../base/statistics/intervals.js";
import { counted, grouped } from "../../../base/wording.js";
import { reported } from "../../chains/answer.js";
import type { Estimand } from "../query.js";
import { MOST_CALLS_IN_A_STEP } from "../runs/compile-queries.js";
import type { Batch } from "./batches.js";
import { type Estimate, intervalOf, methodOf, widthWanted } from "./precision.js";
import { type Round, runRound } from "./rounds.js";
import type { Study } from "./study.js";
import { EMPTY_TALLY, mergeTallies, type Tally } from "./tally.js";

const FIRST_ROUND = 100;
/** Means over a window are close to normal, and each takes a long run. */
const FIRST_ROUND_OF_WINDOWS = 40;
/** The count of runs grows by a factor within these. Few looks keep the stopping rule from spoiling the coverage. */
const [LEAST_GROWTH, MOST_GROWTH] = [1.1, 8];
const MARGIN = 1.03;
/**
 * Even so, runs that lack a rare event stop sooner. Summed over all outcomes, intervals for a probability near the width
 * then miss up to 1.32 times as often as they claim. Made with this share of the error probability, it is 0.9 times.
 */
const SHARE_WHEN_STOPPING = 2 / 3;

export interface Replication {
  window?: Batch["window"];
  /** Gives a reason why there is no point in going on with an estimand. */
  objection?(estimand: Estimand, tally: Tally): string | undefined;
}

interface Standing {
  estimand: Estimand;
  tally: Tally;
  violation?: string;
}

export async function replicate(study: Study, estimands: Estimand[], how: Replication = {}): Promise<Estimate[]> {
  const all = estimands.map((estimand): Standing => ({ estimand, tally: EMPTY_TALLY }));
  const total = study.samples ?? study.maxSamples;
  let open = all;
  let limit: string | undefined;
  let stepsPerRun: number | undefined;
  try {
    for (let done = 0, goal = how.window ? FIRST_ROUND_OF_WINDOWS : FIRST_ROUND; open.length > 0 && done < total;) {
      const runs = Math.min(goal, total) - done;
      stepsPerRun = (await tallyRound(study, open, { runs, window: how.window, stepsPerRun })) / runs;
      done += runs;
      for (const each of open) each.violation = how.objection?.(each.estimand, each.tally);
      const needs = open.map((each) => runsNeeded(study, each));
      open = open.filter((_, index) => needs[index] > done);
      goal = needs.reduce((most, need) => Math.max(most, need), 0);
    }
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    limit = error.message;
  }
  const unfinished = new Set(open);
  return all.map((each) => ({
    ...estimateOf(study, each.tally, unfinished.has(each) ? limit : undefined),
    violation: each.violation,
  }));
}

/** Gives the steps that the round took. */
async function tallyRound(study: Study, open: Standing[], round: Omit<Round, "estimands">): Promise<number> {
  const { spent, context } = study;
  const before = spent.steps;
  for await (const { tallies, steps } of runRound(study, {
    ...round,
    estimands: open.map(({ estimand }) => estimand),
  })) {
    open.forEach((each, index) => (each.tally = mergeTallies(each.tally, tallies[index])));
    spent.steps += steps;
    if (open.every(({ tally }) => tally.failure)) break;
    await context.budget.pause({
      activity: "simulating",
      done: open[0].tally.count,
      total: study.samples,
      unit: "runs",
    });
  }
  return spent.steps - before;
}

/** How many runs to have made before the next look. If that is not more than there are, the estimate is closed. */
function runsNeeded(study: Study, { estimand, tally, violation }: Standing): number {
  const { samples, deltaOf } = study;
  if (tally.failure || violation) return 0;
  if (samples !== undefined) return samples;
  const [low, high] = intervalOf(tally, closingAlpha(study));
  const excess = (high - low) / widthWanted(deltaOf(estimand), tally.mean, tally.binary);
  // Where the runs all agree, the width falls with their count, and otherwise with its root.
  const growth = MARGIN * (tally.least === tally.greatest ? excess : excess ** 2);
  return excess <= 1 ? 0 : Math.ceil(tally.count * Math.min(MOST_GROWTH, Math.max(LEAST_GROWTH, growth)));
}

const closingAlpha = ({ samples, alpha }: Study): number => alpha * (samples === undefined ? SHARE_WHEN_STOPPING : 1);

function estimateOf(study: Study, tally: Tally, limit: string | undefined): Estimate {
  const { alpha, stepLimit } = study;
  const method = methodOf(tally);
  if (tally.failure) {
    const run = `the run with seed ${tally.failure.seed}`;
    const reasons = {
      "too-long": `the query was still open after ${counted(stepLimit, "step")} of ${run}; bound it, or raise --max-steps`,
      "never-steps": `the query made ${grouped(MOST_CALLS_IN_A_STEP)} calls without a step in ${run}; is a # missing?`,
      "not-finite": `the query gave no finite number in ${run}`,
    };
    return { method, shortfall: reasons[tally.failure.kind] };
  }
  if (tally.count === 0) return { method, shortfall: limit };
  const mean = tally.binary ? Math.round(tally.mean * tally.count) / tally.count : tally.mean;
  const cut = limit === undefined ? undefined : cutOff(alpha, tally.count);
  return {
    method,
    moments: { count: tally.count, mean, squares: tally.squares },
    binary: tally.binary,
    interval: intervalOf(tally, cut?.alpha ?? closingAlpha(study)),
    details: { runs: tally.count, ...(cut && { confidence: reported(cut.confidence) }) },
    shortfall: limit && `the interval is wider than asked: ${limit}`,
  };
}
