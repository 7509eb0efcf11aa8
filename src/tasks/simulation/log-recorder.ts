import { InputError } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { Moment, Recorder } from "../../engines/simulation/runs/drive.js";
import { CUT_OFF, type Ending, type Event, RESET, type Simulation } from "../../engines/simulation/simulator.js";
import { csvWriter } from "../../languages/logs/csv-writer.js";
import type { CaseWriter, LogWriter, Value } from "../../languages/logs/writer.js";
import { xesWriter } from "../../languages/logs/xes-writer.js";
import type { Sink } from "../../languages/options.js";

const WRITERS = new Map([
  ["csv", csvWriter],
  ["xes", xesWriter],
]);
/** Text is held until there is this much, so memory does not grow with the log. */
const PIECE_CHARACTERS = 1 << 16;
const LABELS = { chain: [], scel: ["component"], own: ["component", "state"] } as const;

/** Streams runs as a log, each as a case whose id is its seed. */
export class LogRecorder implements Recorder {
  private readonly writer: LogWriter;
  private readonly labels: readonly ("component" | "state")[];
  private piece: string;
  private run?: { writer: CaseWriter; moment: Moment };

  constructor(
    private readonly sink: Sink,
    format: string,
    private readonly kind: Simulation["kind"],
    readonly observations: string[],
  ) {
    const writerFor = WRITERS.get(format);
    if (!writerFor) throw new InputError(`a log is written as csv or xes, not ${quoted(format)}`);
    this.labels = LABELS[kind];
    const columns = [
      ...this.labels.map((name) => ({ name, type: "string" })),
      ...observations.map((name) => ({ name, type: "float" })),
    ];
    this.writer = writerFor({ time: "number", columns });
    this.piece = this.writer.head;
  }

  // A net's log must replay on the net, so it holds the net's activities alone.
  begin(seed: number, moment: Moment, start: Event): void {
    this.run = { writer: this.writer.case(String(seed)), moment };
    this.piece += this.run.writer.head;
    if (this.kind !== "chain") this.step({ ...start, activity: RESET }, moment);
  }

  step(event: Event, moment: Moment): void {
    const { activity = "step" } = event;
    if (activity === "") return;
    const values: Value[] = this.labels.map((label) => event[label]);
    for (const value of moment.values) values.push(value);
    this.piece += this.run!.writer.event({ activity: String(activity), time: moment.time, values });
  }

  finish(ending: Ending | undefined): void {
    if (!this.run) return;
    if (!ending) this.step({ activity: CUT_OFF }, this.run.moment);
    this.piece += this.run.writer.tail;
    this.run = undefined;
  }

  async flush(least = PIECE_CHARACTERS): Promise<void> {
    const { piece } = this;
    if (piece.length < least) return;
    this.piece = "";
    await this.sink(piece);
  }

  /** Ends the log, and with it any run that a limit has cut off. */
  close(): Promise<void> {
    this.finish(undefined);
    this.piece += this.writer.tail;
    return this.flush(0);
  }
}
