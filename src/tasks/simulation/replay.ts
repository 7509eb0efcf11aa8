// One run, step by step.
import { InputError, resultOfFailure } from "../../base/errors.js";
import type { Table } from "../../base/figure.js";
import type { Outcome, Result } from "../../base/report.js";
import { listed, quoted } from "../../base/wording.js";
import { runBatch } from "../../engines/simulation/estimation/batches.js";
import type { Moment, Recorder } from "../../engines/simulation/runs/drive.js";
import { DEADLOCK, type Ending, type Event, RESET } from "../../engines/simulation/simulator.js";
import { QueryReader } from "../../languages/multiquatex/index.js";
import type { Subject } from "./subject.js";

/** A longer replay shows its end. */
const MOST_ROWS = 10_000;
const COLUMNS = ["step", "time", "component", "activity", "state"];

/** Makes runs of at most `steps` steps: `count` of them from a root seed, or the one that `replays` names. */
export function recordRuns(
  { simulation, context }: Subject,
  runs: { seed: number; count: number } | { replays: number },
  steps: number,
  recorder: Recorder,
): Promise<unknown> {
  const reader = new QueryReader(() => undefined);
  const entries = reader.read(`E[ at(${steps}, "steps") ]`).map(({ entry }) => entry);
  const batch = {
    simulation,
    program: reader.program,
    entries,
    seed: 0,
    stream: 0,
    first: 0,
    count: 1,
    stepLimit: steps,
  };
  return runBatch({ ...batch, ...runs }, context, recorder);
}

/** `follow` keeps the steps of one component. */
export async function replay(
  subject: Subject,
  seed: number,
  steps: number,
  observations: string[],
  follow: string | undefined,
): Promise<Outcome> {
  const recorder = new TableRecorder(observations, follow);
  const result = await recordRuns(subject, { replays: seed }, steps, recorder).then(
    (): Result => ({ property: "steps", value: recorder.steps, details: { ending: recorder.ending ?? "cut off" } }),
    (error: unknown) => resultOfFailure("steps", error),
  );
  if (follow !== undefined && !recorder.components.has(follow) && !result.error) {
    const known = [...recorder.components].map(quoted);
    throw new InputError(
      `${quoted(follow)} takes no step in this run${known.length > 0 ? `; ${listed(known)} do` : ""}`,
    );
  }
  return { results: [result], figures: [recorder.table(`The run with seed ${seed}`)] };
}

class TableRecorder implements Recorder {
  steps = 0;
  ending?: Ending;
  readonly components = new Set<string>();
  private readonly rows: Table["rows"] = [];
  /** A component that stays stuck is shown once. */
  private readonly stuck = new Set<string | undefined>();

  constructor(
    readonly observations: string[],
    private readonly follow: string | undefined,
  ) {}

  begin(_: number, moment: Moment, start: Event): void {
    this.step({ ...start, activity: RESET }, moment);
  }

  step({ activity = "step", component, state }: Event, moment: Moment): void {
    this.steps = moment.steps;
    if (component !== undefined) this.components.add(component);
    if (component !== undefined && component !== (this.follow ?? component)) return;
    if (activity !== DEADLOCK) this.stuck.delete(component);
    else if (this.stuck.has(component)) return;
    else this.stuck.add(component);
    const cells = [
      moment.steps,
      moment.time,
      component,
      activity || "(silent)",
      state,
      ...moment.values,
      moment.explain?.(),
    ];
    if (this.rows.push(cells.map((cell) => cell ?? null)) === 2 * MOST_ROWS) this.rows.splice(0, MOST_ROWS);
  }

  finish(ending: Ending | undefined): void {
    this.ending = ending;
  }

  flush(): Promise<void> {
    return Promise.resolve();
  }

  /** Without the columns that say nothing. */
  table(title: string): Table {
    const rows = this.rows.slice(-MOST_ROWS);
    const tells = (_: unknown, column: number): boolean =>
      rows.some((row) => row[column] !== null && (column !== 1 || row[1] !== row[0]));
    const columns = [...COLUMNS, ...this.observations, "detail"];
    const kept = columns.map(tells);
    const shown = <Cell>(row: Cell[]): Cell[] => row.filter((_, column) => kept[column]);
    return { kind: "table", title, columns: shown(columns), rows: rows.map(shown) };
  }
}
