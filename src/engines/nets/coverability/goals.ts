// The goals of an inquiry as targets to cover.
//
// What cannot be covered in a net's monotone reading cannot be reached in the net. What can be covered counts only once
// the net itself has followed the run. For a monotone net and an upward-closed target one of the two always happens.
import type { Passes } from "../../../base/budget.js";
import { enabledTransition, enablingOf, holdsIn } from "../conditions.js";
import type { Goal, Inquiry } from "../inquiry.js";
import type { Atoms } from "../linear-form.js";
import { byPlace, type Firing, type Marking, type Net, outputsOf, type Run } from "../net.js";
import { fire } from "../replay.js";
import type { Derivation } from "./search.js";
import { type Demand, leastMarkings } from "./upward.js";

const MOST_TARGETS = 200_000;
/** What following one step costs, in the kernel's steps, beside its places and the targets that it bears on. */
const EFFORT_OF_A_STEP = 1000;

export class Goals {
  /** By place, the targets that want tokens there. */
  private readonly watchers: { goal: Goal; target: Demand }[][];

  static *of(inquiry: Inquiry): Passes<Goals> {
    const targets = new Map<Goal, Demand[]>();
    for (const goal of inquiry.goals.filter((each) => inquiry.isOpen(each))) {
      targets.set(goal, leastMarkings(goal.target, MOST_TARGETS, atomsOf(inquiry.net)));
      yield;
    }
    return new Goals(inquiry, targets);
  }

  private constructor(
    readonly inquiry: Inquiry,
    readonly targets: Map<Goal, Demand[]>,
  ) {
    const watchers = [...targets].flatMap(([goal, least]) => least.map((target) => ({ goal, target })));
    this.watchers = byPlace(inquiry.net.places.length, watchers, ({ target }) => target.keys());
  }

  /** A target that cannot be reached at all cannot be reached from the start, which refutes a `recur` goal too. */
  refute(goal: Goal, method: string): void {
    this.inquiry.answer(goal, { holds: false, method, ...(goal.kind === "recur" && { run: () => ({ firings: [] }) }) });
  }

  /**
   * Follows a derivation for `goal` as far as the net allows, and answers every goal that it passes through. It yields
   * the effort of each step.
   */
  *follow(goal: Goal, { from, steps }: Derivation, method: string): Generator<number> {
    const { inquiry } = this;
    const { net } = inquiry;
    const initial = net.initial.map((tokens, place) => Math.max(tokens, from.get(place) ?? 0));
    const firings: Firing[] = [];
    let marking = initial;
    const check = (each: Goal): void => {
      if (each.kind !== "reach" || !inquiry.isOpen(each) || !holdsIn(net, marking, each.target)) return;
      const { length } = firings;
      const run = (): Run => ({ ...(net.atLeast?.length && { initial }), firings: firings.slice(0, length) });
      inquiry.answer(each, { holds: true, method, run });
    };
    for (const { rule, to } of goal.kind === "reach" ? steps : []) {
      const transition = net.transitions[rule.transition];
      if (!holdsIn(net, marking, enablingOf(transition))) return;
      const firing = firingTowards(net, marking, rule.transition, to);
      firings.push(firing);
      marking = fire(net, marking, firing);
      const watchers = outputsOf(transition).flatMap((place) => this.watchers[place]);
      const met = watchers.filter(({ target }) => [...target].every(([place, tokens]) => marking[place] >= tokens));
      new Set(met.map((watcher) => watcher.goal)).forEach(check);
      yield EFFORT_OF_A_STEP + marking.length + 20 * watchers.length;
    }
    check(goal);
  }
}

export function atomsOf({ transitions }: Net): Atoms {
  return (atom) => {
    const transition = enabledTransition(atom);
    return transition === undefined ? undefined : enablingOf(transitions[transition]);
  };
}

// An OR-split starts only the branches that are wanted, since an OR-join would wait for the others.
function firingTowards(net: Net, marking: Marking, transition: number, wanted: Demand): Firing {
  const { orSplit } = net.transitions[transition];
  if (!orSplit) return { transition };
  const without = fire(net, marking, { transition });
  const outputs = orSplit.filter((place) => without[place] < (wanted.get(place) ?? 0));
  return { transition, outputs: outputs.length > 0 ? outputs : orSplit.slice(0, 1) };
}
