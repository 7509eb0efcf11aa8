// Runs one task on many inputs.
import { Budget } from "../../base/budget.js";
import { InputError, LimitReached, messageOf } from "../../base/errors.js";
import type { Report, Result } from "../../base/report.js";
import type { Input, NamedContent } from "../../languages/input.js";
import type { Options } from "../../languages/options.js";
import { inlineExecutor } from "../../runtime/executor.js";
import { mapInOrder } from "../../runtime/in-order.js";
import { handleJob } from "../jobs.js";
import { joinQueue, type QueueOptions } from "../queue.js";
import { checkLimits, type Host, reportOn } from "../session.js";
import { type FileJob, type FileTask, fileTasks } from "./file-job.js";
import { load, unpackedLength } from "./load.js";

export type Inputs = Iterable<Input> | AsyncIterable<Input>;

export interface BatchOptions extends Options, QueueOptions {
  earlier?: EarlierReports;
}

/** Lets a batch take over the Reports of an earlier one. */
export interface EarlierReports {
  /** A digest of the whole job. The Report gets it as its `fingerprint`, unless it has an error or an `unknown`. */
  fingerprint(job: FileJob): string;
  recall(name: string, fingerprint: string): Report | undefined;
}

export type BatchReport = Report & { fingerprint?: string };

/** This many small files are done before a worker would have warmed up. */
const FEW_FILES = 8;
const SMALL_FILE_BYTES = 2 ** 18;
/**
 * Each worker optimises the code for itself, which keeps a second core busy for its first seconds. So a run takes half
 * the cores until a trial shows that it will be long.
 */
const TRIAL_SECONDS = 5;
const LONG_RUN_SECONDS = 8;
/** How far the others may run ahead of a slow file. */
const MOST_REPORTS_HELD = 1024;
const ACTIVITIES = { check: "checking", explore: "exploring", info: "reading" };

/** The Reports in the order of the inputs. It throws only for bad options, or if the queue cannot be reached. */
export async function* batch(
  task: FileTask,
  inputs: Inputs,
  options: BatchOptions,
  host: Host,
): AsyncGenerator<BatchReport> {
  const total = Array.isArray(inputs) ? inputs.length : undefined;
  if (!Object.hasOwn(fileTasks, task)) throw new InputError("a batch can run check, explore or info");
  if ((options.repaired ?? options.csv) && total !== 1)
    throw new InputError("--repaired and --csv take one model at a time");
  checkLimits(options);
  const queue = await joinQueue(options, host).catch((error: unknown) => {
    if (!options.signal?.aborted) throw error;
  });
  const run = new BatchRun(task, total, options, queue ? { ...host, executor: queue } : host);
  try {
    if (!options.signal?.aborted) yield* run.reports(inputs);
  } finally {
    run.stop();
    await queue?.close();
  }
}

/** The clock of a batch. The time limit is each file's own, and is kept where that file is run. */
class BatchBudget extends Budget {
  override check(): void {
    this.restartClock();
    super.check();
  }
}

/** Starts the work on one input, or gives what is already known. Nothing comes of a job that is abandoned. */
type Step = () => Promise<BatchReport | undefined>;

class BatchRun {
  private readonly stopping = new AbortController();
  private readonly signal: AbortSignal;
  private readonly budget: Budget;
  /** The options that a Report depends on. */
  private readonly question: Options;
  private readonly started = performance.now();
  private done = 0;
  private isLong = false;

  constructor(
    private readonly task: FileTask,
    private readonly total: number | undefined,
    private readonly options: BatchOptions,
    private readonly host: Host,
  ) {
    this.signal = this.stopping.signal;
    options.signal?.addEventListener("abort", () => this.stop(), { signal: this.signal });
    this.budget = new BatchBudget({ ...options, signal: this.signal }, host.platform.yieldToHost);
    this.question = questionOf(options);
  }

  async *reports(inputs: Inputs): AsyncGenerator<BatchReport> {
    const window = { running: () => this.width(), held: () => this.width() + MOST_REPORTS_HELD };
    for await (const report of mapInOrder(this.steps(inputs), (step) => this.counting(step), window)) {
      if (!report) return;
      yield report;
    }
  }

