import { LimitReached } from "../../../base/errors.js";
import { grouped } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import type { Replayer, ReplayOptions } from "../options.js";
import {
  type AlignmentModel,
  KIND_BITS,
  kindOf,
  LOG_MOVE,
  MODEL_MOVE,
  type Replay,
  type Undecided,
} from "./alignment.js";
import { AlignmentKernel, type Ending, INITIAL_MARKING, LONGEST_TRACE, type Path, SEARCH } from "./kernel.js";
import { type Labels, NO_LABEL, numberLabels } from "./labels.js";
import { Attempt, STRATEGIES } from "./replayers.js";
import { MOST_TOKENS, type Structure, structureOf } from "./structure.js";

/** Silent transitions that fill a place without bound are followed only so far in search of what a marking allows. */
const MOST_SILENT_STATES = 400;
/** What earlier traces left behind is dropped once it takes this share of the memory limit. */
const MOST_KEPT_MEMORY = 1 / 8;

/** Aligns traces over one list of activities with one model. Close it after use. */
export class Aligner {
  readonly labels: Labels;
  readonly structure: Structure;
  private kernel?: AlignmentKernel;
  private readonly allowed = new Map<number, number[]>();

  constructor(
    readonly model: AlignmentModel,
    activities: string[],
    options: ReplayOptions,
    private readonly context: Context,
  ) {
    this.labels = numberLabels(model.net, activities, options);
    this.structure = structureOf(model);
  }

  /** Throws LimitReached only when time is up, or on request. */
  async align(trace: Int32Array, replayer: Replayer, mostStates: number, listsAllowed = false): Promise<Replay> {
    const { labels, foreign } = this.labelsOf(trace);
    let attempt: Attempt | undefined;
    let outcome: Path | Pick<Undecided, "reason" | "limit">;
    try {
      if (labels.length > LONGEST_TRACE)
        throw new LimitReached("size", `a trace may have ${grouped(LONGEST_TRACE)} events`);
      attempt = new Attempt(await this.open(), labels, mostStates);
      const ending = await STRATEGIES[replayer](attempt);
      outcome = typeof ending === "string" ? failureOf(ending, mostStates) : ending;
    } catch (error) {
      if (!(error instanceof LimitReached) || error.limit === "time" || error.limit === "cancelled") throw error;
      outcome = { reason: error.message, limit: "resources" };
    }
    const states = attempt?.states ?? 0;
    const replay: Replay =
      "moves" in outcome
        ? {
            cost: outcome.cost + foreign,
            moves: foreign > 0 ? this.withForeign(trace, outcome.moves) : outcome.moves,
            states,
          }
        : { ...outcome, leastCost: (attempt?.leastCost ?? 0) + foreign, states };
    const allowed = listsAllowed && "moves" in outcome ? await this.allowedAlong(outcome) : undefined;
    if ((this.kernel?.workspace.bytes ?? 0) > MOST_KEPT_MEMORY * this.context.budget.megabytes * 2 ** 20) this.close();
    return allowed ? { ...replay, allowed } : replay;
  }

  async open(): Promise<AlignmentKernel> {
    return (this.kernel ??= await AlignmentKernel.open(this.model.net, this.labels, this.structure, this.context));
  }

  close(): void {
    this.kernel?.workspace.close();
    this.kernel = undefined;
    this.allowed.clear();
  }

  // An event that the net has no label for can only be a log move, so the search need not see it.
  private labelsOf(trace: Int32Array): { labels: Int32Array; foreign: number } {
    const { ofActivity } = this.labels;
    const labels = new Int32Array(trace.length);
    let length = 0;
    for (let position = 0; position < trace.length; position++) {
      if (ofActivity[trace[position]] !== NO_LABEL) labels[length++] = ofActivity[trace[position]];
    }
    return { labels: labels.subarray(0, length), foreign: trace.length - length };
  }

  private withForeign(trace: Int32Array, moves: Int32Array): Int32Array {
    const all: number[] = [];
    let position = 0;
    const passForeign = (): void => {
      for (; this.labels.ofActivity[trace[position]] === NO_LABEL; position++) all.push(LOG_MOVE);
    };
    passForeign();
    for (const move of moves) {
      all.push(move);
      if (kindOf(move) === MODEL_MOVE) continue;
      position++;
      passForeign();
    }
    return Int32Array.from(all);
  }

  private async allowedAlong({ moves, markings }: Path): Promise<number[][]> {
    const allowed: number[][] = [];
    let marking = INITIAL_MARKING;
    for (let step = 0; step < moves.length; step++) {
      if (kindOf(moves[step]) === LOG_MOVE || this.labels.ofTransition[moves[step] >> KIND_BITS] === NO_LABEL) continue;
      allowed.push(this.allowed.get(marking) ?? (await this.findAllowed(marking)));
      marking = markings[step];
    }
    return allowed;
  }

  /** The labels that can fire next in a marking, after silent transitions alone. */
  private async findAllowed(marking: number): Promise<number[]> {
    const kernel = await this.open();
    const allowed: number[] = [];
    for (const label of this.labels.names.keys()) {
      kernel.setTrace([label]);
      kernel.begin(marking, 0, 1, SEARCH.dijkstra);
      if ((await kernel.run(MOST_SILENT_STATES, 0)) === "found") allowed.push(label);
    }
    this.allowed.set(marking, allowed);
    return allowed;
  }
}

function failureOf(ending: Ending, mostStates: number): Pick<Undecided, "reason" | "limit"> {
  if (ending === "exhausted") return { reason: "no run of the model completes with the moves allowed", limit: "none" };
  if (ending === "overflow") {
    return { reason: `a place or the cost passed the limit of ${grouped(MOST_TOKENS)}`, limit: "resources" };
  }
  return {
    reason: `the limit of ${grouped(mostStates)} states was reached; raise it with --max-states`,
    limit: "states",
  };
}
