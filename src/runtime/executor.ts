import type { PackedError } from "../base/errors.js";
import type { Context } from "./platform.js";

/** A piece of work as plain data, which survives structured cloning. `kind` names its handler in tasks/jobs.ts. */
export interface Job<Input = unknown> {
  kind: string;
  input: Input;
}

export type JobHandler<Input = never, Output = unknown> = (input: Input, context: Context) => Promise<Output>;

export interface JobLimits {
  timeout: number;
  memory: number;
}

export type JobReply = { output: unknown } | { error: PackedError };

/** Runs jobs somewhere, and gives their results in job order. */
export interface Executor {
  /** How many jobs run at once. */
  readonly width: number;
  /**
   * Takes jobs only as fast as it can run them, so the sequence may be endless: leaving the loop over the results
   * drops the rest. The first job to fail, in job order, throws its error.
   */
  run<Output>(jobs: Iterable<Job> | AsyncIterable<Job>, context: Context): AsyncIterable<Output>;
}

/** Runs each job on the calling thread. */
export function inlineExecutor(handle: JobHandler<Job>): Executor {
  return {
    width: 1,
    async *run<Output>(jobs: Iterable<Job> | AsyncIterable<Job>, context: Context): AsyncIterable<Output> {
      for await (const job of jobs) yield (await handle(job, context)) as Output;
    },
  };
}
