import type { Expression } from "../../base/expression.js";
import type { Progress } from "../../base/options.js";
import type { Context } from "../../runtime/platform.js";
import type { Feature, Net, Run } from "./net.js";
import type { Pump } from "./pump.js";

/**
 * Every property of a net comes down to goals of two kinds.
 * - `reach`: some reachable marking satisfies the target.
 * - `recur`: from every reachable marking, some marking that satisfies the target can be reached.
 * A target is a condition on places, and may use the atoms `enabled` and `DEADLOCK`.
 */
export interface Goal {
  kind: "reach" | "recur";
  target: Expression;
}

export interface Answer {
  holds: boolean;
  /** The method that proved it, in words for the user. */
  method: string;
  /**
   * For a `reach` goal that holds, a run to the target. For a `recur` goal that fails, a run to a marking from which the
   * target cannot be reached. It is worked out on demand, by a new search if a limit has closed the method's own.
   */
  run?: () => Run | Promise<Run>;
  /** Where the run ends with no way left to the target of `goal`: the index of the firing that closed the last one. */
  fatalStep?: (goal: Goal) => number | undefined;
}

/** The goals asked of one net, shared by the methods that work on them. */
export interface Inquiry {
  readonly net: Net;
  /** Set while the OR-joins have yet to get their guards. Only the scouts of methods.ts work then. */
  readonly lacksGuards?: boolean;
  readonly goals: readonly Goal[];
  /** Whether one method was forced, so that no other takes turns with it. */
  readonly isAlone?: boolean;
  /** Whether a goal is unanswered and still wanted. */
  isOpen(goal: Goal): boolean;
  /** Records a proved answer. The first answer to a goal stands. */
  answer(goal: Goal, answer: Answer): void;
  /** Set once the net is proved unbounded. */
  readonly pump?: Pump;
  /** Records a proof that the net is unbounded. */
  notePump?(pump: Pump): void;
}

/** Work done in slices. Each `yield` ends about 10 ms of work, measured by count so that runs repeat exactly. */
export type Slices<Value = void> = AsyncGenerator<Progress | undefined, Value>;

/** One way to answer goals. The methods that apply to a net take turns, a slice each. */
export interface Method {
  /** What it accepts beyond weighted arcs. */
  features: Feature[];
  /**
   * Answers the open goals that it can, and returns when it can do no more. It need not watch the clock: its caller
   * stops resuming it. It passes what must be freed to `keep`, which closes it once all runs have been read, or as soon
   * as the method throws LimitReached. The answers given until then stand.
   */
  search(inquiry: Inquiry, context: Context, keep: (resource: { close(): void }) => void): Slices;
}

/** The size of a whole state space. */
export interface Census {
  states: bigint;
  /** One for each marking and enabled transition; an OR-split has one for each subset. */
  edges: bigint;
  maxTokensInPlace: number;
  maxTokensInMarking: number;
}

/** Runs sliced work to its end, within the budget. */
export async function finish<Value>(slices: Slices<Value>, { budget }: Context): Promise<Value> {
  try {
    for (;;) {
      const slice = await slices.next();
      if (slice.done) return slice.value;
      await budget.pause(slice.value);
    }
  } finally {
    await slices.return(undefined as Value);
  }
}
