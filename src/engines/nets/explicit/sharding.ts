// When a search is shared out, and over how many shards.
import type { Context } from "../../../runtime/platform.js";
import { mostSuccessorsOfBlock } from "./explorer.js";
import type { Search } from "./search.js";

/** Below these a search ends before a worker could help, or is too narrow to keep one busy. */
const LEAST_STATES = 300_000;
const LEAST_WAITING = 4000;
const MOST_THREADS = 16;
/** What one WebAssembly memory holds. */
const MEGABYTES_A_SHARD = 4000;
/** An outbox must hold a whole block's successors. */
const LARGEST_OUTBOX = 2 ** 20;
/** Threads wait for each other after each level, which takes about as long as finding this many states. */
const STATES_A_LEVEL = 500;
const FREE_LEVELS = 1000;

/** Whether a search has so few states in each level that one thread would be faster. */
export const isNarrow = (levels: number, states: number): boolean => levels > FREE_LEVELS + states / STATES_A_LEVEL;

export function threadsFor({ keepsToOneThread }: Search, { executor, platform }: Context): number {
  const canShare = !keepsToOneThread && platform.startWorker && typeof SharedArrayBuffer === "function";
  return canShare ? Math.min(executor.width, platform.cores, MOST_THREADS) : 1;
}

/** Each thread gets as many shards as it takes to hold its part of the memory limit. 1 means to go on alone. */
export function shardsFor(search: Search, context: Context): number {
  const { explorer, pump } = search;
  if (pump || explorer.states < LEAST_STATES || explorer.waiting < LEAST_WAITING) return 1;
  if (mostSuccessorsOfBlock(explorer.net) > LARGEST_OUTBOX) return 1;
  const threads = threadsFor(search, context);
  return threads * Math.min(MOST_THREADS, Math.ceil(context.budget.megabytes / threads / MEGABYTES_A_SHARD));
}
