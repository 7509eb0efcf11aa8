// One miner's net under one replayer, as a job.
import { Budget } from "../../../base/budget.js";
import { InputError, LimitReached } from "../../../base/errors.js";
import { fitnessOf, precisionOf } from "../../../engines/mining/align/quality.js";
import type { Variants } from "../../../engines/mining/log.js";
import { replayAll, type Run, runsOf } from "../../../engines/mining/markov/runs.js";
import type { MinedNet } from "../../../engines/mining/miners/net-draft.js";
import type { Moves, ReplayOptions } from "../../../engines/mining/options.js";
import type { Context } from "../../../runtime/platform.js";

export interface CellJob {
  log: Variants;
  mined: MinedNet;
  options: ReplayOptions;
  moves?: Moves;
  /** The time limit of this cell. */
  seconds: number;
}

export interface Replayed {
  runs: Run[];
  fitness: number;
  precision: number;
}

export interface Missing {
  reason: string;
}

export async function replayCell(job: CellJob, context: Context): Promise<Replayed | Missing> {
  const { log, mined, options, moves, seconds } = job;
  const budget = new Budget({ timeout: seconds, memory: context.budget.megabytes }, () => context.budget.pause());
  try {
    const request = { ...options, listsAllowed: true, allOrNothing: true };
    const replayed = await replayAll(log, mined, request, { ...context, budget });
    return {
      runs: runsOf(log, replayed, moves),
      fitness: fitnessOf(log.variants, replayed.alignments, replayed.shortestRun),
      precision: precisionOf(log.variants, replayed.alignments, replayed.labels),
    };
  } catch (error) {
    return missingFor(error);
  }
}

export function missingFor(error: unknown): Missing {
  if (error instanceof InputError || error instanceof LimitReached) return { reason: error.message };
  throw error;
}
