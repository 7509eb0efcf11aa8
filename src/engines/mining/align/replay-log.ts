// Aligns all variants of a log, on this thread and, if that takes long, on the executor's.
import { InputError, LimitReached } from "../../../base/errors.js";
import { checkChoice, checkCount } from "../../../base/option-checks.js";
import type { Job } from "../../../runtime/executor.js";
import type { Context } from "../../../runtime/platform.js";
import type { Variants } from "../log.js";
import { MINING_DEFAULTS, REPLAYERS, type ReplayOptions } from "../options.js";
import { Aligner } from "./aligner.js";
import { type AlignmentModel, isAligned, type Replay } from "./alignment.js";
import { NO_LIMIT } from "./kernel.js";
import type { Labels } from "./labels.js";
import { type Reachability, settleReachability } from "./reachability.js";

/** Work that ends within this time is not worth starting a thread for. */
const SECONDS_ALONE = 0.3;
const JOBS_FOR_EACH_THREAD = 8;
/** Traces that need more states wait until the others are done, so that a time limit leaves few undecided. */
const STATES_AT_FIRST = 200_000;
/** Each further round allows this many times more. */
const GROWTH = 16;

export interface LogReplay {
  labels: Labels;
  reachability: Reachability;
  /** By variant. Absent if the replayer needs a completion that was not found. */
  replays?: Replay[];
}

export interface ReplayRequest extends ReplayOptions {
  /** Records what the model allows along each alignment, for precision. */
  listsAllowed?: boolean;
  /** Gives up at the first variant that is undecided, and stays on this thread. */
  allOrNothing?: boolean;
}

export interface AlignJob {
  model: AlignmentModel;
  activities: string[];
  traces: Int32Array[];
  request: ReplayRequest & { maxStates: number };
}

export async function replayLog(
  log: Variants,
  model: AlignmentModel,
  options: ReplayRequest,
  context: Context,
): Promise<LogReplay> {
  const { replayer = "auto", ban, replace, swap, listsAllowed, allOrNothing } = options;
  checkOptions(options);
  const maxStates = Math.min(
    NO_LIMIT,
    options.maxStates ?? (replayer === "auto" ? NO_LIMIT : MINING_DEFAULTS.maxStates),
  );
  const aligner = new Aligner(model, log.activities, options, context);
  const { labels } = aligner;
  const reachability = await settleReachability(
    model,
    replayer === "prefix" ? Math.min(maxStates, STATES_AT_FIRST) : maxStates,
    context,
  ).catch((error: unknown): Reachability => ({ verdict: "unknown", reason: limitOf(error).message }));
  if (reachability.verdict !== "holds" && replayer !== "prefix") return { labels, reachability };

  const runner = new Runner(log, aligner, context);
  const request = { replayer, ban, replace, swap, listsAllowed, maxStates };
  let stop: string | undefined;
  try {
    if (allOrNothing) stop = await runner.runUntilUndecided(request);
    else await runner.runEasyFirst(request);
  } catch (error) {
    stop = limitOf(error).message;
  } finally {
    aligner.close();
  }
  return { labels, reachability, replays: runner.replaysAfter(stop) };
}

function limitOf(error: unknown): LimitReached {
  if (error instanceof LimitReached) return error;
  throw error;
}

function checkOptions({ replayer, maxStates, ban = [], replace = [], swap = [] }: ReplayOptions): void {
  checkChoice("--replayer", replayer, REPLAYERS);
  checkCount("--max-states", maxStates);
  if (replayer !== "a-star" && ban.length + replace.length + swap.length > 0) {
    throw new InputError("--ban, --replace and --swap need --replayer a-star");
  }
}

/** Fills in the replays of variants. */
class Runner {
  private readonly replays: (Replay | undefined)[] = [];
  /** What earlier attempts proved of a variant that waits for its next. */
  private readonly leastCosts = new Map<number, number>();
  private readonly started = performance.now();

