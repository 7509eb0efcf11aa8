// The state equation, in its dual form: it has no solution for a set of markings exactly if some weighted sum of tokens,
// which no transition raises, is larger on that whole set than it is at the start.
import type { Budget } from "../../../base/budget.js";
import { Cone, product, type Signs } from "../../linear/cone.js";
import type { Row } from "../../linear/program.js";
import type { Net } from "../net.js";
import type { Inequality } from "../linear-form.js";
import type { Rule } from "./rules.js";
import type { Bound } from "./search.js";
import type { Demand } from "./upward.js";

export class StateEquation {
  private readonly signs: Signs[];
  private readonly rows: Row[];
  private readonly initial: Row;
  private covering?: Cone;

  constructor(
    net: Net,
    rules: Rule[],
    private readonly budget: Budget,
  ) {
    this.signs = net.places.map(() => ({ positive: true, negative: true }));
    for (const place of net.atLeast ?? []) this.signs[place].positive = false;
    // On these places the net may leave fewer tokens than its rules.
    for (const { orJoin = [], orSplit = [] } of net.transitions) {
      for (const place of [...orJoin, ...orSplit]) this.signs[place].negative = false;
    }
    this.rows = rules.flatMap(rowsOf).filter(({ size }) => size > 0);
    this.initial = new Map([...net.initial.entries()].filter(([, tokens]) => tokens > 0));
  }

  /** A bound that shows that this marking cannot be covered. It rules out many others too. */
  async boundAgainst(marking: Demand): Promise<Bound | undefined> {
    const signs = (): Signs[] => this.signs.map(({ positive }) => ({ positive, negative: false }));
    this.covering ??= await Cone.open(signs(), this.rows, this.budget);
    const weights = this.covering.certificate(difference(marking, this.initial));
    const limit = weights && Number(product(this.initial, weights));
    return Number.isSafeInteger(limit) ? { weights: weights!, limit: limit! } : undefined;
  }

  /** Whether it is proved that no reachable marking meets all these inequalities. */
  async refutes(inequalities: Inequality[]): Promise<boolean> {
    // Each inequality gets a factor. With these, they must add up to no more than the weights on any place.
    const places = this.signs.length;
    const belowWeights = this.signs.map((_, place): Row => new Map([[place, -1]]));
    const factors: Row = new Map();
    inequalities.forEach(({ weights, least }, index) => {
      for (const [place, weight] of weights) belowWeights[place].set(places + index, weight);
      factors.set(places + index, least);
    });
    const signs = [...this.signs, ...inequalities.map(() => ({ positive: true, negative: false }))];
    const cone = await Cone.open(signs, [...this.rows, ...belowWeights], this.budget);
    try {
      return cone.certificate(difference(factors, this.initial)) !== undefined;
    } finally {
      cone.close();
    }
  }

  close(): void {
    this.covering?.close();
  }
}

// What the weights must meet so that a rule never raises the sum: for its arcs, and for each token that it moves or drops.
function rowsOf({ consume, produce, reset, transfer }: Rule): Row[] {
  const [gained, lost] = [produce, consume].map(
    (arcs): Row => new Map(arcs.map(({ place, weight }) => [place, weight])),
  );
  const moves = new Map(reset.map((place): [number, Row] => [place, new Map([[place, -1]])]));
  for (const { from, to } of transfer) moves.set(from, difference(moves.get(from) ?? new Map(), new Map([[to, -1]])));
  return [difference(gained, lost), ...moves.values()];
}

function difference(left: Row, right: Row): Row {
  const row = new Map(left);
  for (const [variable, value] of right) {
    const rest = (row.get(variable) ?? 0) - value;
    if (rest === 0) row.delete(variable);
    else row.set(variable, rest);
  }
  return row;
}
