// The probability of a path formula, and the expected rewards, from every state of a matrix.
import type { PathFormula } from "../path-formula.js";
import { solve } from "./equations.js";
import type { Matrix } from "./matrix.js";
import { both, complement, everything, indicator, positive, type StateSet, type Values, without } from "./sets.js";
import { evolve } from "./transient.js";

/** The last two give 1 where the probability is positive, or where any path satisfies the formula, and otherwise 0. */
export type Measure = "probability" | "positive" | "exists";

type Formula = PathFormula<StateSet>;

/** A negated formula is computed as such and not as one less the other, so small probabilities keep their digits. */
export async function measurePaths(
  matrix: Matrix,
  discrete: boolean,
  formula: Formula,
  measure: Measure,
): Promise<Values> {
  if (formula.operator === "next") return measureNext(matrix, discrete, formula, measure);
  const { hold, goal, from, to, negated } = formula;
  const after = (values: Values, moving: StateSet, duration: number): Promise<Values> | Values => {
    if (duration === 0) return values;
    if (measure !== "probability" && !discrete) return indicator(matrix.reaching(positive(values), moving));
    return evolve(matrix, values, { moving, duration, discrete, signsOnly: measure !== "probability" });
  };

  const hopeful = matrix.reaching(goal, hold);
  let values = indicator(negated ? complement(goal) : goal);
  if (to === Infinity) values = await measureUnbounded(matrix, formula, hopeful, measure);
  else values = await after(values, without(hopeful, goal), to - from);
  if (from === 0) return values;

  // Before the span begins only `hold` matters. In a DTMC the state in which it begins need not satisfy it.
  if (discrete) values = await after(values, hold, 1);
  values = values.map((value, state) => (hold[state] ? value : Number(negated)));
  return after(values, hold, discrete ? from - 1 : from > Number.MIN_VALUE ? from : 0);
}

async function measureUnbounded(
  matrix: Matrix,
  { hold, goal, negated }: Formula,
  hopeful: StateSet,
  measure: Measure,
): Promise<Values> {
  if (measure !== "probability" && !negated) return indicator(hopeful);
  if (measure === "exists") return indicator(complement(matrix.reaching(goal, hold, "every")));
  const hopeless = complement(hopeful);
  const mayFail = matrix.reaching(hopeless, complement(goal));
  if (measure === "positive") return indicator(mayFail);
  return solve(matrix, {
    unknown: both(hopeful, mayFail),
    values: indicator(negated ? hopeless : complement(mayFail)),
  });
}

async function measureNext(
  matrix: Matrix,
  discrete: boolean,
  { goal, from, to, negated }: Formula,
  measure: Measure,
): Promise<Values> {
  const signsOnly = measure !== "probability";
  const step = { moving: everything(matrix.states), duration: 1, discrete: true, signsOnly };
  const values = await evolve(matrix, indicator(negated ? complement(goal) : goal), step);
  if (from <= Number.MIN_VALUE && to === Infinity) return values;
  if (!discrete) matrix.denominator.bound = Infinity;
  const { rates } = matrix.rows;
  const inTime = (rate: number): [within: number, outside: number] => {
    if (discrete) return from <= 1 && to >= 1 ? [1, 0] : [0, 1];
    if (signsOnly) return [Number(from < to), 1];
    return [Math.exp(-rate * from) * -Math.expm1(-rate * (to - from)), Math.exp(-rate * to) - Math.expm1(-rate * from)];
  };
  return values.map((value, state) => {
    const [within, outside] = inTime(rates[state]);
    return Math.min(1, within * value + (negated ? outside : 0));
  });
}

/** The states from which `goal` may never be reached. */
export function mayMiss(matrix: Matrix, goal: StateSet): StateSet {
  const elsewhere = complement(goal);
  return matrix.reaching(complement(matrix.reaching(goal, elsewhere)), elsewhere);
}

/** The expected reward before `goal`, which is infinite wherever the goal may be missed. */
export async function rewardUntil(matrix: Matrix, rewards: Values, goal: StateSet): Promise<Values> {
  const infinite = mayMiss(matrix, goal);
  const finite = without(complement(goal), infinite);
  const unknown = matrix.reaching(both(finite, positive(rewards)), finite);
  const values = await solve(matrix, { unknown, values: new Float64Array(matrix.states), rewards });
  return values.map((value, state) => (infinite[state] ? Infinity : value));
}

/** The expected reward of a whole run: that before it reaches the states from which nothing more can be earned. */
export function totalReward(matrix: Matrix, rewards: Values): Promise<Values> {
  return rewardUntil(matrix, rewards, complement(matrix.reaching(positive(rewards), everything(matrix.states))));
}

export function longRunReward(matrix: Matrix, rewards: Values): Promise<Values> {
  const unknown = matrix.reaching(positive(rewards), everything(matrix.states));
  return solve(matrix, { unknown, values: new Float64Array(matrix.states), rewards, longRun: true });
}

/** The states from which a run may visit `set` again and again, with a positive probability. */
export function mayRecur(matrix: Matrix, set: StateSet): StateSet {
  return mayMiss(matrix, complement(matrix.reaching(set, everything(matrix.states))));
}