  stop(): void {
    this.stopping.abort();
  }

  /** How many files are under way at once. */
  private width(): number {
    const { executor, pool, platform } = this.host;
    // A queue keeps one job waiting for each that runs, so that no worker idles during a round trip.
    if (executor) return 2 * executor.width;
    if (!pool) return 1;
    const seconds = (performance.now() - this.started) / 1000;
    const secondsLeft = (seconds * ((this.total ?? Infinity) - this.done)) / (this.done + 1);
    this.isLong ||= seconds > TRIAL_SECONDS && Math.max(seconds, secondsLeft) > LONG_RUN_SECONDS;
    return this.options.threads ?? (this.isLong ? platform.cores : Math.ceil(platform.cores / 2));
  }

  /** Work on this thread is done here, so that it holds back the next input. */
  private async *steps(inputs: Inputs): AsyncGenerator<Step> {
    const { task, question: options } = this;
    for await (const input of inputs) {
      const file = await load(input);
      const { name, content } = file;
      const job = typeof content === "string" || ArrayBuffer.isView(content) ? { task, name, content, options } : null;
      const fingerprint = job ? this.options.earlier?.fingerprint(job) : undefined;
      const recalled = fingerprint === undefined ? undefined : this.options.earlier!.recall(name, fingerprint);
      if (!recalled && job && !this.staysHere(job)) {
        yield async () => this.stamped(await this.runElsewhere(job), fingerprint);
      } else {
        const report = recalled ?? this.stamped(await this.runHere(file), fingerprint);
        yield async () => report;
      }
      if (this.signal.aborted) return;
      // Lets Ctrl-C through. It may be seen here first, and then ends the next input's work.
      await this.budget.pause().catch(() => undefined);
    }
  }

  private staysHere({ content }: FileJob): boolean {
    const { task, total = Infinity } = this;
    // The check of a lone file shares out its own jobs.
    if (this.host.executor) return total === 1 && task === "check";
    return total === 1 || (total <= FEW_FILES && unpackedLength(content) <= SMALL_FILE_BYTES);
  }

  private runHere(file: NamedContent): Promise<Report> {
    return fileTasks[this.task](file, { ...this.options, signal: this.signal }, this.host);
  }

  /** Each file is a run of its own to the Executor, so that its failure ends no other. */
  private async runElsewhere(job: FileJob): Promise<Report | undefined> {
    const { platform, pool, executor = pool?.executor(1) ?? inlineExecutor(handleJob) } = this.host;
    let report: Report | undefined;
    try {
      const context = { platform, executor, budget: this.budget };
      for await (report of executor.run<Report>([{ kind: "file", input: job }], context));
    } catch (error) {
      if (this.signal.aborted) return undefined;
      const failure = error instanceof LimitReached ? error : new InputError(messageOf(error));
      report = await reportOn(job, job.options, { platform }, () => Promise.reject(failure));
    }
    return report;
  }

  private stamped(report: Report | undefined, fingerprint: string | undefined): BatchReport | undefined {
    const repeats = report && !report.error && !this.signal.aborted && !report.results.some(isUnknown);
    return repeats && fingerprint ? { ...report, fingerprint } : report;
  }

  private async counting(step: Step): ReturnType<Step> {
    const report = await step();
    const progress = { activity: ACTIVITIES[this.task], done: ++this.done, total: this.total, unit: "files" };
    if (this.total !== 1 && !this.signal.aborted) this.options.onProgress?.(progress);
    return report;
  }
}

/** Another run may get further, on a machine that is faster or less busy. */
function isUnknown({ verdict }: Result): boolean {
  return verdict === "unknown";
}

/** Options that say where and how the work is done. They are no part of a job. */
const PLACEMENT = new Set<string>(["threads", "signal", "queue", "reconnect", "earlier"]);

function questionOf(options: BatchOptions): Options {
  const entries = Object.entries(options).filter(
    ([name, value]) => !PLACEMENT.has(name) && value !== undefined && typeof value !== "function",
  );
  return Object.fromEntries(entries.sort(([left], [right]) => (left < right ? -1 : 1)));
}
