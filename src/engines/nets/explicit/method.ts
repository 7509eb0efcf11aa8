import { LimitReached } from "../../../base/errors.js";
import { type Expression, flatten } from "../../../base/expression.js";
import { grouped } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import { enabledTransition } from "../conditions.js";
import { type Answer, type Census, finish, type Goal, type Inquiry, type Method, type Slices } from "../inquiry.js";
import type { Net, Run } from "../net.js";
import type { Pump } from "../pump.js";
import { conditionBit, type Explorer, type Watches } from "./explorer.js";
import { Search } from "./search.js";

const METHOD = "explicit search";
/** A state space that is known to be infinite is searched this far for a refutation. */
const MOST_STATES_IF_INFINITE = 2 ** 22;

export const explicit: Method = {
  features: ["reset", "transfer", "inhibit", "guard", "orJoin", "orSplit"],
  async *search(inquiry, context, keep) {
    const watch = new GoalWatch(inquiry, context);
    const search = await Search.start(inquiry.net, watch, context);
    keep(search);
    let nextLookForTraps = 0;
    while (!(await search.advance())) {
      const { explorer, pump } = search;
      if (pump) inquiry.notePump?.(pump);
      const isLast = pump && explorer.states > MOST_STATES_IF_INFINITE;
      if (pump && (isLast || explorer.states > nextLookForTraps) && watch.isOpen("recur")) {
        nextLookForTraps = 16 * explorer.states;
        yield* explorer.findBottoms();
      }
      watch.harvest(explorer);
      if (!watch.isOpen("reach") && !watch.isOpen("recur")) return;
      if (isLast) {
        const searched = grouped(MOST_STATES_IF_INFINITE);
        throw new LimitReached(
          "size",
          `the state space is infinite, and its first ${searched} states did not settle this`,
        );
      }
      yield search.progress;
    }
    watch.harvest(search.explorer);
    watch.conclude("reach");
    if (!watch.isOpen("recur")) return;
    yield* search.explorer.findBottoms();
    watch.harvest(search.explorer);
    watch.conclude("recur");
  },
};

/** Counts a whole state space, or proves that it is infinite. */
export async function* explicitCensus(net: Net, context: Context): Slices<(Census & { bytes: number }) | Pump> {
  const search = await Search.start(net, { conditions: [], recurring: [], counting: true }, context);
  try {
    while (!(await search.advance())) {
      if (search.pump) return search.pump;
      yield search.progress;
    }
    return { ...search.explorer.census(), bytes: search.explorer.bytes };
  } finally {
    search.close();
  }
}

/** Gives each goal its bits of the masks, and turns what an Explorer has seen of them into answers. */
class GoalWatch implements Watches {
  readonly conditions: Expression[] = [];
  readonly recurring: number[] = [];
  readonly counting = false;
  private readonly bits = new Map<Goal, number[]>();

  constructor(
    private readonly inquiry: Inquiry,
    private readonly context: Context,
  ) {
    for (const goal of inquiry.goals.filter((each) => inquiry.isOpen(each))) {
      const transitions = flatten(goal.target, "||").map(enabledTransition);
      const needsNoCondition =
        transitions.every((bit) => bit !== undefined) && (goal.kind === "reach" || transitions.length === 1);
      const bits = needsNoCondition ? transitions : [conditionBit(inquiry.net, this.conditions.push(goal.target) - 1)];
      this.bits.set(goal, bits);
      if (goal.kind === "recur") this.recurring.push(bits[0]);
    }
  }

  isOpen(kind: Goal["kind"]): boolean {
    return this.inquiry.goals.some((goal) => goal.kind === kind && this.inquiry.isOpen(goal));
  }

  /** Answers the goals that a single state settles. */
  harvest(explorer: Explorer): void {
    for (const [goal, bits] of this.bits) {
      if (!this.inquiry.isOpen(goal)) continue;
      const state = goal.kind === "reach" ? explorer.firstSeen(bits) : explorer.firstLost(bits[0]);
      if (state === undefined) continue;
      const fatalStep: Answer["fatalStep"] = (lost) =>
        explorer.closed || !this.bits.has(lost) ? undefined : explorer.fatalStep(state, this.bits.get(lost)![0]);
      const run = (): Run | Promise<Run> =>
        explorer.closed
          ? finish(searchAgain(this.inquiry.net, state, this.context), this.context)
          : explorer.runTo(state)!;
      this.inquiry.answer(goal, { holds: goal.kind === "reach", method: METHOD, run, fatalStep });
    }
  }

  /** Answers the goals of a kind that no state has settled, once every state has had its chance. */
  conclude(kind: Goal["kind"]): void {
    for (const goal of this.bits.keys()) {
      if (goal.kind === kind) this.inquiry.answer(goal, { holds: kind === "recur", method: METHOD });
    }
  }
}

// An Explorer is closed when its fields overflow or its memory runs out. A new one numbers the states alike.
async function* searchAgain(net: Net, state: number, context: Context): Slices<Run> {
  const search = await Search.start(net, { conditions: [], recurring: [], counting: false }, context);
  try {
    while (search.explorer.states <= state && !(await search.advance())) yield search.progress;
    return search.explorer.runTo(state)!;
  } finally {
    search.close();
  }
}
