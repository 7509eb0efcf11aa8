// Answers goals by backward coverability in the net's monotone reading, helped by the state equation.
//
// What cannot be covered there cannot be reached in the net. What can be covered counts only once the net itself has
// followed the run. For a monotone net and an upward-closed target one of the two always happens.
import type { Expression } from "../../../base/expression.js";
import type { Progress } from "../../../base/options.js";
import type { Context } from "../../../runtime/platform.js";
import { enabledTransition, enablingOf, holdsIn } from "../conditions.js";
import type { Goal, Inquiry, Method, Slices } from "../inquiry.js";
import { type Firing, type Marking, outputsOf, type Run } from "../net.js";
import { relaxationOf } from "./bounds.js";
import { alternativesOf, type Inequality } from "../linear-form.js";
import { realise, startOf } from "./realise.js";
import { byPlace } from "./rules.js";
import { BackwardSearch, SLICE_EFFORT, type Status } from "./search.js";
import { StateEquation } from "./state-equation.js";
import { type Demand, leastMarkings } from "./upward.js";

const MOST_TARGETS = 200_000;
const MOST_LINEAR_ALTERNATIVES = 256;
/** Most searches end within this many slices, and so never load the LP solver. */
const SLICES_BEFORE_LP = 4;
/** Places and transitions. Beyond this, one LP would hold up the other methods for too long. */
const LARGEST_LP = 30_000;
const COST_OF_A_ROUND = 4;

export const coverability: Method = {
  features: ["reset", "transfer", "inhibit", "guard", "orJoin", "orSplit", "atLeast"],
  async *search(inquiry, context, keep) {
    const search = await BackwardSearch.open(context);
    keep(search);
    const prover = new Prover(inquiry, search, context);
    keep(prover.equation);
    yield* prover.prove();
  },
};

class Prover {
  readonly equation: StateEquation;
  private readonly targets = new Map<Goal, Demand[]>();
  /** By place, the targets that want tokens there. */
  private readonly watchers: { goal: Goal; target: Demand }[][];
  private readonly fitsLp: boolean;
  private slices = 0;
  private effort = 0;

  constructor(
    private readonly inquiry: Inquiry,
    private readonly search: BackwardSearch,
    { budget }: Context,
  ) {
    const { net, goals } = inquiry;
    const { rules, rounds, bounds } = relaxationOf(net);
    const initial = net.initial.slice();
    for (const place of net.atLeast ?? []) initial[place] = Infinity;
    const costs = rounds.map((round) => 1 + COST_OF_A_ROUND * Math.min(round, rounds.length));
    search.load({ rules, bounds, initial, costs });
    this.equation = new StateEquation(net, rules, budget);
    this.fitsLp = net.places.length > 0 && net.places.length + rules.length <= LARGEST_LP;
    for (const goal of goals.filter((each) => inquiry.isOpen(each))) {
      this.targets.set(goal, leastMarkings(goal.target, MOST_TARGETS, this.atoms));
    }
    const watchers = [...this.targets].flatMap(([goal, targets]) => targets.map((target) => ({ goal, target })));
    this.watchers = byPlace(initial.length, watchers, ({ target }) => target.keys());
  }

  async *prove(): Slices {
    // Later goals tend to lie further on in a workflow, so their runs settle earlier ones on the way.
    let waiting = [...this.targets.keys()].reverse();
    for (let slices = SLICES_BEFORE_LP; waiting.length > 0; slices *= 4) {
      const unfinished: Goal[] = [];
      for (const goal of waiting) {
        const alone = waiting.length === 1 && slices > SLICES_BEFORE_LP;
        if (this.inquiry.isOpen(goal) && !(yield* this.cover(goal, alone ? Infinity : slices))) unfinished.push(goal);
      }
      waiting = unfinished;
    }
    for (const goal of this.fitsLp ? this.targets.keys() : []) yield* this.refuteLinearly(goal);
  }

  private readonly atoms = (atom: Expression): Expression | undefined => {
    const transition = enabledTransition(atom);
    return transition === undefined ? undefined : enablingOf(this.inquiry.net.transitions[transition]);
  };

