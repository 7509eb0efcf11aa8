import { createApi } from "../tasks/api.js";
import type { BatchOptions, BatchReport, Inputs } from "../tasks/batch/batch.js";
import type { FileTask } from "../tasks/batch/file-job.js";
import { nodeHost } from "./node-host.js";
import type { WorkerOptions } from "./queue/worker.js";

export type { BatchOptions, BatchReport, EarlierReports } from "../tasks/batch/batch.js";
export type { QueueOptions } from "../tasks/queue.js";
export { moduleSimulator, programSimulator } from "./node-simulators.js";
export * from "./public.js";
export type { WorkerOptions };
export const { check, explore, info, convert, discover, align, compare, simulate, diff } = createApi(nodeHost);

/** Runs a task on many inputs, and gives a Report for each in their order. Leaving the loop stops the rest. */
export async function* batch(task: FileTask, inputs: Inputs, options: BatchOptions = {}): AsyncGenerator<BatchReport> {
  yield* (await import("../tasks/batch/batch.js")).batch(task, inputs, options, nodeHost);
}

/** Takes jobs from a queue until `options.signal` aborts, as `soundly worker` does. */
export async function serveQueue(options: WorkerOptions): Promise<void> {
  return (await import("./queue/worker.js")).serveQueue(options);
}
