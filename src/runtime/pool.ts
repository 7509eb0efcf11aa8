import { unpackError } from "../base/errors.js";
import type { Executor, Job, JobReply } from "./executor.js";
import type { Context, JobWorker } from "./platform.js";

/** How many jobs for each worker may be under way or wait for their turn in the order of results. */
const JOBS_AHEAD = 4;
const MILLISECONDS_BETWEEN_CHECKS = 50;

/** Worker threads that start on first use and are kept for later tasks. */
export class WorkerPool {
  private readonly idle: JobWorker[] = [];

  constructor(private readonly startWorker: () => JobWorker) {}

  executor(width: number): Executor {
    return { width, run: (jobs, context) => this.run(jobs, width, context) };
  }

  private async *run<Output>(
    jobs: Iterable<Job> | AsyncIterable<Job>,
    width: number,
    { budget }: Context,
  ): AsyncIterable<Output> {
    const busy = new Set<JobWorker>();
    const waiting: (() => void)[] = [];
    const replies: Promise<JobReply>[] = [];
    const memory = budget.bytesLeft / 2 ** 20 / width;

    const submit = (job: Job): Promise<JobReply> =>
      new Promise((resolve) => {
        const start = async (): Promise<void> => {
          const worker = this.idle.pop() ?? this.startWorker();
          worker.setIdle(false);
          busy.add(worker);
          try {
            resolve(await worker.run(job, { timeout: budget.seconds, memory }));
            if (busy.has(worker)) this.keep(worker);
          } catch (death) {
            resolve({ error: { name: "Error", message: `a worker thread died: ${String(death)}` } });
          }
          busy.delete(worker);
          waiting.shift()?.();
        };
        if (busy.size < width) void start();
        else waiting.push(start);
      });

    const nextOutput = async (): Promise<Output> => {
      const reply = await whileChecking(replies.shift()!, () => budget.check());
      if ("error" in reply) throw unpackError(reply.error);
      return reply.output as Output;
    };

    try {
      for await (const job of jobs) {
        replies.push(submit(job));
        if (replies.length >= width * JOBS_AHEAD) yield await nextOutput();
      }
      while (replies.length > 0) yield await nextOutput();
    } finally {
      waiting.length = 0;
      for (const worker of busy) worker.stop();
      busy.clear();
    }
  }

  private keep(worker: JobWorker): void {
    worker.setIdle(true);
    this.idle.push(worker);
  }
}

/** Waits for a promise, but gives up as soon as `check` throws. */
export async function whileChecking<Value>(promise: Promise<Value>, check: () => void): Promise<Value> {
  let timer: ReturnType<typeof setInterval> | undefined;
  const refusal = new Promise<never>((_, reject) => {
    timer = setInterval(() => {
      try {
        check();
      } catch (limit) {
        reject(limit);
      }
    }, MILLISECONDS_BETWEEN_CHECKS);
  });
  try {
    return await Promise.race([promise, refusal]);
  } finally {
    clearInterval(timer);
  }
}
