// Random runs. They store no state, so they find a fault or a target that lies deep in a space that no search can hold.
// They prove only what one run shows: that a target is reached, or that a dead marking is no target.
//
// They also work before the OR-joins have their guards. A run then fires an OR-join only where it surely need not wait.
import type { Budget } from "../../../base/budget.js";
import { enabledTransition, enablingOf } from "../conditions.js";
import type { Goal, Inquiry, Method, Slices } from "../inquiry.js";
import { type Firing, lossesOf, type Marking, MOST_TOKENS, outputsOf } from "../net.js";
import { fireInPlace } from "../replay.js";
import { Chooser, STYLES } from "./chooser.js";
import { Circuit, NotLinear, type Signal } from "./circuit.js";
import { prospectsOf } from "./prospects.js";

const METHOD = "random runs";
/** About 10 ms, in wires followed; what a step costs beside those; and how much dearer it is to lay a wire. */
const SLICE_WORK = 500_000;
const WORK_OF_A_STEP = 30;
const WORK_OF_WIRING = 40;
/** Runs start short, so that witnesses are, and double in length after each round of the styles. */
const SHORTEST_RUN = 32;
const LONGEST_RUN = 2 ** 15;
const MORE_STEPS_PER_TRANSITION = 4;
/**
 * After this many slices without an answer, it passes most of its turns; after ten times as many, it gives up. A large net
 * gets a slice more for so many transitions.
 */
const EAGER_SLICES = 10;
const TRANSITIONS_PER_EAGER_SLICE = 300;
const TURNS_PASSED = 7;

export const randomRuns: Method = {
  features: ["reset", "transfer", "inhibit", "guard", "orJoin", "orSplit"],
  async *search(inquiry, { budget }) {
    const { length } = inquiry.net.transitions;
    const walker = new Walker(inquiry);
    try {
      yield* walker.wire(budget);
    } catch (error) {
      if (error instanceof NotLinear) return;
      throw error;
    }
    const eagerSlices = EAGER_SLICES + length / TRANSITIONS_PER_EAGER_SLICE;
    for await (const progress of walker.walk(LONGEST_RUN + MORE_STEPS_PER_TRANSITION * length)) {
      if (walker.fruitlessSlices > 10 * eagerSlices || !walker.hasGoals) return;
      yield progress;
      for (let turn = 0; walker.fruitlessSlices > eagerSlices && turn < TURNS_PASSED; turn++) yield undefined;
    }
  },
};

class Walker {
  fruitlessSlices = 0;
  private readonly circuit: Circuit;
  private readonly chooser: Chooser;
  private readonly marking: Marking;
  /** By transition: that it is surely enabled, and that it may be. The two differ for an OR-join without its guard. */
  private readonly sure: Signal[] = [];
  private readonly possible: Signal[] = [];
  /** The places that it may change. Outputs go first, or all that lies ahead would lose its prospects for a moment. */
  private readonly changes: number[][] = [];
  private isDead: Signal = 0;
  private readonly targets = new Map<Goal, Signal>();
  private recurring: Goal[] = [];
  /** The `reach` goals whose targets may have come to hold with the last step. */
  private readonly sighted: Goal[] = [];
  private firings: Firing[] = [];

  constructor(private readonly inquiry: Inquiry) {
    const { net } = inquiry;
    this.marking = net.initial.slice();
    this.chooser = new Chooser(net.transitions);
    let hasStalled: Signal | undefined;
    // A target's signal is on only if the target surely holds.
    this.circuit = new Circuit(net.initial, (atom, isNegated) => {
      if (atom.kind === "label") return isNegated ? (hasStalled ??= ~this.circuit.any(this.sure)) : this.isDead;
      const transition = enabledTransition(atom);
      return transition === undefined ? undefined : (isNegated ? this.possible : this.sure)[transition];
    });
  }

  get hasGoals(): boolean {
    for (const goal of this.targets.keys()) if (this.inquiry.isOpen(goal)) return true;
    return false;
  }