  // Returns false if the slices did not suffice. What a search proves uncoverable stays, and prunes the later ones.
  private async *cover(goal: Goal, slices: number): Slices<boolean> {
    const { search, inquiry } = this;
    const lastSlice = this.slices + slices;
    const usesLp = this.fitsLp && slices > SLICES_BEFORE_LP;
    let status: Status = "more";
    for (const target of this.targets.get(goal)!) if (status === "more") status = search.addTarget(target);
    // While the state equation prunes, it is asked about every marking. Otherwise it is asked ever more rarely.
    let stride = usesLp ? 1 : SLICE_EFFORT;
    while (status === "more" && this.slices < lastSlice && inquiry.isOpen(goal)) {
      const before = search.work;
      if (usesLp && (await this.pruneNext())) stride = 1;
      else {
        status = search.advance(stride);
        stride = Math.min(Math.ceil(stride * 1.5), SLICE_EFFORT);
      }
      yield* this.spend(((search.work - before) >>> 0) + SLICE_EFFORT / (usesLp ? 8 : 1000));
    }
    if (status === "exhausted") {
      this.refute(goal, "backward coverability");
      return true;
    }
    if (status === "covered" && goal.kind === "reach") yield* this.followRun(goal);
    search.clear();
    return status === "covered";
  }

  private async pruneNext(): Promise<boolean> {
    const marking = this.search.next();
    const bound = marking && (await this.equation.boundAgainst(marking));
    return bound !== undefined && this.search.addBound(bound);
  }

  // Answers every goal that the run just found passes through.
  private async *followRun(goal: Goal): Slices {
    const { net } = this.inquiry;
    const derivation = this.search.derivation();
    const initial = startOf(net, derivation);
    const firings: Firing[] = [];
    const check = (each: Goal, marking: Marking): void => {
      if (each.kind !== "reach" || !this.inquiry.isOpen(each) || !holdsIn(net, marking, each.target)) return;
      const { length } = firings;
      const run = (): Run => ({ ...(net.atLeast?.length && { initial }), firings: firings.slice(0, length) });
      this.inquiry.answer(each, { holds: true, method: "backward coverability", run });
    };
    check(goal, initial);
    for (const { firing, marking } of realise(net, derivation)) {
      firings.push(firing);
      const watchers = outputsOf(net.transitions[firing.transition]).flatMap((place) => this.watchers[place]);
      const met = watchers.filter(({ target }) => [...target].every(([place, tokens]) => marking[place] >= tokens));
      for (const each of new Set(met.map((watcher) => watcher.goal))) check(each, marking);
      if (firings.length === derivation.steps.length) check(goal, marking);
      if (this.charge(1000 + marking.length + 20 * watchers.length)) yield this.progress();
    }
  }

  private async *refuteLinearly(goal: Goal): Slices {
    if (!this.inquiry.isOpen(goal)) return;
    const inequality = (each: Inequality): Inequality[][] => [[each]];
    const alternatives = alternativesOf(goal.target, { inequality, most: MOST_LINEAR_ALTERNATIVES, atoms: this.atoms });
    // A target without upper bounds was found coverable, so the state equation has a solution.
    const hasUpperBound = ({ weights }: Inequality): boolean => [...weights.values()].some((weight) => weight < 0);
    if (alternatives.some(({ length }) => length === 0) || !alternatives.flat().some(hasUpperBound)) return;
    while (this.slices < SLICES_BEFORE_LP) yield* this.spend(SLICE_EFFORT);
    for (const inequalities of alternatives) {
      if (!this.inquiry.isOpen(goal) || !(await this.equation.refutes(inequalities))) return;
      yield* this.spend(SLICE_EFFORT);
    }
    this.refute(goal, "state equation");
  }

  // A target that cannot be reached at all cannot be reached from the start, which refutes a `recur` goal too.
  private refute(goal: Goal, method: string): void {
    this.inquiry.answer(goal, { holds: false, method, ...(goal.kind === "recur" && { run: () => ({ firings: [] }) }) });
  }

  private async *spend(effort: number): Slices {
    if (this.charge(effort)) yield this.progress();
  }

  // Returns whether this ends a slice.
  private charge(effort: number): boolean {
    if ((this.effort += effort) < SLICE_EFFORT) return false;
    this.effort = 0;
    this.slices++;
    return true;
  }

  private progress(): Progress {
    return { activity: "searching backwards", done: this.search.expanded, unit: "markings" };
  }
}
