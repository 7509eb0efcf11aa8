// Evaluates resolved properties in every state of a state space, innermost query first.
import { InputError, LimitReached } from "../../../base/errors.js";
import { type Expression, not, rewrite } from "../../../base/expression.js";
import { counted } from "../../../base/wording.js";
import { earningRate, stateReward } from "../derived.js";
import { type Filter, FILTERS } from "../filters.js";
import {
  comparesTo,
  isQuery,
  numberIn,
  type PathFormula,
  pathFormulaOf,
  type Query,
  rewardFormulaOf,
} from "../path-formula.js";
import { typeOf } from "../types.js";
import { measureLtl } from "./ltl.js";
import { longRunReward, mayRecur, type Measure, measurePaths, rewardUntil, totalReward } from "./paths.js";
import { complement, everything, indicator, membersOf, positive, type StateSet, type Values } from "./sets.js";
import type { StateSpace } from "./state-space.js";
import { evolve } from "./transient.js";

/** A generous allowance for rounding, within which a comparison is not trusted. */
const ROUNDING = 1e-11;

/** Turns the values in all states into those that are wanted, such as their mean over the initial distribution. */
export type View = (values: Values) => Values;

export type Call = Extract<Expression, { kind: "call" }>;

export class Checker {
  private readonly discrete: boolean;

  constructor(private readonly space: StateSpace) {
    this.discrete = space.chain.kind === "dtmc";
  }

  /** The value of a property in each state, with 1 and 0 for true and false. */
  async values(property: Expression): Promise<Values> {
    if (property.kind === "query") return this.query(property, (values) => values);
    if (property.kind === "call" && isQuery(property)) return this.filter(property);
    const known = new Map<Expression, Values>();
    for (const query of outermostQueries(property)) known.set(query, await this.values(query));
    return this.space.tabulate(property, known);
  }

  async where(condition: Expression): Promise<StateSet> {
    return positive(await this.values(condition));
  }

  /** The values or verdicts of a query, seen through `view` before any threshold applies. */
  async query(query: Query, view: View): Promise<Values> {
    const { denominator } = this.space.matrix;
    const outer = denominator.bound;
    denominator.bound = 1;
    try {
      return await this.decide(query, view);
    } finally {
      denominator.bound = outer;
    }
  }

  /** The formula with the sets of states in which its conditions hold. */
  async located(formula: PathFormula): Promise<PathFormula<StateSet>> {
    return { ...formula, hold: await this.where(formula.hold), goal: await this.where(formula.goal) };
  }

  private async decide(query: Query, view: View): Promise<Values> {
    const {
      operator,
      threshold,
      operands: [operand],
    } = query;
    const isPossible = async (path: Expression, measure: Measure): Promise<StateSet> =>
      positive(view(await this.measure(query, path, measure)));
    if (operator === "E") return indicator(await isPossible(operand, "exists"));
    if (operator === "A") return indicator(complement(await isPossible(not(operand), "exists")));

    const bound = numberIn(threshold?.value);
    const holdsFor = (value: number): number => Number(comparesTo(threshold!, value));
    if (operator !== "R" && (bound === 0 || bound === 1)) {
      const differs = await isPossible(bound === 0 ? operand : not(operand), "positive");
      const verdicts = [holdsFor(bound), holdsFor(1 - bound)];
      return Float64Array.from(differs, (each) => verdicts[each]);
    }
    const values = view(
      operator === "R" ? await this.reward(query) : await this.measure(query, operand, "probability"),
    );
    if (!threshold) return values;
    const { chain, matrix } = this.space;
    if (Array.isArray(chain.initial)) matrix.denominator.include(chain.initial.map(({ probability }) => probability));
    const [below, equal, above] = [-Infinity, bound, Infinity].map(holdsFor);
    const doubt = (matrix.relativeError + ROUNDING) * bound;
    return values.map((value) => {
      if (bound === 0 || bound === Infinity) return value === bound ? equal : value < bound ? below : above;
      if (Math.abs(value - bound) > doubt) return value < bound ? below : above;
      if (matrix.denominator.provesEqual(value, bound)) return equal;
      throw new LimitReached("size", `the value ${value} is too close to the threshold to tell them apart`);
    });
  }

  private async measure({ operator, at }: Query, operand: Expression, measure: Measure): Promise<Values> {
    const { matrix } = this.space;
    if (operator === "S") {
      const set = await this.where(operand);
      return measure === "probability"
        ? atMostOne(await longRunReward(matrix, indicator(set)))
        : indicator(mayRecur(matrix, set));
    }
    const formula = pathFormulaOf(operand);
    if (formula) return atMostOne(await measurePaths(matrix, this.discrete, await this.located(formula), measure));
    if (measure === "exists") throw new InputError(`${operator} takes a single temporal operator`, at);
    const where = (condition: Expression): Promise<StateSet> => this.where(condition);
    return atMostOne(await measureLtl(matrix, this.discrete, operand, where, measure === "positive"));
  }

  private async reward({ reward, operands: [path], at }: Query): Promise<Values> {
    const { chain, matrix } = this.space;
    const structure = chain.rewards[reward as number];
    const formula = rewardFormulaOf(path);
    if (!formula) throw new InputError("R takes F without a bound, C, C<=t, I=t or S", at);
    const rewards = this.space.tabulate(
      formula.operator === "instant" ? stateReward(structure) : earningRate(chain, structure),
    );
    const { rates } = matrix.rows;
    matrix.denominator.include("time" in formula ? rewards : rewards.map((each, state) => each / rates[state]));
    switch (formula.operator) {
      case "reach":
        return rewardUntil(matrix, rewards, await this.where(formula.goal));
      case "total":
        return totalReward(matrix, rewards);
      case "long-run":
        return longRunReward(matrix, rewards);
      default: {
        const span = { moving: everything(matrix.states), duration: formula.time, discrete: this.discrete };
        return evolve(matrix, rewards, { ...span, cumulative: formula.operator === "cumulative" });
      }
    }
  }

  /** The values of a filter's property in all states, and the states that it chooses. */
  async filtered({ name, operands: [property, condition] }: Call): Promise<{ values: Values; states: Uint32Array }> {
    const states = membersOf(await this.where(condition));
    return {
      values: await this.values(property),
      states: filterNamed(name).isOrdered ? this.space.sorted(states) : states,
    };
  }

  private async filter(call: Call): Promise<Values> {
    const { combine } = filterNamed(call.name);
    const { values, states } = await this.filtered(call);
    if (!combine) return values;
    const combined = combine(Float64Array.from(states, (state) => values[state]));
    if (combined === undefined) throw misapplied(call, states.length);
    return new Float64Array(values.length).fill(combined);
  }
}

const filterNamed = (name: string): Filter => FILTERS.get(name.slice("filter ".length))!;

export const misapplied = ({ name, at }: Call, count: number): InputError =>
  new InputError(`${name} cannot be applied to ${counted(count, "state")}`, at);

const atMostOne = (values: Values): Values => values.map((value) => Math.min(value, 1));

/** The queries and filters of a property that lie within no other. */
export function outermostQueries(property: Expression): Set<Expression> {
  const found = new Set<Expression>();
  rewrite(property, (node) => (isQuery(node) ? (found.add(node), node) : undefined));
  return found;
}

export const literalLike = (node: Expression, value: number): Expression => ({
  kind: "literal",
  type: typeOf(node),
  value,
});
