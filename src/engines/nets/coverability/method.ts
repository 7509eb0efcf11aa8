// Answers goals by backward coverability, helped by the state equation.
import type { Goal, Inquiry, Method, Slices } from "../inquiry.js";
import { alternativesOf, type Inequality } from "../linear-form.js";
import { atomsOf, Goals } from "./goals.js";
import { Pace } from "./pace.js";
import { ALL_FEATURES, relaxationOf } from "./relaxation.js";
import { CoverSearch, SLICE_EFFORT, type Status } from "./search.js";
import { StateEquation } from "./state-equation.js";

const METHOD = "backward coverability";
const MOST_LINEAR_ALTERNATIVES = 256;
/** Most searches end within this many slices, and so never load the LP solver. */
const SLICES_BEFORE_LP = 4;
/** Places and transitions. Beyond this, one LP would hold up the other methods for too long. */
const LARGEST_LP = 30_000;
const EFFORT_OF_AN_LP = SLICE_EFFORT / 8;
const EFFORT_OF_A_CALL = SLICE_EFFORT / 500;
/** Tokens far from the initial ones cost more, which steers the search towards the start. */
const COST_OF_A_ROUND = 4;

export const coverability: Method = {
  features: ALL_FEATURES,
  async *search(inquiry, context, keep) {
    const { net } = inquiry;
    const { budget } = context;
    const { rules, rounds, bounds } = await budget.complete(relaxationOf(net));
    const goals = await budget.complete(Goals.of(inquiry));
    const search = await CoverSearch.open(context);
    keep(search);
    const initial = net.initial.slice();
    for (const place of net.atLeast ?? []) initial[place] = Infinity;
    const costs = rounds.map((round) => 1 + COST_OF_A_ROUND * Math.min(round, rounds.length));
    await budget.complete(search.load({ rules, bounds, initial, costs }));
    const fitsLp = net.places.length > 0 && net.places.length + rules.length <= LARGEST_LP;
    const equation = fitsLp ? new StateEquation(net, rules, budget) : undefined;
    if (equation) keep(equation);
    yield* new Prover(inquiry, goals, search, equation).prove();
  },
};

class Prover {
  private readonly pace: Pace;

  constructor(
    private readonly inquiry: Inquiry,
    private readonly goals: Goals,
    private readonly search: CoverSearch,
    private readonly equation: StateEquation | undefined,
  ) {
    this.pace = new Pace(search, "searching backwards", inquiry);
  }

  async *prove(): Slices {
    const goals = [...this.goals.targets.keys()];
    // Later goals tend to lie further on in a workflow, so their runs settle earlier ones on the way.
    let waiting = yield* this.coverEach(goals.toReversed(), SLICES_BEFORE_LP);
    for (const goal of this.equation ? goals : []) yield* this.refuteLinearly(goal);
    for (let slices = 4 * SLICES_BEFORE_LP; waiting.length > 0; slices *= 4) {
      waiting = yield* this.coverEach(waiting, waiting.length > 1 ? slices : Infinity);
    }
  }

  // Gives the goals for which the slices did not suffice.
  private async *coverEach(goals: Goal[], slices: number): Slices<Goal[]> {
    const unfinished: Goal[] = [];
    for (const goal of goals) {
      if (!this.inquiry.isOpen(goal)) continue;
      const status = yield* this.cover(goal, slices);
      if (status === "more") unfinished.push(goal);
      if (status === "covered") yield* this.pace.spend(this.goals.follow(goal, this.search.derivation(), METHOD));
      // What a search proves uncoverable stays, and prunes the later ones.
      if (status === "exhausted") this.goals.refute(goal, METHOD);
      else this.search.clear();
    }
    return unfinished;
  }

  private async *cover(goal: Goal, slices: number): Slices<Status> {
    const { search, pace } = this;
    const lastSlice = pace.slices + slices;
    const usesLp = this.equation !== undefined && slices > SLICES_BEFORE_LP;
    let status: Status = "more";
    for (const target of this.goals.targets.get(goal)!) if (status === "more") status = search.addStart(target);
    // While the state equation prunes, it is asked about every marking. Otherwise it is asked ever more rarely.
    let stride = usesLp ? 1 : SLICE_EFFORT;
    do {
      if (status === "more" && usesLp && (await this.pruneNext())) stride = 1;
      else if (status === "more") {
        status = search.advance(stride);
        stride = Math.min(Math.ceil(stride * 1.5), SLICE_EFFORT);
      }
      yield* pace.spend([usesLp ? EFFORT_OF_AN_LP : EFFORT_OF_A_CALL]);
    } while (status === "more" && pace.slices < lastSlice && this.inquiry.isOpen(goal));
    return status;
  }

  private async pruneNext(): Promise<boolean> {
    const marking = this.search.next();
    const bound = marking && (await this.equation?.boundAgainst(marking));
    return bound !== undefined && this.search.addBound(bound);
  }

  private async *refuteLinearly(goal: Goal): Slices {
    if (!this.inquiry.isOpen(goal)) return;
    const inequality = (each: Inequality): Inequality[][] => [[each]];
    const alternatives = alternativesOf(goal.target, {
      inequality,
      most: MOST_LINEAR_ALTERNATIVES,
      atoms: atomsOf(this.inquiry.net),
    });
    // Without an upper bound, the search itself asks the state equation.
    const hasUpperBound = ({ weights }: Inequality): boolean => [...weights.values()].some((weight) => weight < 0);
    if (alternatives.some(({ length }) => length === 0) || !alternatives.flat().some(hasUpperBound)) return;
    while (this.pace.slices < SLICES_BEFORE_LP) yield* this.pace.spend([SLICE_EFFORT]);
    for (const inequalities of alternatives) {
      if (!this.inquiry.isOpen(goal) || !(await this.equation?.refutes(inequalities))) return;
      yield* this.pace.spend([SLICE_EFFORT]);
    }
    this.goals.refute(goal, "state equation");
  }
}
