import { LimitReached } from "../../../base/errors.js";
import { type Expression, flatten } from "../../../base/expression.js";
import { grouped } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import { enabledTransition } from "../conditions.js";
import { finish, type Goal, type Inquiry, type Slices } from "../inquiry.js";
import type { Run } from "../net.js";
import { conditionBit, type Explorer, type Plan } from "./explorer.js";
import { fatalStep, findBottoms, runTo } from "./graph.js";
import { Search } from "./search.js";

/** A state space that is known to be infinite is searched this far for a refutation. */
const MOST_STATES_IF_INFINITE = 2 ** 22;

/** The transitions of a target that says no more than that one of them is enabled. */
export function enabledOnly(target: Expression): number[] | undefined {
  const transitions = flatten(target, "||").map(enabledTransition);
  return transitions.every((transition) => transition !== undefined) ? transitions : undefined;
}

/** Gives each of some goals its bits of the masks, and turns what a search sees of them into answers. */
export class GoalWatch {
  readonly plan: Plan;
  readonly bits = new Map<Goal, number[]>();
  private nextLookForTraps = 0;

  constructor(
    private readonly inquiry: Inquiry,
    goals: Goal[],
    readonly method: string,
    private readonly context: Context,
    stubborn?: Expression[],
  ) {
    const conditions: Expression[] = [];
    const recurring: number[] = [];
    for (const goal of goals) {
      const transitions = enabledOnly(goal.target);
      const needsNoCondition = transitions && (goal.kind === "reach" || transitions.length === 1);
      const bits = needsNoCondition ? transitions : [conditionBit(inquiry.net, conditions.push(goal.target) - 1)];
      this.bits.set(goal, bits);
      if (goal.kind === "recur") recurring.push(bits[0]);
    }
    this.plan = { conditions, recurring, stubborn };
  }

  open(kind?: Goal["kind"]): Goal[] {
    return [...this.bits.keys()].filter((goal) => (kind ?? goal.kind) === goal.kind && this.inquiry.isOpen(goal));
  }

  /** Advances a search, answering what single states settle, for as long as `goesOn`. Tells whether it is complete. */
  async *follow(search: Search, goesOn: () => boolean): Slices<boolean> {
    while (goesOn()) {
      const isComplete = await search.advance();
      this.harvest(search.explorer);
      if (isComplete) return true;
      if (search.pump) yield* this.whileInfinite(search);
      if (goesOn()) yield search.progress;
    }
    return false;
  }

  /** Answers the open `recur` goals from a complete search, and tells whether any of them holds. */
  async *concludeRecurrence({ explorer }: Search): Slices<boolean> {
    if (this.open("recur").length === 0) return false;
    yield* findBottoms(explorer);
    this.harvest(explorer);
    const holding = this.open("recur");
    this.conclude(holding);
    return holding.length > 0;
  }

  /** Answers goals that no state has settled, once every state that could have has been seen. */
  conclude(goals: Goal[]): void {
    for (const goal of goals) this.inquiry.answer(goal, { holds: goal.kind === "recur", method: this.method });
  }

  /** Searches anew until `find` names a state, and gives the run to it. Every search by one plan numbers states alike. */
  runBySearch(find: (explorer: Explorer) => number | undefined): Promise<Run> {
    const { inquiry, plan, context } = this;
    const slices = async function* (): Slices<Run> {
      const search = await Search.start(inquiry.net, plan, context);
      try {
        while (find(search.explorer) === undefined && !(await search.advance())) yield search.progress;
        return runTo(search.explorer, find(search.explorer)!)!;
      } finally {
        search.close();
      }
    };
    return finish(slices(), context);
  }

  // An infinite space may still hold a finite trap, so the part that has been explored is searched for one now and then.
  private async *whileInfinite({ explorer, pump }: Search): Slices {
    this.inquiry.notePump?.(pump!);
    const isLast = explorer.states > MOST_STATES_IF_INFINITE;
    if ((isLast || explorer.states > this.nextLookForTraps) && this.open("recur").length > 0) {
      this.nextLookForTraps = 16 * explorer.states;
      yield* findBottoms(explorer);
      this.harvest(explorer);
    }
    if (!isLast) return;
    const searched = grouped(MOST_STATES_IF_INFINITE);
    throw new LimitReached("size", `the state space is infinite, and its first ${searched} states did not settle this`);
  }

  private harvest(explorer: Explorer): void {
    for (const goal of this.open()) {
      const bits = this.bits.get(goal)!;
      const state = goal.kind === "reach" ? explorer.firstSeen(bits) : explorer.firstLost(bits[0]);
      if (state === undefined) continue;
      // An Explorer is closed when its fields overflow, its memory runs out or its method moves on.
      this.inquiry.answer(goal, {
        holds: goal.kind === "reach",
        method: this.method,
        run: () =>
          explorer.closed
            ? this.runBySearch(({ states }) => (state < states ? state : undefined))
            : runTo(explorer, state)!,
        fatalStep: (lost) =>
          explorer.closed || !this.bits.has(lost) ? undefined : fatalStep(explorer, state, this.bits.get(lost)![0]),
      });
    }
  }
}
