// Search by stubborn sets. One search keeps every deadlock; by Valmari and Hansen ("Stop it, and be stubborn!", 2017) it
// also tells whether one can always be reached and, if so, which transitions can fire. Each other goal gets its own.
import { type Expression, flatten, rewrite, walk } from "../../../base/expression.js";
import type { Context } from "../../../runtime/platform.js";
import { enabledTransition, enablingOf } from "../conditions.js";
import type { Goal, Inquiry, Method, Slices } from "../inquiry.js";
import type { Net } from "../net.js";
import { conjunctionOf } from "../ranges.js";
import { enabledOnly, GoalWatch } from "./goal-watch.js";
import { Search } from "./search.js";
import { MOST_TRANSITIONS_FOR_PAIRS } from "./sleep.js";

const METHOD = "stubborn sets";
/** A search this small is kept for its runs. A larger one makes room for the next, and is repeated if need be. */
const MOST_STATES_KEPT = 100_000;

export const stubborn: Method = {
  features: ["reset", "transfer", "inhibit", "guard", "orJoin", "orSplit"],
  async *search(inquiry, context, keep) {
    if (inquiry.net.transitions.length > MOST_TRANSITIONS_FOR_PAIRS) return;
    yield* keepingDeadlocks(inquiry, context, keep);
    for (const goal of inquiry.goals)
      if (goal.kind === "reach" && inquiry.isOpen(goal)) yield* towards(goal, inquiry, context);
  },
};

async function* keepingDeadlocks(inquiry: Inquiry, context: Context, keep: (search: Search) => void): Slices {
  const open = inquiry.goals.filter((goal) => inquiry.isOpen(goal));
  const terminal = open.filter(({ target }) => impliesDeadlock(target, inquiry.net));
  if (terminal.length === 0) return;
  const watched = open.filter((goal) => goal.kind === "reach" || terminal.includes(goal));
  const watch = new GoalWatch(inquiry, watched, METHOD, context, []);
  const search = await Search.start(inquiry.net, watch.plan, context);
  try {
    if (!(yield* watch.follow(search, () => terminal.some((goal) => inquiry.isOpen(goal))))) return;
    watch.conclude(watch.open("reach").filter((goal) => terminal.includes(goal)));
    if (yield* watch.concludeRecurrence(search))
      watch.conclude(watch.open("reach").filter(({ target }) => enabledOnly(target)));
  } finally {
    if (search.explorer.states <= MOST_STATES_KEPT) keep(search);
    else search.close();
  }
}

async function* towards(goal: Goal, inquiry: Inquiry, context: Context): Slices {
  const { net } = inquiry;
  const target = rewrite(goal.target, (node) => {
    const transition = enabledTransition(node);
    return transition === undefined ? undefined : enablingOf(net.transitions[transition]);
  });
  if (mentionsDeadlock(target)) return;
  const watch = new GoalWatch(inquiry, [goal], METHOD, context, flatten(target, "||"));
  const search = await Search.start(net, watch.plan, context);
  try {
    if (yield* watch.follow(search, () => inquiry.isOpen(goal))) watch.conclude(watch.open());
  } finally {
    search.close();
  }
  yield undefined;
}

function impliesDeadlock(target: Expression, { transitions }: Net): boolean {
  const { ranges, rest } = conjunctionOf(target);
  if (rest.some(({ kind }) => kind === "label")) return true;
  const most = new Map(ranges.map(({ place, high }) => [place, high]));
  const isShort = (place: number, weight: number): boolean => (most.get(place) ?? Infinity) < weight;
  return transitions.every(
    ({ consume, orJoin }) =>
      consume.some(({ place, weight }) => isShort(place, weight)) || orJoin?.every((place) => isShort(place, 1)),
  );
}

function mentionsDeadlock(target: Expression): boolean {
  let found = false;
  walk(target, ({ kind }) => (found ||= kind === "label"));
  return found;
}
