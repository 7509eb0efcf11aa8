import type { Budget } from "../base/budget.js";
import type { Executor, Job, JobLimits, JobReply } from "./executor.js";

/** What differs between Node and a browser. An entry hands it down. */
export interface Platform {
  readonly cores: number;
  /** The kernel built from assembly/NAME, compiled once. */
  loadKernel(name: string): Promise<WebAssembly.Module>;
  gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
  /** Lets the event loop run once. */
  yieldToHost(): Promise<void>;
  /** Absent where no thread can be started. */
  startWorker?(): JobWorker;
}

/** A thread that runs one job at a time. */
export interface JobWorker {
  /** Rejects only if the thread dies. */
  run(job: Job, limits: JobLimits): Promise<JobReply>;
  /** An idle worker does not keep the process alive. */
  setIdle(idle: boolean): void;
  stop(): void;
}

/** All that an engine needs from its surroundings. */
export interface Context {
  platform: Platform;
  executor: Executor;
  budget: Budget;
}
