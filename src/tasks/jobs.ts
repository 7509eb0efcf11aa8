import type { Job, JobHandler } from "../runtime/executor.js";
import type { Context } from "../runtime/platform.js";

/** Loads the handler of each kind of job. */
const handlers: Record<string, () => Promise<JobHandler>> = {
  "explore-shards": async () => (await import("../engines/nets/explicit/shard.js")).runShards,
  "sample-chain": async () => (await import("../engines/chains/sampling/run.js")).runSamplingJob,
  "check-chain": async () => (await import("./chains/dispatch.js")).answerChain,
  align: async () => (await import("../engines/mining/align/replay-log.js")).alignTraces,
  "compare-cell": async () => (await import("./logs/compare/cell.js")).replayCell,
  "simulate-runs": async () => (await import("../engines/simulation/estimation/batches.js")).runBatch,
  file: async () => (await import("./batch/file-job.js")).runFileJob,
};

/** Runs a job on this thread. */
export async function handleJob({ kind, input }: Job, context: Context): Promise<unknown> {
  if (!Object.hasOwn(handlers, kind)) throw new Error(`no job is called ${kind}`);
  const handle = await handlers[kind]();
  return handle(input as never, context);
}
