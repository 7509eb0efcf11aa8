// Cuts a round of runs into batches. Their sizes follow from earlier results alone, and never from the clock or the
// number of threads, so the digits are the same wherever the batches run.
import type { Estimand } from "../query.js";
import { type Batch, type BatchResult, runBatch } from "./batches.js";
import { experimentOf, type Study } from "./study.js";

/** The runs of a batch in the first round, and the steps that make a later one worth sending away. */
const BATCH_SIZES = {
  chain: { runs: 100, steps: 10_000_000 },
  scel: { runs: 20, steps: 1_000_000 },
  own: { runs: 5, steps: 20_000 },
};
const LEAST_BATCHES_FOR_THREADS = 2;
/** Tables pay once a round has this many steps, and this many for each of their edges. */
const LEAST_STEPS_FOR_TABLES = 2_000_000;
const STEPS_FOR_AN_EDGE = 50;
/** Each batch builds its own tables, so it takes this many more steps for each edge. */
const BATCH_STEPS_FOR_AN_EDGE = 1000;
const TABLED_SPEEDUP = 5;

export interface Round {
  estimands: Estimand[];
  runs: number;
  window?: Batch["window"];
  /** Unknown in the first round. */
  stepsPerRun?: number;
}

/** The results of a round's batches, in order. */
export async function* runRound(
  study: Study,
  { estimands, runs, window, stepsPerRun }: Round,
): AsyncIterable<BatchResult> {
  const { simulation, context, recorder, stepLimit, spent } = study;
  const cost = (stepsPerRun ?? 0) + estimands.length;
  const edges = stepsPerRun === undefined ? undefined : await edgesToTable(study, runs * cost);
  const sizes = BATCH_SIZES[simulation.kind];
  const steps = edges === undefined ? sizes.steps : TABLED_SPEEDUP * sizes.steps + BATCH_STEPS_FOR_AN_EDGE * edges;
  const size = stepsPerRun === undefined ? sizes.runs : Math.ceil(steps / cost);

  const common = { ...experimentOf(study, estimands), window, stepLimit, tabled: edges !== undefined };
  const start = spent.runs;
  const end = (spent.runs += runs);
  function* jobs(): Iterable<{ kind: string; input: Batch }> {
    for (let first = start; first < end; first += size) {
      yield { kind: "simulate-runs", input: { ...common, first, count: Math.min(size, end - first) } };
    }
  }
  // Nothing is known of a user's simulator but that it may be slow.
  const many = (stepsPerRun !== undefined || simulation.kind === "own") && runs >= LEAST_BATCHES_FOR_THREADS * size;
  if (many && !recorder) yield* context.executor.run<BatchResult>(jobs(), context);
  else for (const { input } of jobs()) yield await runBatch(input, context, recorder);
}

/** The size of a chain's tables, if they are worth building for so many steps. */
async function edgesToTable({ simulation, context }: Study, steps: number): Promise<number | undefined> {
  if (simulation.kind !== "chain" || steps < LEAST_STEPS_FOR_TABLES) return undefined;
  const { countEdges } = await import("../runs/start-chain.js");
  return countEdges(simulation.chain, steps / STEPS_FOR_AN_EDGE, context);
}
