// Serves the kernel's requests over the line protocol. A round trip costs far more than a step, so requests go out in
// batches: the steps up to a known goal at once, and otherwise a growing number of steps ahead, each with its
// observations.
import type { Budget } from "../../../base/budget.js";
import { InputError } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import { whileChecking } from "../../../runtime/pool.js";
import { ENDINGS } from "../query.js";
import type { Connection } from "../simulator.js";
import { type Drive, STEPS_AT_ONCE, type Tracker } from "./drive.js";
import { UNTIL_STEP, UNTIL_TIME } from "./row.js";

/** The steps asked for in vain are at most this share of a run. */
const SHARE_AHEAD = 1 / 4;
const FIRST_BATCH = 64;
const LONGEST_QUOTE = 80;

export class ConnectionDrive implements Drive {
  private lines: string[] = [];
  private nextLine = 0;
  private unanswered = 0;
  private inRun = false;
  /** The steps that have been asked for and not yet read, and whether each, or just the last, has observations. */
  private stepsAhead = 0;
  private observesEach = false;
  private readonly questions: string;
  private readonly questionCount: number;
  private readonly asked: boolean[];

  constructor(
    private readonly connection: Connection,
    private readonly tracker: Tracker,
    private readonly budget: Budget,
  ) {
    this.asked = tracker.names.map((name) => !ENDINGS.includes(name));
    this.questionCount = this.asked.filter(Boolean).length;
    this.questions = tracker.names.map((name, index) => (this.asked[index] ? `observe ${name}\n` : "")).join("");
  }

  async reset(seed: number): Promise<void> {
    this.tracker.reset();
    this.inRun = true;
    this.send(`reset ${seed}\n${this.questions}`, 1 + this.questionCount);
    await this.receive(1);
    const start = this.reply();
    await this.receive(this.questionCount);
    this.observe();
    this.tracker.begin(seed, start);
  }

  async advance(): Promise<void> {
    const { tracker } = this;
    if (this.stepsAhead === 0) this.askForSteps();
    do {
      if (this.waiting < 1) await this.receive(1);
      const outcome = this.reply();
      const counts = tracker.ending === undefined;
      if (counts) tracker.count(outcome);
      if (--this.stepsAhead === 0 || this.observesEach) {
        if (this.waiting < this.questionCount) await this.receive(this.questionCount);
        this.observe();
      }
      if (counts) tracker.record();
    } while (this.stepsAhead > 0 && !(this.observesEach && tracker.hasArrived));
  }

  async finish(): Promise<void> {
    while (this.unanswered > 0) {
      if (this.waiting < 1) await this.receive(1);
      this.reply();
    }
    this.stepsAhead = 0;
    this.inRun = false;
    this.tracker.recorder?.finish(this.tracker.ending);
  }

  close(): void {
    this.connection.close(!this.inRun);
  }

  private askForSteps(): void {
    const { row, steps, values } = this.tracker;
    const distance = row[UNTIL_TIME] === Infinity ? Math.ceil(row[UNTIL_STEP] - steps) : 1;
    this.observesEach = distance === 1 || values.length > 0;
    const wanted = distance === 1 ? 1 + Math.floor(steps * SHARE_AHEAD) : Math.min(distance, FIRST_BATCH + steps);
    const count = (this.stepsAhead = Math.min(wanted, STEPS_AT_ONCE));
    const text = this.observesEach ? `step\n${this.questions}`.repeat(count) : "step\n".repeat(count) + this.questions;
    this.send(text, count + this.questionCount * (this.observesEach ? count : 1));
  }

  private observe(): void {
    this.asked.forEach((asked, index) => this.tracker.observe(index, asked ? this.reply() : null));
  }

  private send(requests: string, count: number): void {
    this.unanswered += count;
    this.connection.send(requests);
  }

  /** The lines that have arrived and are not yet read. */
  private get waiting(): number {
    return this.lines.length - this.nextLine;
  }

  private async receive(count: number): Promise<void> {
    while (this.waiting < count) {
      const arrived = await whileChecking(this.connection.receive(), () => this.budget.check());
      this.lines = this.lines.slice(this.nextLine).concat(arrived);
      this.nextLine = 0;
    }
  }

  private reply(): unknown {
    const line = this.lines[this.nextLine++];
    let reply: unknown;
    try {
      reply = JSON.parse(line);
    } catch {
      throw strayOutput("a line that is not JSON", line);
    }
    if (this.waiting > --this.unanswered) throw strayOutput("more lines than requests", line);
    if (typeof reply === "object" && reply && "error" in reply) throw new InputError(String(reply.error));
    return reply;
  }
}

function strayOutput(what: string, line: string): InputError {
  return new InputError(`it wrote ${what}: ${quoted(line.slice(0, LONGEST_QUOTE))}; messages belong on standard error`);
}
