// The replayers, as strategies over the kernel's one search.
import type { Replayer } from "../options.js";
import { type AlignmentKernel, type Ending, INITIAL_MARKING, type Path, SEARCH } from "./kernel.js";

/** Dijkstra's algorithm is so much cheaper for each state that the marking equation pays only beyond this many. */
const STATES_WITHOUT_ESTIMATE = 5000;
/** The heuristic replayer fixes the moves of this many events at a time, and may take back so many of its steps. */
const WINDOW = 3;
const MOST_BACKTRACKS = 2;

/** The search for one trace's alignment, which may start over several times within one allowance of states. */
export class Attempt {
  /** No alignment costs less. */
  leastCost = 0;
  private spent = 0;
  private isFromStart = true;
  private hasBegun = false;

  constructor(
    readonly kernel: AlignmentKernel,
    readonly trace: Int32Array,
    private readonly mostStates: number,
  ) {
    kernel.setTrace(trace);
  }

  get states(): number {
    return this.spent + (this.hasBegun ? this.kernel.states : 0);
  }

  /** By default it searches from the start to completion. */
  begin(search: number, until = this.trace.length + 1, marking = INITIAL_MARKING, position = 0): this {
    this.spent = this.states;
    this.hasBegun = true;
    this.isFromStart = position === 0;
    this.kernel.begin(marking, position, until, search);
    return this;
  }

  async run(mostStates = Infinity, mostBound?: number): Promise<Path | Ending> {
    const ending = await this.kernel.run(Math.min(mostStates, this.mostStates - this.spent), mostBound);
    if (this.isFromStart) this.leastCost = Math.max(this.leastCost, this.kernel.level);
    return ending === "found" ? this.kernel.path() : ending;
  }

  withEquation(completes = true): this {
    this.kernel.equation.prepare(this.trace, completes);
    return this;
  }
}

type Strategy = (attempt: Attempt) => Promise<Path | Ending>;

const dijkstra: Strategy = (attempt) => attempt.begin(SEARCH.dijkstra).run();
const linear: Strategy = (attempt) => attempt.withEquation().begin(SEARCH.linear).run();
const integer: Strategy = (attempt) => attempt.withEquation().begin(SEARCH.integer).run();

const auto: Strategy = async (attempt) => {
  const outcome = await attempt.begin(SEARCH.dijkstra).run(STATES_WITHOUT_ESTIMATE);
  if (outcome !== "too many states") return outcome;
  return attempt.kernel.equation.allows(0) ? linear(attempt) : attempt.run();
};

// Once every state that kept the first estimate has failed, the first event that none of them explained is split off.
const splitting: Strategy = async (attempt) => {
  const { kernel, trace } = attempt.withEquation();
  for (const splits: number[] = []; ; kernel.equation.splitAt(splits)) {
    let outcome = await attempt.begin(SEARCH.linear).run(Infinity, 0);
    while (outcome === "bound passed" && kernel.states === 1) outcome = await attempt.run(Infinity, kernel.level);
    if (outcome !== "bound passed") return outcome;
    const position = Math.min(kernel.furthest, trace.length - 1);
    if (position < 0 || splits.includes(position) || !kernel.equation.allows(splits.length + 1)) return attempt.run();
    splits.push(position);
  }
};

interface Step {
  path: Path;
  position: number;
  marking: number;
  /** What the rest of the trace was estimated to cost. */
  promised: number;
}

/**
 * Each step solves an integer program in which the moves of the next few events are exact and the rest obeys only the
 * marking equation, and commits to those moves. A step that costs more than promised takes back the one before it, a
 * bounded number of times; a dead end always does. The moves can thus fire, but need not be the cheapest.
 */
const heuristic: Strategy = async (attempt) => {
  const { kernel, trace } = attempt.withEquation();
  const steps: Step[] = [];
  for (let until = WINDOW, backtracks = 0; steps.at(-1)?.position !== trace.length + 1;) {
    const last = steps.at(-1);
    const position = until < trace.length ? until : trace.length + 1;
    const path = await attempt.begin(SEARCH.window, position, last?.marking, last?.position).run();
    if (typeof path === "string") {
      if (path !== "exhausted" || !steps.pop()) return path;
    } else if (last && kernel.level > last.promised && backtracks++ < MOST_BACKTRACKS) {
      steps.pop();
    } else {
      steps.push({ path, position, marking: path.markings.at(-1)!, promised: kernel.level - path.cost });
      until += WINDOW;
    }
  }
  const joined = (part: "moves" | "markings"): Int32Array =>
    Int32Array.from(steps.flatMap(({ path }) => [...path[part]]));
  return {
    cost: steps.reduce((sum, { path }) => sum + path.cost, 0),
    moves: joined("moves"),
    markings: joined("markings"),
  };
};

/** The bans, swaps and replacements that set a-star apart from ilp are in the kernel's tables. */
export const STRATEGIES: Record<Replayer, Strategy> = {
  auto,
  heuristic,
  "a-star": integer,
  "best-first": (attempt) => attempt.begin(SEARCH.tree).run(),
  dijkstra,
  ilp: integer,
  lp: linear,
  prefix: (attempt) => attempt.withEquation(false).begin(SEARCH.linear, attempt.trace.length).run(),
  splitting,
};

export const METHODS: Record<Replayer, string> = {
  auto: "optimal alignments (Dijkstra, then A* with the marking equation)",
  heuristic: "heuristic alignments from repeated integer programs, which need not be optimal",
  "a-star": "A* with the integer marking equation, and bans, swaps and replacements",
  "best-first": "best-first search of the tree of moves",
  dijkstra: "Dijkstra's algorithm",
  ilp: "A* with the integer marking equation",
  lp: "A* with the relaxed marking equation",
  prefix: "prefix alignments, which may end in any marking",
  splitting: "A* with the extended marking equation and splitting",
};
