// The Executor that sends jobs through a BullMQ queue.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import { version } from "../../../package.json";
import { Budget } from "../../base/budget.js";
import { InputError, messageOf, packError, unpackError } from "../../base/errors.js";
import { listed } from "../../base/wording.js";
import type { Job, JobReply } from "../../runtime/executor.js";
import { mapInOrder } from "../../runtime/in-order.js";
import type { Context } from "../../runtime/platform.js";
import { whileChecking } from "../../runtime/pool.js";
import type { QueueExecutor, QueueOptions } from "../../tasks/queue.js";
import { Connection } from "./connection.js";
import { jobId, Ledger, PREFIX, QUEUE_NAME, TICK_MILLISECONDS } from "./ledger.js";
import { decode, encode, type Envelope } from "./wire.js";

/** For each thread of the workers: the jobs on the server, and those whose results may wait for an earlier one. */
const JOBS_SENT = 2;
const JOBS_HELD = 16;
/** A job is sent again once the server has lacked it for this many ticks. Until then its reply may be on the way. */
const TICKS_MISSING = 2;

interface Pending {
  order: string;
  ticksMissing: number;
  settle(reply: JobReply): void;
}

/** Connects, and waits for a worker. */
export async function joinQueue(options: QueueOptions): Promise<QueueExecutor> {
  const run = new QueueRun(options);
  const budget = new Budget({ signal: options.signal, timeout: Infinity }, async () => undefined);
  try {
    await whileChecking(run.begin(), () => budget.check());
    return run;
  } catch (error) {
    await run.close();
    throw error;
  }
}

class QueueRun implements QueueExecutor {
  private readonly id = randomUUID();
  private readonly connection: Connection;
  private readonly ledger: Ledger;
  private readonly queue: Queue<Envelope>;
  private readonly pending = new Map<number, Pending>();
  private readonly withdrawals = new Set<Promise<unknown>>();
  private jobsSent = 0;
  /** Of all workers of this version. */
  private threads?: number;
  private failure?: Error;
  private closed = false;

  constructor(private readonly options: QueueOptions) {
    this.connection = new Connection(options);
    this.ledger = new Ledger(this.connection.redis);
    this.queue = new Queue(QUEUE_NAME, {
      connection: this.connection.redis,
      prefix: PREFIX,
      skipVersionCheck: true,
      skipWaitingForReady: true,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    this.queue.on("error", () => undefined);
    this.connection.lost.catch((error: unknown) => this.fail(error));
  }

  /** At least 2, since an engine keeps its jobs to itself at a width of 1. */
  get width(): number {
    return Math.max(2, this.threads ?? 0);
  }

  async begin(): Promise<void> {
    const waitForWorker = async (): Promise<void> => {
      while (!this.closed && (await this.countThreads()) === 0) await sleep(TICK_MILLISECONDS);
    };
    await Promise.race([waitForWorker(), this.connection.lost]).catch((error: unknown) => {
      throw this.explained(error);
    });
    for (const loop of [this.receive(), this.supervise()]) loop.catch((error: unknown) => this.fail(error));
  }

  async *run<Output>(jobs: Iterable<Job> | AsyncIterable<Job>, { budget }: Context): AsyncIterable<Output> {
    const limits = { timeout: budget.seconds, memory: budget.megabytes };
    const own = new Set<number>();
    const ask = async (job: Job): Promise<Output> => {
      if (this.failure) throw this.failure;
      const number = this.jobsSent++;
      const order = encode({ job, limits });
      const replied = new Promise<JobReply>((settle) => this.pending.set(number, { order, settle, ticksMissing: 0 }));
      own.add(number);
      this.send(number, order);
      const reply = await replied;
      own.delete(number);
      if ("error" in reply) throw unpackError(reply.error);
      return reply.output as Output;
    };
    const outputs = mapInOrder(jobs, ask, {
      running: () => JOBS_SENT * this.width,
      held: () => JOBS_HELD * this.width,
    });
    try {
      for (;;) {
        const next = await whileChecking(outputs.next(), () => budget.check());
        if (next.done) return;
        yield next.value;
      }
    } finally {
      // This ends the taking of jobs: at once, or as soon as a withdrawn job has failed the pending request.
      outputs.return(undefined).catch(() => undefined);
      for (const number of own) this.withdraw(number);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    this.failure ??= new Error("the run has left the queue");
    for (const number of this.pending.keys()) this.withdraw(number);
    await this.connection.close(async () => {
      await Promise.all(this.withdrawals);
      await this.ledger.forget(this.id);
      await this.ledger.tidy();
    });
  }

  private send(number: number, order: string): void {
    const envelope = { run: this.id, number, order };
    const sent = [
      this.ledger.open(this.id, number),
      this.queue.add("job", envelope, { jobId: jobId(this.id, number) }),
    ];
    Promise.all(sent).catch((error: unknown) => this.fail(error));
  }

  /** A worker that has begun the job drops it when it sees that it is no longer open. */
  private withdraw(number: number): void {
    if (!this.pending.has(number)) return;
    this.settle(number, { error: packError(new Error("the job was withdrawn")) });
    const withdrawal: Promise<unknown> = Promise.allSettled([
      this.ledger.withdraw(this.id, number),
      this.queue.remove(jobId(this.id, number)),
    ]).then(() => this.withdrawals.delete(withdrawal));
    this.withdrawals.add(withdrawal);
  }

  private settle(number: number, reply: JobReply): void {
    this.pending.get(number)?.settle(reply);
    this.pending.delete(number);
  }

  private async receive(): Promise<void> {
    if (this.closed) return;
    const inbox = new Ledger(this.connection.forBlocking());
    while (!this.failure) {
      const next = await inbox.nextReply(this.id);
      if (next) this.settle(next.number, decode(next.reply));
    }
  }

  /** Keeps the run's keys alive, and sends again what the server has lost, as it does in a restart. */
  private async supervise(): Promise<void> {
    const resendIfLost = async ([number, pending]: [number, Pending]): Promise<void> => {
      pending.ticksMissing = (await this.ledger.isQueued(this.id, number)) ? 0 : pending.ticksMissing + 1;
      if (pending.ticksMissing < TICKS_MISSING || !this.pending.has(number)) return;
      pending.ticksMissing = 0;
      this.send(number, pending.order);
    };
    while (!this.failure) {
      await Promise.all([this.ledger.renew(this.id), this.countThreads(), ...[...this.pending].map(resendIfLost)]);
      await sleep(TICK_MILLISECONDS, undefined, { ref: false });
    }
  }

  private async countThreads(): Promise<number> {
    const workers = await this.ledger.workers();
    const threads = workers.reduce((sum, worker) => sum + (worker.version === version ? worker.threads : 0), 0);
    const { address } = this.connection;
    if (threads === 0 && workers.length > 0 && this.jobsSent === 0) {
      const versions = listed([...new Set(workers.map((worker) => worker.version))]);
      throw new InputError(`the workers at ${address} are of version ${versions}, and refuse jobs of ${version}`);
    }
    if (threads === 0 && this.threads !== 0 && !this.closed)
      this.options.onNotice?.(`waiting for a worker at ${address}; start one with soundly worker --queue URL`);
    return (this.threads = threads);
  }

  private fail(error: unknown): void {
    this.failure ??= this.explained(error);
    for (const number of this.pending.keys()) this.settle(number, { error: packError(this.failure) });
  }

  private explained(error: unknown): Error {
    return error instanceof InputError ? error : new InputError(`${this.connection.subject}: ${messageOf(error)}`);
  }
}