  /** Throws NotLinear for a guard. A goal that is not linear is left out. */
  async *wire(budget: Budget): Slices {
    const { inquiry, circuit } = this;
    const prospects = inquiry.lacksGuards ? await budget.complete(prospectsOf(inquiry.net, circuit)) : undefined;
    for (const [index, transition] of inquiry.net.transitions.entries()) {
      const possible = circuit.signalOf(enablingOf(transition));
      const awaited = prospects && transition.looksAhead ? (transition.orJoin ?? []) : [];
      const settled = awaited.map((input) => circuit.any([circuit.atLeast(input, 1), ~prospects![input]]));
      this.possible.push(possible);
      this.sure.push(circuit.all([possible, ...settled]));
      this.changes.push([...outputsOf(transition), ...lossesOf(transition)]);
      circuit.watch(this.sure[index], (isOn) => this.chooser.setEnabled(index, isOn));
      if (this.endsSlice(SLICE_WORK / WORK_OF_WIRING)) yield undefined;
    }
    this.isDead = ~circuit.any(this.possible);
    for (const goal of inquiry.goals.filter((each) => inquiry.isOpen(each))) {
      try {
        this.targets.set(goal, circuit.signalOf(goal.target));
      } catch (error) {
        if (error instanceof NotLinear) continue;
        throw error;
      }
      if (goal.kind === "recur") this.recurring.push(goal);
      else circuit.watch(this.targets.get(goal)!, (isOn) => isOn && this.sighted.push(goal));
      if (this.endsSlice(SLICE_WORK / WORK_OF_WIRING)) yield undefined;
    }
  }

  /** Runs without end. */
  async *walk(longest: number): Slices {
    for (let runs = 0, length = SHORTEST_RUN; ; runs++) {
      this.restart();
      this.chooser.beginRun(STYLES[runs % STYLES.length]);
      for (let goesOn = true; goesOn;) {
        this.harvest();
        goesOn = this.firings.length < length && this.step();
        if (!this.endsSlice(SLICE_WORK)) continue;
        this.fruitlessSlices++;
        yield { activity: "trying random runs", done: runs, unit: "runs" };
      }
      if ((runs + 1) % STYLES.length === 0) length = length < longest ? 2 * length : SHORTEST_RUN;
    }
  }

  // Tells whether the run can go on.
  private step(): boolean {
    const { circuit, marking } = this;
    const firing = this.chooser.next();
    circuit.work += WORK_OF_A_STEP;
    if (!firing) return false;
    fireInPlace(this.inquiry.net, marking, firing);
    this.firings.push(firing);
    for (const place of this.changes[firing.transition]) {
      if (marking[place] > MOST_TOKENS) return false;
      circuit.set(place, marking[place]);
    }
    return true;
  }

  private restart(): void {
    const { marking, circuit } = this;
    this.inquiry.net.initial.forEach((tokens, place) => circuit.set(place, (marking[place] = tokens)));
    circuit.work += marking.length;
    this.firings = [];
  }

  private harvest(): void {
    const isMet = (goal: Goal): boolean => this.circuit.isOn(this.targets.get(goal)!);
    for (let goal; (goal = this.sighted.pop());) if (isMet(goal)) this.answer(goal);
    if (!this.circuit.isOn(this.isDead)) return;
    for (const goal of this.recurring) if (!isMet(goal)) this.answer(goal);
    this.recurring = this.recurring.filter(isMet);
  }

  private answer(goal: Goal): void {
    if (!this.inquiry.isOpen(goal)) return;
    const { firings } = this;
    const { length } = firings;
    const run = (): { firings: Firing[] } => ({ firings: firings.slice(0, length) });
    this.inquiry.answer(goal, { holds: goal.kind === "reach", method: METHOD, run });
    this.fruitlessSlices = 0;
  }

  private endsSlice(work: number): boolean {
    if (this.circuit.work < work) return false;
    this.circuit.work = 0;
    return true;
  }
}
