// The probability of a formula with several temporal operators (Courcoubetis and Yannakakis, JACM 1995). Innermost first,
// each operator splits every state into one where it will turn out true and one where it will not, and conditions the
// transitions on that. The operator has then become a condition on states.
import { InputError } from "../../../base/errors.js";
import { evaluate } from "../../../base/evaluate.js";
import type { Expression } from "../../../base/expression.js";
import { isTemporal, type PathFormula, untilOrNext } from "../path-formula.js";
import type { Piece } from "./build.js";
import type { Matrix } from "./matrix.js";
import { measurePaths } from "./paths.js";
import { everything, type StateSet, setWhere, type Values } from "./sets.js";

/** Each step of a bound may double the states. */
const LONGEST_BOUND = 24;

/** A condition on the states of the refined chain, however often they are split later. */
type Condition = () => StateSet;
type Consistency = (state: number, holds: number, successor: number, holdsThere: number) => boolean;

/** `where` gives the states that satisfy a state formula. With `signsOnly`, a positive probability is given as 1. */
export async function measureLtl(
  original: Matrix,
  discrete: boolean,
  formula: Expression,
  where: (condition: Expression) => Promise<StateSet>,
  signsOnly: boolean,
): Promise<Values> {
  const refinement = new Refinement(original, discrete, where);
  try {
    const holds = (await refinement.condition(formula))();
    const values = new Float64Array(original.states);
    refinement.origins.forEach((origin, state) => {
      if (holds[state]) values[origin] = signsOnly ? 1 : values[origin] + refinement.shares[state];
    });
    return values;
  } finally {
    refinement.closeCopy();
  }
}

class Refinement {
  /** For each refined state: the original one, and its probability given that one. */
  origins: Uint32Array;
  shares: Values;
  private matrix: Matrix;
  private sets: StateSet[] = [];

  constructor(
    private readonly original: Matrix,
    private readonly discrete: boolean,
    private readonly where: (condition: Expression) => Promise<StateSet>,
  ) {
    this.matrix = original;
    this.origins = new Uint32Array(original.states).map((_, state) => state);
    this.shares = new Float64Array(original.states).fill(1);
  }

  async condition(node: Expression): Promise<Condition> {
    if (!isTemporal(node)) {
      const set = await this.where(node);
      return this.conditionWhere((state) => set[this.origins[state]]);
    }
    if (node.kind === "temporal") return this.temporal(node);
    const { operands } = node as Extract<Expression, { operands: unknown }>;
    const conditions: Condition[] = [];
    for (const operand of operands) conditions.push(await this.condition(operand));
    const sets = conditions.map((condition) => condition());
    const schema = {
      ...node,
      operands: operands.map((_, index) => ({ kind: "variable", type: "bool", index })),
    } as Expression;
    return this.conditionWhere((state) =>
      evaluate(schema, (leaf) => (leaf.kind === "variable" ? sets[leaf.index][state] : NaN)),
    );
  }

  closeCopy(): void {
    if (this.matrix !== this.original) this.matrix.close();
  }

  private conditionWhere(holds: (state: number) => boolean | number): Condition {
    const index = this.sets.push(setWhere(this.matrix.states, holds)) - 1;
    return () => this.sets[index];
  }

  private async temporal(node: Extract<Expression, { kind: "temporal" }>): Promise<Condition> {
    const { operator, from, to, negated, ...operands } = untilOrNext(node);
    const steps = to < Infinity ? to : from;
    if (node.bound && (!this.discrete || steps > LONGEST_BOUND || operator === "next")) {
      throw new InputError(
        `among other temporal operators, a bound must be on a DTMC's until and at most ${LONGEST_BOUND}`,
        node.at,
      );
    }
    const [hold, goal] = [await this.condition(operands.hold), await this.condition(operands.goal)];
    if (operator === "next") return this.next(goal);
    let holds = to === Infinity ? await this.until(hold, goal) : goal;
    for (let step = steps - 1; step >= 0; step--) {
      const later = await this.next(holds);
      holds = this.conditionWhere((state) => (step >= from && goal()[state]) || (hold()[state] && later()[state]));
    }
    return negated ? this.conditionWhere((state) => !holds()[state]) : holds;
  }

  private next(condition: Condition): Promise<Condition> {
    const goal = condition();
    const formula = { operator: "next", hold: everything(goal.length), goal } as const;
    return this.split(formula, (_, holds, successor) => holds === goal[successor]);
  }

  private until(holding: Condition, reached: Condition): Promise<Condition> {
    const [hold, goal] = [holding(), reached()];
    const isConsistent: Consistency = (state, holds, _, holdsThere) =>
      holds === (goal[state] | (hold[state] & holdsThere));
    return this.split({ operator: "until", hold, goal }, isConsistent);
  }

  private async split(
    formula: Pick<PathFormula<StateSet>, "operator" | "hold" | "goal">,
    isConsistent: Consistency,
  ): Promise<Condition> {
    const { matrix, original } = this;
    // Half 2s + b is state s with the truth value b. Only a half that is impossible has a chance of 0.
    const chances = new Float64Array(2 * matrix.states);
    for (const holds of [0, 1]) {
      const whole = { ...formula, from: 0, to: Infinity, negated: holds === 0 };
      const values = await measurePaths(matrix, true, whole, "probability");
      const signs = await measurePaths(matrix, true, whole, "positive");
      signs.forEach((sign, state) => (chances[2 * state + holds] = sign && Math.max(values[state], Number.MIN_VALUE)));
    }
    const halves = [...chances.keys()].filter((half) => chances[half] > 0);
    const refined = matrix.sibling(conditioned(matrix, halves, chances, isConsistent));
    if (matrix !== original) original.relativeError += matrix.relativeError;
    this.closeCopy();
    this.matrix = refined;
    this.origins = Uint32Array.from(halves, (half) => this.origins[half >> 1]);
    this.shares = Float64Array.from(halves, (half) => this.shares[half >> 1] * chances[half]);
    this.sets = this.sets.map((set) => Uint8Array.from(halves, (half) => set[half >> 1]));
    await matrix.budget.pause();
    return this.conditionWhere((state) => halves[state] & 1);
  }
}

function conditioned(matrix: Matrix, halves: number[], chances: Values, isConsistent: Consistency): Piece {
  const { rows } = matrix;
  const numbers = new Uint32Array(chances.length);
  halves.forEach((half, number) => (numbers[half] = number));
  const [targets, probabilities] = [new Uint32Array(4 * matrix.edges), new Float64Array(4 * matrix.edges)];
  let end = 0;
  const rowEnds = Uint32Array.from(halves, (half) => {
    const [state, first] = [half >> 1, end];
    let total = 0;
    for (let edge = rows.rowStarts[state]; edge < rows.rowStarts[state + 1]; edge++) {
      for (const next of [2 * rows.targets[edge], 2 * rows.targets[edge] + 1]) {
        if (chances[next] === 0 || !isConsistent(state, half & 1, next >> 1, next & 1)) continue;
        targets[end] = numbers[next];
        total += probabilities[end++] = Math.max(rows.probabilities[edge] * chances[next], Number.MIN_VALUE);
      }
    }
    for (let edge = first; edge < end; edge++) probabilities[edge] /= total;
    return end;
  });
  const rates = new Float64Array(halves.length).fill(1);
  return { rowEnds, rates, targets: targets.subarray(0, end), probabilities: probabilities.subarray(0, end) };
}