  constructor(
    private readonly log: Variants,
    private readonly aligner: Aligner,
    private readonly context: Context,
  ) {}

  /** The variants that were not reached are undecided for the given reason. */
  replaysAfter(reason = ""): Replay[] {
    return this.log.variants.map(
      (_, index) =>
        this.replays[index] ?? { reason, limit: "resources", leastCost: this.leastCosts.get(index) ?? 0, states: 0 },
    );
  }

  async runEasyFirst(request: AlignJob["request"]): Promise<void> {
    let waiting = [...this.log.variants.keys()];
    for (let maxStates = STATES_AT_FIRST; maxStates < request.maxStates && waiting.length > 0; maxStates *= GROWTH) {
      try {
        await this.run(waiting, { ...request, maxStates });
      } finally {
        waiting = waiting.filter((index) => this.takeBack(index));
      }
    }
    await this.run(waiting, request);
  }

  /** Gives the reason for the first undecided variant. Long traces go first, since they are the likeliest to be. */
  async runUntilUndecided(request: AlignJob["request"]): Promise<string | undefined> {
    const { variants } = this.log;
    const lengthOf = (index: number): number => variants[index].trace.length;
    for (const index of [...variants.keys()].sort((left, right) => lengthOf(right) - lengthOf(left))) {
      await this.context.budget.pause();
      const replay = (this.replays[index] = await alignOne(this.aligner, variants[index].trace, request));
      if (!isAligned(replay)) return replay.reason;
    }
    return undefined;
  }

  /** Forgets a replay that only lacked states, but for the cost that it proved. Gives whether it did. */
  private takeBack(index: number): boolean {
    const replay = this.replays[index];
    if (!replay || isAligned(replay) || replay.limit !== "states") return false;
    this.leastCosts.set(index, replay.leastCost);
    this.replays[index] = undefined;
    return true;
  }

  private async run(indexes: number[], request: AlignJob["request"]): Promise<void> {
    const { budget, executor } = this.context;
    for (const [done, index] of indexes.entries()) {
      const isSlow = performance.now() - this.started > SECONDS_ALONE * 1000;
      if (isSlow && executor.width > 1 && done + 1 < indexes.length) return this.share(indexes.slice(done), request);
      await budget.pause({ activity: "aligning", done, total: indexes.length, unit: "variants" });
      this.replays[index] = await alignOne(this.aligner, this.log.variants[index].trace, request);
    }
  }

  private async share(indexes: number[], request: AlignJob["request"]): Promise<void> {
    const { log, context } = this;
    this.aligner.close();
    const size = Math.ceil(indexes.length / (context.executor.width * JOBS_FOR_EACH_THREAD));
    const jobs: Job<AlignJob>[] = [];
    for (let first = 0; first < indexes.length; first += size) {
      // A trace is a view of the whole log's events, all of which would travel with it.
      const traces = indexes.slice(first, first + size).map((index) => log.variants[index].trace.slice());
      jobs.push({ kind: "align", input: { model: this.aligner.model, activities: log.activities, traces, request } });
    }
    let done = 0;
    for await (const replays of context.executor.run<Replay[]>(jobs, context)) {
      for (const replay of replays) this.replays[indexes[done++]] = replay;
      await context.budget.pause({ activity: "aligning", done, total: indexes.length, unit: "variants" });
    }
  }
}

function alignOne(aligner: Aligner, trace: Int32Array, request: AlignJob["request"]): Promise<Replay> {
  return aligner.align(trace, request.replayer ?? "auto", request.maxStates, request.listsAllowed);
}

export async function alignTraces(
  { model, activities, traces, request }: AlignJob,
  context: Context,
): Promise<Replay[]> {
  const aligner = new Aligner(model, activities, request, context);
  try {
    const replays: Replay[] = [];
    for (const trace of traces) {
      await context.budget.pause();
      replays.push(await alignOne(aligner, trace, request));
    }
    return replays;
  } finally {
    aligner.close();
  }
}
