// Answers goals on the decision diagram of all reachable markings.
import type { Context } from "../../../runtime/platform.js";
import { DEADLOCK } from "../conditions.js";
import { type Answer, type Census, finish, type Goal, type Inquiry, type Method, type Slices } from "../inquiry.js";
import type { Net, Run } from "../net.js";
import { censusOf } from "./census.js";
import { EMPTY, type Node } from "./diagrams.js";
import { exploredSpace, FEATURES } from "./race.js";
import { Inexpressible } from "./relations.js";
import type { StateSpace } from "./space.js";
import { runInto } from "./witness.js";

const method = "saturation";
/** With this many `recur` goals it pays to ask first whether the net can always return to its start. */
const MANY_GOALS = 3;

export const symbolic: Method = {
  features: FEATURES,
  async *search(inquiry, context, keep) {
    const space = yield* unlessUnbounded(inquiry, exploredSpace(inquiry.net, context));
    if (!space) return;
    keep(space);
    const recurring = inquiry.goals.filter((goal) => goal.kind === "recur" && inquiry.isOpen(goal));
    const isReversible = recurring.length >= MANY_GOALS && (yield* space.cutOffFrom(space.initial)) === EMPTY;
    const answerTo = (goal: Goal): Slices<Answer> =>
      goal.kind === "reach" ? reach(space, goal, context) : recur(space, goal, isReversible, context);
    for (const goal of inquiry.goals) {
      try {
        if (inquiry.isOpen(goal)) inquiry.answer(goal, yield* answerTo(goal));
      } catch (error) {
        if (!(error instanceof Inexpressible)) throw error;
      }
    }
  },
};

/** The net's OR-joins must have their guards. */
export async function* symbolicCensus(net: Net, context: Context): Slices<Census> {
  const space = yield* exploredSpace(net, context);
  try {
    return yield* censusOf(space);
  } finally {
    space.close();
  }
}

// Gives up once another method has shown that there is no end to the markings.
async function* unlessUnbounded(inquiry: Inquiry, exploring: Slices<StateSpace>): Slices<StateSpace | undefined> {
  try {
    while (!inquiry.pump) {
      const slice = await exploring.next();
      if (slice.done) return slice.value;
      yield slice.value;
    }
    return undefined;
  } finally {
    await exploring.return(undefined as never);
  }
}

async function* reach(space: StateSpace, goal: Goal, context: Context): Slices<Answer> {
  if (!(yield* space.reaches(goal.target))) return { holds: false, method };
  return { holds: true, method, run: () => finish(runFor(goal, space, context), context) };
}

async function* recur(space: StateSpace, goal: Goal, isReversible: boolean, context: Context): Slices<Answer> {
  if (isReversible && (yield* space.reaches(goal.target))) return { holds: true, method };
  const lost = yield* decisiveFor(goal, space);
  if (lost === EMPTY) return { holds: true, method };
  return { holds: false, method, run: () => finish(runFor(goal, space, context, lost), context) };
}

// The markings that prove a `reach` goal, or refute a `recur` goal.
async function* decisiveFor({ kind, target }: Goal, space: StateSpace): Slices<Node> {
  const targets = yield* space.select(target, space.reachable);
  return kind === "reach" ? targets : yield* space.cutOffFrom(targets);
}

// A space is closed when a later goal runs into a limit. Its memory is then another method's, so it is explored anew.
async function* runFor(goal: Goal, space: StateSpace, context: Context, decisive?: Node): Slices<Run> {
  if (space.closed) {
    const fresh = yield* exploredSpace(space.net, context);
    try {
      return yield* runFor(goal, fresh, context);
    } finally {
      fresh.close();
    }
  }
  const set = decisive ?? (yield* decisiveFor(goal, space));
  // A marking in which nothing can happen shows a fault best.
  return yield* runInto(space, (goal.kind === "recur" && (yield* space.select(DEADLOCK, set))) || set);
}
