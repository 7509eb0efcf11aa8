import { Budget } from "../base/budget.js";
import { InputError, LimitReached, messageOf, packError } from "../base/errors.js";
import { checkChoice, checkCount } from "../base/option-checks.js";
import type { CommonOptions } from "../base/options.js";
import { mergeOutcomes, type Outcome, type Report } from "../base/report.js";
import { REDUCTION_MODES } from "../engines/nets/options.js";
import { type Input, nameOf } from "../languages/input.js";
import type { Contents } from "../languages/notation.js";
import { detectNotation, notationNamed } from "../languages/notations.js";
import type { Options } from "../languages/options.js";
import { withSource } from "../languages/source.js";
import { type Executor, inlineExecutor, type Job, type JobLimits, type JobReply } from "../runtime/executor.js";
import type { Context, Platform } from "../runtime/platform.js";
import type { WorkerPool } from "../runtime/pool.js";
import { idleOptions, type Opened } from "./idle-options.js";
import { handleJob } from "./jobs.js";
import type { QueueHost } from "./queue.js";

const SINKS = ["output", "repaired", "csv", "log"];

/** What an entry hands down to every task. */
export interface Host extends QueueHost {
  platform: Platform;
  pool?: WorkerPool;
  /** Takes the place of the pool, for work that goes to other machines. */
  executor?: Executor;
}

export function contextFor({ platform, pool, executor }: Host, options: CommonOptions): Context {
  const threads = options.threads ?? platform.cores;
  return {
    platform,
    executor: executor ?? (pool && threads > 1 ? pool.executor(threads) : inlineExecutor(handleJob)),
    budget: new Budget(options, platform.yieldToHost),
  };
}

/** What a worker does with a job. It never rejects. */
export async function replyToJob(job: Job, limits: JobLimits, platform: Platform): Promise<JobReply> {
  try {
    return { output: await handleJob(job, contextFor({ platform }, limits)) };
  } catch (error) {
    return { error: packError(error) };
  }
}

/** Reads an input. The Report of the task in hand gets its notes. */
export type Open = (input: Input) => Promise<Contents>;

/**
 * Runs a task and makes a Report of its outcome, named after `input`. Bad input and limits end up in the Report, so
 * the promise does not reject.
 */
export async function reportOn(
  input: Input,
  options: Options,
  host: Host,
  task: (open: Open, context: Context) => Promise<Outcome>,
): Promise<Report> {
  const started = performance.now();
  const context = contextFor(host, options);
  const opened: Opened[] = [];
  const open: Open = (file) =>
    withSource(file, host.platform, async (source) => {
      const notation = file === input && options.from ? notationNamed(options.from) : detectNotation(source);
      const { read } = await notation.load();
      if (!read) throw new InputError(`${notation.title} can be written, but not read`);
      const contents = await read(source, options, context);
      opened.push({ notation: notation.name, contents });
      return contents;
    }).catch((error: unknown) => {
      if (file === input || !(error instanceof InputError)) throw error;
      throw new InputError(`${nameOf(file)}: ${error.message}`, error.problem);
    });

  let outcome: Outcome = { results: [] };
  let error: Report["error"];
  try {
    checkOptions(options);
    outcome = await task(open, context);
  } catch (failure) {
    if (failure instanceof LimitReached) {
      const properties = options.property?.length ? options.property : ["finished"];
      outcome.results = properties.map((property) => ({ property, verdict: "unknown", reason: failure.message }));
    } else {
      error = failure instanceof InputError ? failure.problem : { message: `internal error: ${messageOf(failure)}` };
    }
  }
  const notes = [...opened.map(({ contents }) => contents.notes), { warnings: idleOptions(opened, options) }];
  return {
    file: nameOf(input),
    notation: opened[0]?.notation,
    ...mergeOutcomes([...notes.map((note) => ({ results: [], ...note })), outcome]),
    ...(error && { error }),
    seconds: (performance.now() - started) / 1000,
  };
}

// The mistakes that a caller without types makes most.
function checkOptions(options: Options): void {
  checkLimits(options);
  checkChoice("--reduce", options.reduce, REDUCTION_MODES);
  const { property = [], properties = "" } = options;
  if (!Array.isArray(property)) throw new InputError('the option property is a list, such as ["sound"]');
  if (typeof properties !== "string")
    throw new InputError("the option properties is the text of a file; a list goes in property");
  for (const [name, value] of Object.entries(options)) {
    if (SINKS.includes(name) && typeof value === "string")
      throw new InputError(`the option ${name} is a function that receives text, and not the name of a file`);
  }
}

export function checkLimits({ timeout = 1, memory = 1, threads, seed = 0 }: CommonOptions): void {
  if (!(timeout > 0)) throw new InputError("--timeout must be a number of seconds above 0");
  if (!(memory > 0)) throw new InputError("--memory must be a number of megabytes above 0");
  checkCount("--threads", threads);
  if (!Number.isSafeInteger(seed) || seed < 0) throw new InputError("--seed must be a whole number from 0 up");
}

/** The drawings of a model, if the options ask for them. */
export async function drawingOf(contents: Contents, options: Options): Promise<Outcome> {
  return { results: [], figures: options.draw ? await contents.draw?.() : [] };
}
