// Mines a net with each miner, and replays the log on each with every replayer.
import { Budget } from "../../../base/budget.js";
import { LimitReached } from "../../../base/errors.js";
import type { Variants } from "../../../engines/mining/log.js";
import { mine } from "../../../engines/mining/miners/mine.js";
import type { Miner, Replayer } from "../../../engines/mining/options.js";
import type { Options } from "../../../languages/options.js";
import type { Job } from "../../../runtime/executor.js";
import type { Context } from "../../../runtime/platform.js";
import type { CellJob, Missing, Replayed } from "./cell.js";

export interface Axes {
  miners: Miner[];
  replayers: Replayer[];
}

export interface Pair {
  miner: Miner;
  replayer: Replayer;
}

/** No cell may take more than this share of the time limit, so that a slow one leaves time for the others. */
const CELL_SHARE = 1 / 2;

/** Gives the cells row by row. Those that a limit cuts off are missing for that reason. */
export async function* replayGrid(
  { activities, variants }: Variants,
  { miners, replayers }: Axes,
  options: Options,
  context: Context,
): AsyncIterable<Pair & (Replayed | Missing)> {
  // Checking a property restarts the task's clock, so the grid has its own.
  const budget = new Budget(options, context.platform.yieldToHost);
  // A trace is a view of the whole log's events, all of which would travel with it.
  const log = { activities, variants: variants.map(({ trace, cases }) => ({ trace: trace.slice(), cases })) };
  const { maxStates, ban, replace, swap, moves } = options;
  const pairs: Pair[] = [];
  const jobs: Job<CellJob>[] = [];
  for (const miner of miners) {
    const mined = await mine(log, miner, options, budget).catch(cutOff);
    for (const replayer of replayers) {
      if ("reason" in mined) {
        yield { miner, replayer, ...mined };
        continue;
      }
      const own = { replayer, maxStates, ...(replayer === "a-star" && { ban, replace, swap }) };
      pairs.push({ miner, replayer });
      jobs.push({
        kind: "compare-cell",
        input: { log, mined, options: own, moves, seconds: CELL_SHARE * budget.seconds },
      });
    }
  }
  let done = 0;
  try {
    for await (const cell of context.executor.run<Replayed | Missing>(jobs, { ...context, budget })) {
      yield { ...pairs[done++], ...cell };
      await budget.pause({ activity: "comparing", done, total: jobs.length, unit: "cells" });
    }
  } catch (error) {
    const missing = cutOff(error);
    yield* pairs.slice(done).map((pair) => ({ ...pair, ...missing }));
  }
}

function cutOff(error: unknown): Missing {
  if (error instanceof LimitReached) return { reason: error.message };
  throw error;
}
