// Serves the kernel's requests from a Simulator: takes its steps, and keeps the row up to date.
import { InputError } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import { ENDINGS } from "../query.js";
import { DEADLOCK, type Ending, type Event, type Simulator } from "../simulator.js";
import { ENDED, OBSERVATIONS, STEPS, TIME, UNTIL_STEP, UNTIL_TIME } from "./row.js";

/** The most steps for one request, so that limits are checked often. */
export const STEPS_AT_ONCE = 1024;

export interface Drive {
  reset(seed: number): Promise<void> | undefined;
  advance(): Promise<void> | undefined;
  /** Called after each run. */
  finish(): Promise<void> | undefined;
  close(): void;
}

/** Watches the runs step by step, to log or replay them. */
export interface Recorder {
  /** The observations that it wants after each step. */
  observations: string[];
  begin(seed: number, moment: Moment, start: Event): void;
  step(event: Event, moment: Moment): void;
  /** Without an ending, the run was cut off. */
  finish(ending: Ending | undefined): void;
  /** Called between slices of work. */
  flush(): Promise<void>;
}

/** The present of a run. */
export interface Moment {
  readonly steps: number;
  readonly time: number;
  /** The values of the recorder's observations. */
  readonly values: Float64Array;
  explain?(): string;
}

/** The clocks and observations of the run under way, whatever kind of simulator makes it. */
export class Tracker implements Moment {
  ending: Ending | undefined;
  readonly values: Float64Array;
  explain?: () => string;
  private event: Event | undefined;

  /** `names` are the row's observations, of which the recorder's come last. */
  constructor(
    readonly row: Float64Array,
    readonly names: string[],
    readonly recorder?: Recorder,
  ) {
    this.values = row.subarray(row.length - (recorder?.observations.length ?? 0));
  }

  get steps(): number {
    return this.row[STEPS];
  }

  get time(): number {
    return this.row[TIME];
  }

  /** Whether the kernel's request has been served. */
  get hasArrived(): boolean {
    const { row } = this;
    return this.ending !== undefined || row[STEPS] >= row[UNTIL_STEP] || row[TIME] >= row[UNTIL_TIME];
  }

  reset(): void {
    this.row[STEPS] = this.row[TIME] = this.row[ENDED] = 0;
    this.ending = undefined;
  }

  /** Tells the recorder of a new run, given what the reset returned. */
  begin(seed: number, start: unknown): void {
    this.recorder?.begin(seed, this, { state: (start as Event | undefined)?.state });
  }

  /** Takes in what a step returned. A step that finds nothing to do also counts. */
  count(outcome: unknown): void {
    const { row } = this;
    const event = (this.event = eventOf(outcome));
    const time = event?.time ?? row[TIME] + 1;
    if (!(typeof time === "number" && time >= row[TIME] && time < Infinity)) {
      throw new InputError(`the time went from ${row[TIME]} to ${String(time)}`);
    }
    row[STEPS]++;
    row[TIME] = time;
    this.ending = !event ? "completed" : event.activity === DEADLOCK && !event.component ? "deadlock" : event.end;
    if (this.ending) row[ENDED] = 1;
  }

  /** Tells the recorder of the step that was counted last. */
  record(): void {
    const { event, recorder } = this;
    if (!event || !recorder) return;
    recorder.step(event, this);
    if (this.ending === "deadlock" && event.activity !== DEADLOCK) {
      recorder.step({ activity: DEADLOCK, state: event.state }, this);
    }
  }

  /** Stores an observation. One that the simulator does not know may be about how the run has ended. */
  observe(index: number, value: unknown): void {
    const name = this.names[index];
    if (typeof value === "number" || typeof value === "boolean") {
      this.row[OBSERVATIONS + index] = Number(value);
    } else if (value !== undefined && value !== null) {
      throw new InputError(`the observation ${quoted(name)} is neither a number nor true or false`);
    } else if (ENDINGS.includes(name)) {
      this.row[OBSERVATIONS + index] = Number(name === "terminated" ? this.ending !== undefined : this.ending === name);
    } else {
      throw new InputError(`there is no observation ${quoted(name)}`);
    }
  }
}

function eventOf(outcome: unknown): Event | undefined {
  if (outcome === false) return undefined;
  if (typeof outcome === "string") return { activity: outcome };
  if (outcome === undefined || outcome === null || outcome === true) return {};
  if (typeof outcome === "object" && !(outcome instanceof Promise)) return outcome;
  throw new InputError("a step must give an activity, an event or false, and must not be asynchronous");
}

/** `asks` tells which observations to ask the simulator for. */
export function driveSimulator(simulator: Simulator, tracker: Tracker, asks: (name: string) => boolean): Drive {
  const { names, recorder } = tracker;
  const asked = names.map(asks);
  const observe = (): void => {
    for (let index = 0; index < names.length; index++) {
      tracker.observe(index, asked[index] ? simulator.observe(names[index]) : undefined);
    }
  };
  tracker.explain = simulator.explain?.bind(simulator);
  return {
    reset(seed) {
      tracker.reset();
      const start = simulator.reset(seed);
      observe();
      return void tracker.begin(seed, start);
    },
    advance() {
      for (let taken = 1; ; taken++) {
        tracker.count(simulator.step());
        const last = tracker.hasArrived || taken === STEPS_AT_ONCE;
        if (last || tracker.values.length > 0) observe();
        tracker.record();
        if (last) return undefined;
      }
    },
    finish: () => void recorder?.finish(tracker.ending),
    close: () => undefined,
  };
}
