import { InputError, LimitReached } from "../../base/errors.js";
import type { Progress } from "../../base/options.js";
import type { Effort } from "../../base/report.js";
import { listed, quoted } from "../../base/wording.js";
import type { Context } from "../../runtime/platform.js";
import type { Slices } from "./inquiry.js";
import type { Entry } from "./methods.js";

/** From that round on, a steady method gets a slice more every few rounds, until it has about half of the time. */
const EVEN_ROUNDS = 24;
const ROUNDS_PER_EXTRA_SLICE = 2;
const MOST_EXTRA_SLICES = 11;

interface Closable {
  close(): void;
}

interface Runner<Loaded, Value> {
  entry: Entry<Loaded>;
  slices?: Slices<Value>;
  kept: Closable[];
  effort: Effort;
  state: "running" | "finished" | "crowded out";
  failure?: LimitReached;
}

/** The entries that an engine option leaves. */
export function entriesFor<Loaded>(entries: Entry<Loaded>[], engine: string | undefined): Entry<Loaded>[] {
  const chosen = entries.filter((entry) => engine === undefined || entry.engine === engine);
  if (chosen.length > 0) return chosen;
  const engines = [...new Set(entries.flatMap((entry) => entry.engine ?? []))];
  throw new InputError(`the engine ${quoted(engine!)} does not apply here; choose ${listed(engines, "or")}`);
}

/**
 * Lets several methods take turns, a slice each. Turns go by count and not by the clock, so the same method answers on
 * every run. A method that runs out of memory while others hold some starts over once they are done.
 */
export class Turns<Loaded, Value> {
  /** Set once the state space is known to be infinite, where steadiness counts for nothing. */
  isEndless = false;
  private readonly runners: Runner<Loaded, Value>[];
  private round = 0;
  private next = 0;
  private extraSlices = 0;

  constructor(
    entries: Entry<Loaded>[],
    private readonly start: (loaded: Loaded, keep: (resource: Closable) => void) => Slices<Value>,
    private readonly context: Context,
  ) {
    this.runners = entries.map((entry) => ({
      entry,
      kept: [],
      effort: { method: entry.name, seconds: 0 },
      state: "running",
    }));
  }

  get effort(): Effort[] {
    return this.runners.map(({ effort }) => effort).filter(({ seconds }) => seconds > 0);
  }

  get isRunning(): boolean {
    return this.runners.some(({ state }) => state === "running");
  }

  /**
   * Does one slice, and gives the method's value if that was its last. Throws LimitReached when the time is up or no
   * method is left; after a new grant of time it may be called again.
   */
  async take(): Promise<{ value: Value; effort: Effort } | undefined> {
    const { budget } = this.context;
    budget.check();
    const runner = this.nextRunner();
    const started = performance.now();
    let slice: IteratorResult<Progress | undefined, Value> | undefined;
    try {
      runner.slices ??= this.start(await runner.entry.load(), (resource) => runner.kept.push(resource));
      slice = await runner.slices.next();
    } catch (failure) {
      if (!(failure instanceof LimitReached)) throw failure;
      this.fail(runner, failure);
    }
    runner.effort.seconds += (performance.now() - started) / 1000;
    if (slice?.done) {
      runner.state = "finished";
      return { value: slice.value, effort: runner.effort };
    }
    const progress = slice?.value;
    if (progress?.unit === "states") runner.effort.states = progress.done;
    // The caller must see this slice's answers even if the time ran out meanwhile; the next turn throws again.
    await budget.pause(progress).catch(() => undefined);
    return undefined;
  }

  async close(): Promise<void> {
    for (const runner of this.runners) {
      await runner.slices?.return(undefined as Value);
      release(runner);
    }
  }

  private fail(runner: Runner<Loaded, Value>, failure: LimitReached): void {
    release(runner);
    runner.slices = undefined;
    // A method that looked at the clock itself starts over, if a later property brings more time.
    if (failure.limit === "time" || failure.limit === "cancelled") return;
    const othersHoldMemory = this.runners.some((other) => other.slices && other.state === "running");
    runner.state = failure.limit === "memory" && othersHoldMemory && !runner.failure ? "crowded out" : "finished";
    runner.failure = failure;
  }

  private nextRunner(): Runner<Loaded, Value> {
    const running = this.runners.filter(({ state }) => state === "running");
    if (running.length === 0) return this.secondChance();
    const waitOf = ({ entry }: Runner<Loaded, Value>): number =>
      this.isEndless ? (entry.waitsIfEndless ?? entry.waits) : entry.waits;
    this.round = Math.max(this.round, Math.min(...running.map(waitOf)));
    for (;;) {
      const runner = this.runners[this.next];
      const isDue = runner.state === "running" && waitOf(runner) <= this.round;
      if (isDue && runner.entry.isSteady && !this.isEndless) {
        const due = Math.min(MOST_EXTRA_SLICES, (this.round - EVEN_ROUNDS) / ROUNDS_PER_EXTRA_SLICE);
        if (this.extraSlices++ < due) return runner;
        this.extraSlices = 0;
      }
      this.next = (this.next + 1) % this.runners.length;
      if (this.next === 0) this.round++;
      if (isDue) return runner;
    }
  }

  private secondChance(): Runner<Loaded, Value> {
    const runner = this.runners.find(({ state }) => state === "crowded out");
    if (!runner) {
      const failure = this.runners.find((each) => each.failure)?.failure;
      throw failure ?? new LimitReached("size", "no method that applies to this net can decide it");
    }
    runner.state = "running";
    return runner;
  }
}

function release({ kept }: { kept: Closable[] }): void {
  for (const resource of kept.splice(0)) resource.close();
}
