// Takes jobs from a BullMQ queue. They run on threads, which leaves this one free to renew their locks.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Worker } from "bullmq";
import { version } from "../../../package.json";
import { InputError, messageOf, packError } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { OwnSimulator, SimulatingPlatform, Simulation } from "../../engines/simulation/simulator.js";
import type { JobReply } from "../../runtime/executor.js";
import type { JobWorker } from "../../runtime/platform.js";
import type { QueueOptions } from "../../tasks/queue.js";
import { checkLimits, replyToJob } from "../../tasks/session.js";
import { nodePlatform } from "../node-host.js";
import { startWorker } from "../node-thread.js";
import { Connection } from "./connection.js";
import { Ledger, PREFIX, QUEUE_NAME, TICK_MILLISECONDS, type WorkerEntry } from "./ledger.js";
import { Turns } from "./turns.js";
import { decode, encode, type Envelope, type Order } from "./wire.js";

/** A job whose worker has not renewed its lock for this long goes back to the queue. */
const LOCK_MILLISECONDS = 3000;
const MOST_STARTS = 3;

export interface WorkerOptions extends QueueOptions {
  queue: string;
  /** How many jobs run at once. The default is one for each core. */
  threads?: number;
  /** The only simulators of users that jobs may call for, by their names. */
  simulators?: OwnSimulator[];
}

/** Serves until the signal comes and the jobs in hand are done. Rejects if the server is lost for good. */
export async function serveQueue(options: WorkerOptions): Promise<void> {
  checkLimits(options);
  await new QueueWorker(options).serve();
}

class QueueWorker {
  private readonly entry: WorkerEntry;
  private readonly connection: Connection;
  private readonly ledger: Ledger;
  private readonly turns = new Turns();
  private readonly threads = new Set<JobWorker>();
  private readonly idle: JobWorker[] = [];

  constructor(private readonly options: WorkerOptions) {
    this.entry = { id: randomUUID(), version, threads: options.threads ?? nodePlatform.cores };
    this.connection = new Connection(options);
    this.ledger = new Ledger(this.connection.redis);
  }

  async serve(): Promise<void> {
    const { connection, ledger, entry, options } = this;
    const { signal = new AbortController().signal } = options;
    const asked = signal.aborted ? Promise.resolve() : once(signal, "abort");
    const unlessLost = (promise: Promise<unknown>): Promise<unknown> => Promise.race([promise, connection.lost]);
    let heartbeat: NodeJS.Timeout | undefined;
    let worker: Worker<Envelope> | undefined;
    try {
      await unlessLost(Promise.race([ledger.announce(entry), asked]));
      if (signal.aborted) return;
      worker = this.takeJobs();
      heartbeat = setInterval(() => this.beat(), TICK_MILLISECONDS);
      options.onNotice?.(`taking jobs from ${connection.address}, ${entry.threads} at a time`);
      await unlessLost(asked);
      if (connection.isUp) await unlessLost(worker.pause());
    } catch (error) {
      throw error instanceof InputError ? error : new InputError(`${connection.subject}: ${messageOf(error)}`);
    } finally {
      clearInterval(heartbeat);
      const closing = worker?.close(true);
      for (const thread of this.threads) thread.stop();
      for (const simulator of options.simulators ?? []) if ("release" in simulator) simulator.release();
      await connection.close(() => Promise.all([closing, ledger.retire(entry), ledger.tidy()]));
    }
  }

  private takeJobs(): Worker<Envelope> {
    const worker = new Worker<Envelope>(QUEUE_NAME, ({ data }) => this.process(data), {
      connection: this.connection.redis,
      prefix: PREFIX,
      skipVersionCheck: true,
      concurrency: this.entry.threads,
      lockDuration: LOCK_MILLISECONDS,
      lockRenewTime: 2 * TICK_MILLISECONDS,
      stalledInterval: TICK_MILLISECONDS,
      runRetryDelay: TICK_MILLISECONDS,
      // BullMQ would also count the stalls of a job that only waited for its turn beside a deadly one.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
    });
    // The Connection tells of a lost server, and a job whose lock was lost is run again.
    return worker.on("error", () => undefined);
  }

  private beat(): void {
    if (this.connection.isUp) void Promise.allSettled([this.ledger.announce(this.entry), this.ledger.tidy()]);
  }

  /** If a thread dies this throws, the job leaves the queue without a reply, and its run sends it again. */
  private async process(envelope: Envelope): Promise<void> {
    const { run, number } = envelope;
    const starts = await this.ledger.starts(run, number);
    if (starts === undefined) return;
    if (starts >= MOST_STARTS) {
      const failure = new InputError(`this job was given up, since ${starts} workers died while they ran it`);
      return this.ledger.reply(run, number, encode({ error: packError(failure) }));
    }
    // A job that was there when a worker died runs alone, so that a second death is known to be its doing.
    await this.turns.take(starts > 0, async () => {
      if (await this.ledger.start(run, number))
        await this.ledger.reply(run, number, encode(await this.answer(envelope)));
    });
  }

  private async answer(envelope: Envelope): Promise<JobReply> {
    let order: Order;
    try {
      order = decode(envelope.order);
      if (order.job.kind === "explore-shards") throw new Error("it needs memory that is shared with its run");
    } catch (error) {
      return { error: packError(new InputError(`a worker refused the job: ${messageOf(error)}`)) };
    }
    const { simulation } = (order.job.input ?? {}) as { simulation?: Simulation };
    return simulation?.kind === "own" ? this.simulate(order, simulation.name) : this.runOnThread(order, envelope);
  }

  /** A simulator cannot be handed to a thread. One that is a program does its work in processes of its own. */
  private async simulate({ job, limits }: Order, name: string): Promise<JobReply> {
    const simulators = new Map(this.options.simulators?.map((simulator) => [simulator.name, simulator]));
    if (!simulators.has(name)) {
      const message = `a worker was not started with the simulator ${quoted(name)}; name it to soundly worker in the same words`;
      return { error: packError(new InputError(message)) };
    }
    const platform: SimulatingPlatform = { ...nodePlatform, simulators };
    return replyToJob(job, limits, platform);
  }

  private async runOnThread({ job, limits }: Order, { run, number }: Envelope): Promise<JobReply> {
    const thread = this.idle.pop() ?? startWorker();
    this.threads.add(thread);
    let running = true;
    const stopIfWithdrawn = async (): Promise<void> => {
      if (this.connection.isUp && (await this.ledger.starts(run, number)) === undefined && running) thread.stop();
    };
    const watch = setInterval(() => stopIfWithdrawn().catch(() => undefined), TICK_MILLISECONDS);
    try {
      return await thread.run(job, limits);
    } finally {
      running = false;
      clearInterval(watch);
      this.idle.push(thread);
    }
  }
}
