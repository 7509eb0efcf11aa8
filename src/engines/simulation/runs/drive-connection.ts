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

/** The steps asked for in vain are at most this share of a run or, where steps are quick, of the largest batch. */
const SHARE_AHEAD = 1 / 4;
const SHARE_OF_BATCH_AHEAD = 1 / 16;
const FIRST_BATCH = 64;
const LONGEST_QUOTE = 80;
/** A program may answer a batch all at once, so a slow one gets small batches, lest it be taken for hung. */
const BATCH_MILLISECONDS = 100;

export class ConnectionDrive implements Drive {
  private answers: unknown[] = [];
  private nextAnswer = 0;
  private unanswered = 0;
  private inRun = false;
  /** The steps that have been asked for and not yet read, and whether each, or just the last, has observations. */
  private stepsAhead = 0;
  private observesEach = false;
  /** The step that was read last still lacks its observations. It counts unless the run had ended before. */
  private halfRead = false;
  private counts = false;
  private mostSteps = 1;
  private askedAt = 0;
  private batchSteps = 0;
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

  advance(): Promise<void> | undefined {
    if (this.stepsAhead === 0) this.askForSteps();
    return this.readSteps() ? undefined : this.awaitSteps();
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

  private async awaitSteps(): Promise<void> {
    do await this.receive(this.waiting + 1);
    while (!this.readSteps());
  }

  /** Reads the answers that have arrived, and tells whether they were enough. */
  private readSteps(): boolean {
    const { tracker } = this;
    do {
      if (!this.halfRead) {
        if (this.waiting < 1) return false;
        const outcome = this.reply();
        if ((this.counts = tracker.ending === undefined)) tracker.count(outcome);
      }
      const observes = this.stepsAhead === 1 || this.observesEach;
      if ((this.halfRead = observes && this.waiting < this.questionCount)) return false;
      if (observes) this.observe();
      if (this.counts) tracker.record();
    } while (--this.stepsAhead > 0 && !(this.observesEach && tracker.hasArrived));
    return true;
  }

  private askForSteps(): void {
    const { row, steps, values } = this.tracker;
    const distance = row[UNTIL_TIME] === Infinity ? Math.ceil(row[UNTIL_STEP] - steps) : 1;
    this.observesEach = distance === 1 || values.length > 0;
    const ahead = Math.floor(Math.max(steps * SHARE_AHEAD, this.mostSteps * SHARE_OF_BATCH_AHEAD));
    const wanted = distance === 1 ? 1 + ahead : Math.min(distance, FIRST_BATCH + steps);
    const count = (this.batchSteps = this.stepsAhead = Math.min(wanted, this.mostSteps));
    this.askedAt = performance.now();
    const text = this.observesEach ? `step\n${this.questions}`.repeat(count) : "step\n".repeat(count) + this.questions;
    this.send(text, count + this.questionCount * (this.observesEach ? count : 1));
  }

  private observe(): void {
    const { asked, tracker } = this;
    for (let index = 0; index < asked.length; index++) tracker.observe(index, asked[index] ? this.reply() : null);
  }

  private send(requests: string, count: number): void {
    this.unanswered += count;
    this.connection.send(requests);
  }

  /** The answers that have arrived and are not yet read. */
  private get waiting(): number {
    return this.answers.length - this.nextAnswer;
  }

  private async receive(count: number): Promise<void> {
    while (this.waiting < count) {
      const arrived = await answersFrom(this.connection, this.budget);
      this.answers = this.answers.slice(this.nextAnswer).concat(arrived);
      this.nextAnswer = 0;
    }
    if (this.batchSteps === 0 || this.waiting < this.unanswered) return;
    const fitting = Math.ceil((this.batchSteps * BATCH_MILLISECONDS) / (performance.now() - this.askedAt));
    this.mostSteps = Math.min(fitting, 4 * this.mostSteps, STEPS_AT_ONCE);
    this.batchSteps = 0;
  }

  private reply(): unknown {
    const answer = unlessFault(this.answers[this.nextAnswer++]);
    if (this.waiting <= --this.unanswered) return answer;
    const stray = this.answers.slice(this.nextAnswer).find((each) => each instanceof StrayLine);
    throw new InputError(stray?.error ?? `it gave more answers than there were requests; ${ADVICE}`);
  }
}

/** What the other side gives as the names of its constants. It closes the connection. */
export async function askForConstants(connection: Connection, budget: Budget): Promise<unknown> {
  let answers: unknown[] = [];
  try {
    connection.send("constants\n");
    while (answers.length === 0) answers = await answersFrom(connection, budget);
    return (unlessFault(answers[0]) as { names?: unknown } | null)?.names;
  } finally {
    connection.close(answers.length === 1);
  }
}

async function answersFrom(connection: Connection, budget: Budget): Promise<unknown[]> {
  const lines = await whileChecking(connection.receive(), () => budget.check());
  const answers: unknown[] = [];
  for (const line of lines) for (const answer of answersIn(line)) answers.push(answer);
  return answers;
}

function unlessFault(answer: unknown): unknown {
  if (typeof answer === "object" && answer && "error" in answer) throw new InputError(String(answer.error));
  return answer;
}

const ADVICE = "messages belong on standard error";

/** A fault that counts once the answers before it have been read. */
class StrayLine {
  readonly error: string;

  constructor(line: string) {
    this.error = `it wrote a line that is not JSON: ${quoted(line.slice(0, LONGEST_QUOTE))}; ${ADVICE}`;
  }
}

function answersIn(line: string): unknown[] {
  try {
    const value: unknown = JSON.parse(line);
    return Array.isArray(value) ? value : [value];
  } catch {
    return [new StrayLine(line)];
  }
}
