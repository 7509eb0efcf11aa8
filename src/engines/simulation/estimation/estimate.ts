// Gives each estimand the method that it asks for. Those of one method share their runs.
import type { Estimand } from "../query.js";
import { type LongRunResult, runLong, RUNS_USED } from "./batch-means.js";
import { looksNormal } from "./normality.js";
import { type Estimate, widthWanted } from "./precision.js";
import { replicate } from "./replications.js";
import { experimentOf, type Study } from "./study.js";
import type { Tally } from "./tally.js";

const REPLICATION = "replication and deletion";
/** The long run looked settled after a 32nd of its warm-up, and the diagnosis goes on if this share is too little. */
const FIRST_SHARE_OF_WARM_UP = 1 / 16;
/** The factors by which the warm-up grows from each attempt to the next. */
const WARM_UP_GROWTH = [32, 8, 8, 8];
/** After the second attempt, the steps of one beyond which no other follows. */
const MOST_STEPS_TO_RETRY = { chain: 10_000_000, scel: 500_000, own: 250_000 };

export async function estimateAll(study: Study, estimands: Estimand[]): Promise<Estimate[]> {
  const transient = estimands.filter(({ method }) => method === "transient");
  const steady = estimands.filter(({ method }) => method !== "transient");
  const estimates = new Map([
    ...paired(transient, await replicate(study, transient)),
    ...paired(steady, steady.length > 0 ? await estimateSteady(study, steady) : []),
  ]);
  return estimands.map((estimand) => estimates.get(estimand)!);
}

function paired<Value>(estimands: Estimand[], values: Value[]): Map<Estimand, Value> {
  return new Map(estimands.map((estimand, index) => [estimand, values[index]]));
}

async function estimateSteady(study: Study, estimands: Estimand[]): Promise<Estimate[]> {
  const long = paired(estimands, await longRun(study, estimands));
  const estimates = new Map<Estimand, Estimate>();
  let open = estimands.filter(
    (estimand) => (estimand.method === "autoRD" || estimand.method === "steady") && long.get(estimand)!.warmUp,
  );
  const warmUpOf = (estimand: Estimand): number =>
    long.get(estimand)!.warmUp! * (estimand.method === "steady" ? FIRST_SHARE_OF_WARM_UP : 1);
  let warmUp = open.reduce((longest, estimand) => Math.max(longest, warmUpOf(estimand)), 0);
  // Runs that are merely slower to settle than the long one look like other regimes, until they are given more time.
  for (let attempt = 1; open.length > 0; warmUp *= WARM_UP_GROWTH[attempt - 1], attempt++) {
    const before = study.spent.steps;
    for (const [estimand, deleted] of paired(open, await replicateAfter(warmUp, study, open))) {
      const { estimate: batched } = long.get(estimand)!;
      estimates.set(
        estimand,
        estimand.method === "autoRD" ? deleted : diagnose(batched, deleted, study.deltaOf(estimand)),
      );
    }
    if (
      attempt > WARM_UP_GROWTH.length ||
      (attempt > 1 && study.spent.steps - before > MOST_STEPS_TO_RETRY[study.simulation.kind])
    )
      break;
    open = open.filter((estimand) => estimates.get(estimand)!.violation);
  }

  return estimands.map((estimand): Estimate => {
    const { warmUp: own, estimate: batched } = long.get(estimand)!;
    if (estimand.method !== "autoWarmup" || own === undefined) return estimates.get(estimand) ?? batched;
    return { method: "batch means", moments: { count: 1, mean: own, squares: 0 } };
  });
}

async function replicateAfter(warmUp: number, study: Study, estimands: Estimand[]): Promise<Estimate[]> {
  const objection = (estimand: Estimand, { firstResults = [], mean }: Tally): string | undefined =>
    estimand.method !== "steady" || looksNormal(firstResults, 0.001, widthWanted(study.deltaOf(estimand), mean))
      ? undefined
      : "the means of independent runs are not normally distributed, so the runs settle in different regimes";
  const estimates = await replicate(study, estimands, { window: [warmUp, 2 * warmUp], objection });
  return estimates.map((each) => ({ ...each, method: REPLICATION, details: { "warm-up": warmUp, ...each.details } }));
}

async function longRun(study: Study, estimands: Estimand[]): Promise<LongRunResult["entries"]> {
  const aims = estimands.map((estimand) => ({
    delta: study.deltaOf(estimand),
    warmUpOnly: estimand.method === "autoRD" || estimand.method === "autoWarmup",
  }));
  const job = { ...experimentOf(study, estimands), first: study.spent.runs, alpha: study.alpha, aims };
  const { entries, steps } = await runLong(job, study.context, study.recorder);
  study.spent.runs += RUNS_USED;
  study.spent.steps += steps;
  return entries;
}

/** In an ergodic model, the mean over time of one run and the mean over many runs are the same. */
function diagnose(batched: Estimate, deleted: Estimate, delta: number | undefined): Estimate {
  const method = `${batched.method}; ${deleted.method}`;
  const shortfall = batched.shortfall ?? deleted.shortfall;
  if (!batched.moments || !deleted.moments || (shortfall && !deleted.violation)) {
    return { ...batched, details: { ...batched.details, ergodicity: "not tested" }, shortfall };
  }
  const [oneRun, manyRuns] = [batched.moments.mean, deleted.moments.mean];
  const details = { ...deleted.details, autoBM: oneRun, autoRD: manyRuns };
  const [[low, high], [otherLow, otherHigh]] = [batched.interval!, deleted.interval!];
  const apart = Math.abs(oneRun - manyRuns) > widthWanted(delta, manyRuns) && (high < otherLow || otherHigh < low);
  const violation = deleted.violation ?? (apart ? "one long run and many independent runs disagree" : undefined);
  if (violation) return { method, details, violation };
  return { ...deleted, method, details: { ...details, ergodicity: "no violation observed" } };
}
