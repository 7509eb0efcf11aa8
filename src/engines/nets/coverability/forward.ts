// Answers goals by forward searches that count each place only up to a cap, which rises from round to round. They suit
// nets whose unbounded places hardly matter, such as any number of clients around a small server.
import type { Budget } from "../../../base/budget.js";
import type { Goal, Method, Slices } from "../inquiry.js";
import type { Net } from "../net.js";
import { Goals } from "./goals.js";
import { Pace } from "./pace.js";
import { ALL_FEATURES, relaxationOf } from "./relaxation.js";
import type { Rule } from "./rules.js";
import { type Bound, CoverSearch, type Derivation, SLICE_EFFORT } from "./search.js";
import type { Demand } from "./upward.js";

const METHOD = "forward coverability";
/** A marking takes room for every place. */
const MOST_PLACES = 5000;
const HIGHEST_CAP = 2 ** 24;
const EFFORT_OF_LOADING_A_RULE = 1000;

export const forwardCoverability: Method = {
  features: ALL_FEATURES,
  async *search(inquiry, context, keep) {
    const { net } = inquiry;
    if (net.places.length > MOST_PLACES) return;
    const { budget } = context;
    const { rules, bounds } = await budget.complete(relaxationOf(net));
    const limits = limitsOf(net, bounds);
    // A net that is known to be bounded is better left to the exact searches.
    if (limits.every(Number.isFinite)) return;
    const search = await CoverSearch.open(context);
    keep(search);
    const prover = new ForwardProver(await budget.complete(Goals.of(inquiry)), rules, search, budget);
    let waiting = [...prover.goals.targets.keys()];
    for (let cap = 0; cap <= HIGHEST_CAP && waiting.length > 0; cap += Math.ceil((cap + 1) / 2)) {
      const caps = limits.map((limit) => Math.min(limit, limit <= 1 ? 1 : cap));
      const unsettled: Goal[] = [];
      for (const goal of waiting)
        if (inquiry.isOpen(goal) && !(yield* prover.settles(goal, caps))) unsettled.push(goal);
      waiting = unsettled;
    }
  },
};

// By place, the most tokens that the bounds allow.
function limitsOf(net: Net, bounds: Bound[]): number[] {
  const limits = net.places.map(() => Infinity);
  for (const { weights, limit } of bounds) {
    for (const [place, weight] of weights) limits[place] = Math.min(limits[place], Math.floor(limit / weight));
  }
  return limits;
}

class ForwardProver {
  private readonly net: Net;
  private readonly pace: Pace;

  constructor(
    readonly goals: Goals,
    private readonly rules: Rule[],
    private readonly search: CoverSearch,
    private readonly budget: Budget,
  ) {
    this.net = goals.inquiry.net;
    this.pace = new Pace(search, "searching forwards", goals.inquiry);
  }

  /** Whether these caps tell if the goal's targets can be covered. */
  async *settles(goal: Goal, caps: number[]): Slices<boolean> {
    const { goals, net } = this;
    if (!(yield* this.covers(goal, caps, true))) {
      goals.refute(goal, METHOD);
      return true;
    }
    if (!(yield* this.covers(goal, caps, false))) return false;
    // The search took the open places to hold plenty, so some count suffices. Few make the best witness.
    const steps = this.stepsFound();
    const wanted = [...steps.map(({ rule }) => rule.needs), ...goals.targets.get(goal)!];
    const enough = net.atLeast
      ? wanted.flatMap((demand) => [...demand.values()]).reduce((sum, each) => sum + each, 0)
      : 0;
    for (let tokens = 0; goals.inquiry.isOpen(goal); tokens = Math.min(enough, tokens + 1 + (tokens >> 2))) {
      const from: Demand = new Map(net.atLeast?.map((place) => [place, tokens]));
      yield* this.pace.spend(goals.follow(goal, { from, steps }, METHOD));
      if (tokens === enough) break;
    }
    return true;
  }

  // A search that is given up, because its goal is no longer open, gives the result that proves nothing.
  private async *covers(goal: Goal, caps: number[], widens: boolean): Slices<boolean> {
    const { net, rules, search, goals } = this;
    const targets = goals.targets.get(goal)!;
    if (targets.length === 0) return false;
    // A proof comes soonest if the fullest markings go first, and a run is shortest if the oldest do.
    const costs = caps.map(() => Number(widens));
    const forwards = { caps, widens, targets };
    await this.budget.complete(search.load({ rules, bounds: [], initial: caps.map(() => 0), costs, forwards }));
    yield* this.pace.spend([Math.min(SLICE_EFFORT, EFFORT_OF_LOADING_A_RULE * (rules.length + caps.length))]);
    let status = search.addStart(lackingAtStart(net, caps, widens));
    while (status === "more" && goals.inquiry.isOpen(goal)) {
      status = search.advance();
      yield* this.pace.spend([0]);
    }
    return status !== "exhausted" && (widens || status === "covered");
  }

  // The rules have an OR-split start all its branches.
  private stepsFound(): Derivation["steps"] {
    const steps = this.search.derivation().steps.reverse();
    return steps.map(({ rule }) => ({ rule, to: new Map(rule.produce.map(({ place }) => [place, Infinity])) }));
  }
}

function lackingAtStart({ initial, atLeast = [] }: Net, caps: number[], widens: boolean): Demand {
  const lacking: Demand = new Map();
  initial.forEach((tokens, place) => {
    if (!widens || tokens <= caps[place]) lacking.set(place, caps[place] + 1 - Math.min(tokens, caps[place]));
  });
  for (const place of atLeast) lacking.delete(place);
  return lacking;
}
