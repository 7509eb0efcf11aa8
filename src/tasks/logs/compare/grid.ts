// Mines a net with each miner, and replays the log on each with every replayer.
import { Budget } from "../../../base/budget.js";
import { LimitReached } from "../../../base/errors.js";
import type { Variants } from "../../../engines/mining/log.js";
import { mine } from "../../../engines/mining/miners/mine.js";
import type { Miner, Replayer } from "../../../engines/mining/options.js";
import type { Options } from "../../../languages/options.js";
import type { Job } from "../../../runtime/executor.js";
import type { Context } from "../../../runtime/platform.js";
import { type CellJob, type Missing, missingFor, type Replayed } from "./cell.js";

export interface Axes {
  miners: Miner[];
  replayers: Replayer[];
}

export interface Pair {
  miner: Miner;
  replayer: Replayer;
}

export async function* replayGrid(
  { activities, variants }: Variants,
  { miners, replayers }: Axes,
  options: Options,
  context: Context,
): AsyncIterable<Pair & (Replayed | Missing)> {
  // A trace is a view of the whole log's events, all of which would travel with it.
  const log = { activities, variants: variants.map(({ trace, cases }) => ({ trace: trace.slice(), cases })) };
  const { maxStates, ban, replace, swap, moves } = options;
  const { seconds } = context.budget;
  const pairs: Pair[] = [];
  const jobs: Job<CellJob>[] = [];
  for (const miner of miners) {
    context.budget.restartClock();
    const mined = await mine(log, miner, options, context.budget).catch((error: unknown) => {
      if (error instanceof LimitReached) return missingFor(error);
      throw error;
    });
    for (const replayer of replayers) {
      if ("reason" in mined) {
        yield { miner, replayer, ...mined };
        continue;
      }
      const own = { replayer, maxStates, ...(replayer === "a-star" && { ban, replace, swap }) };
      pairs.push({ miner, replayer });
      jobs.push({ kind: "compare-cell", input: { log, mined, options: own, moves, seconds } });
    }
  }
  const budget = new Budget({ ...options, timeout: seconds * (jobs.length + 1) }, context.platform.yieldToHost);
  let done = 0;
  for await (const cell of context.executor.run<Replayed | Missing>(jobs, { ...context, budget })) {
    yield { ...pairs[done++], ...cell };
    await budget.pause({ activity: "comparing", done, total: jobs.length, unit: "cells" });
  }
}
