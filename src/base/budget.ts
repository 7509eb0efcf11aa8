import { LimitReached } from "./errors.js";
import { type CommonOptions, DEFAULT_MEMORY_MEGABYTES, DEFAULT_TIMEOUT_SECONDS, type Progress } from "./options.js";

const MEGABYTE = 2 ** 20;
const MILLISECONDS_BETWEEN_PAUSES = 40;

/** Work that is long on a large model. It yields wherever it can be interrupted. */
export type Passes<Value = void> = Generator<void, Value>;

/** The time and memory that one task may use, and its line to the caller for progress and cancellation. */
export class Budget {
  readonly seconds: number;
  readonly megabytes: number;
  private deadline = 0;
  private lastPause = performance.now();
  private heldBytes = 0;

  constructor(
    private readonly options: CommonOptions,
    private readonly yieldToHost: () => Promise<void>,
  ) {
    this.seconds = options.timeout ?? DEFAULT_TIMEOUT_SECONDS;
    this.megabytes = options.memory ?? DEFAULT_MEMORY_MEGABYTES;
    this.restartClock();
  }

  /** Grants the whole time limit anew. `check` does so for each property. */
  restartClock(): void {
    this.deadline = performance.now() + this.seconds * 1000;
  }

  /** Leaves at least a tenth of the time limit, for explaining what has been found. */
  grantGrace(): void {
    this.deadline = Math.max(this.deadline, performance.now() + this.seconds * 100);
  }

  get secondsLeft(): number {
    return Math.max(0, this.deadline - performance.now()) / 1000;
  }

  get bytesLeft(): number {
    return this.megabytes * MEGABYTE - this.heldBytes;
  }

  /** Throws LimitReached once the time is up or the caller has cancelled. */
  check(): void {
    if (this.options.signal?.aborted) throw new LimitReached("cancelled", "stopped on request");
    if (performance.now() > this.deadline) {
      throw new LimitReached("time", `the time limit of ${this.seconds} s was reached; raise it with --timeout`);
    }
  }

  /** Call between slices of work: now and then it reports progress and lets the host run. Then it acts as `check`. */
  async pause(progress?: Progress): Promise<void> {
    if (performance.now() - this.lastPause > MILLISECONDS_BETWEEN_PAUSES) {
      if (progress) this.options.onProgress?.({ bytes: this.heldBytes, ...progress });
      await this.yieldToHost();
      this.lastPause = performance.now();
    }
    this.check();
  }

  /**
   * Runs the passes, with a pause before each. After a limit in a pause, another call goes on where this one stopped.
   * Passes that have ended or thrown have no value to give again.
   */
  async complete<Value>(passes: Passes<Value>): Promise<Value> {
    for (;;) {
      await this.pause();
      const pass = passes.next();
      if (pass.done) return pass.value;
    }
  }

  /** Accounts for memory about to be used, or throws LimitReached. */
  claim(bytes: number): void {
    if (bytes > this.bytesLeft) throw this.memoryLimit();
    this.heldBytes += bytes;
  }

  memoryLimit(): LimitReached {
    return new LimitReached("memory", `the memory limit of ${this.megabytes} MB was reached; raise it with --memory`);
  }

  release(bytes: number): void {
    this.heldBytes -= bytes;
  }
}
