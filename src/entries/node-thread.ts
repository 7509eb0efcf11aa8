// A worker thread as its owner sees it. entries/node-jobs.ts is the other side.
import { createRequire } from "node:module";
import type { Worker } from "node:worker_threads";
import { LimitReached, packError } from "../base/errors.js";
import type { Job, JobLimits, JobReply } from "../runtime/executor.js";
import type { JobWorker } from "../runtime/platform.js";

/** What a thread sends now and then while its job pauses as it should. */
export const ALIVE = "alive";
/** A job that has not paused for its whole time limit and this much more has hung. */
const GRACE_SECONDS = 5;
const LONGEST_TIMER_MILLISECONDS = 2 ** 31 - 1;

// Node's heavier modules load on first use, to keep start-up short.
const load = createRequire(import.meta.url);

export function startWorker(): JobWorker {
  return new WatchedThread();
}

/** A thread that has hung or died is replaced when the next job comes. */
class WatchedThread implements JobWorker {
  private thread?: Worker;
  private pending?: { resolve(reply: JobReply): void; reject(death: Error): void };
  private watchdog?: NodeJS.Timeout;
  private messages = 0;

  async run(job: Job, limits: JobLimits): Promise<JobReply> {
    const patience = Math.min((limits.timeout + GRACE_SECONDS) * 1000, LONGEST_TIMER_MILLISECONDS);
    this.watchdog = setTimeout(() => this.stopIfSilent(limits), patience);
    try {
      return await new Promise((resolve, reject) => {
        this.pending = { resolve, reject };
        (this.thread ??= this.start()).postMessage({ job, limits });
      });
    } finally {
      clearTimeout(this.watchdog);
    }
  }

  setIdle(idle: boolean): void {
    if (idle) this.thread?.unref();
    else this.thread?.ref();
  }

  stop(): void {
    void this.thread?.terminate();
    this.lose(this.thread, new Error("it was stopped"));
  }

  /** If it was this thread that was busy, the other's messages are still to be read. */
  private stopIfSilent({ timeout }: JobLimits): void {
    const { messages, thread } = this;
    setImmediate(() => {
      if (messages !== this.messages || thread !== this.thread) return;
      const message = `the time limit of ${timeout} s was reached and the work had to be stopped; raise it with --timeout`;
      this.pending?.resolve({ error: packError(new LimitReached("time", message)) });
      this.stop();
    });
  }

  private start(): Worker {
    const { Worker } = load("node:worker_threads") as typeof import("node:worker_threads");
    // A worker would otherwise inherit flags, such as --input-type, that stop it from starting.
    const thread = new Worker(load.resolve("#worker"), { execArgv: [] });
    thread.on("message", (message: JobReply | typeof ALIVE) => {
      if (thread !== this.thread) return;
      this.messages++;
      if (message === ALIVE) this.watchdog?.refresh();
      else this.pending?.resolve(message);
    });
    thread.on("error", (error) => this.lose(thread, error));
    thread.on("exit", (code) => this.lose(thread, new Error(`it exited with code ${code}`)));
    return thread;
  }

  private lose(thread: Worker | undefined, death: Error): void {
    if (thread !== this.thread) return;
    this.thread = undefined;
    this.pending?.reject(death);
  }
}
