// Turns the values of a property in all states into a Result.
import { bool, type Expression, rewrite } from "../../../base/expression.js";
import type { Witness } from "../../../base/report.js";
import { counted, grouped } from "../../../base/wording.js";
import { type Answer, type Example, reported } from "../answer.js";
import { greatest, least } from "../filters.js";
import { pathFormulaOf } from "../path-formula.js";
import { typeOf } from "../types.js";
import { type Call, Checker, literalLike, misapplied, outermostQueries } from "./checker.js";
import { complement, type Values } from "./sets.js";
import type { StateSpace } from "./state-space.js";
import { shortestRun } from "./witness.js";

const MOST_PRINTED_STATES = 10_000;

/** Each comparison, and what it becomes when its sides are swapped. */
const ORDERS = [
  ["<", ">"],
  ["<=", ">="],
  [">", "<"],
  [">=", "<="],
] as const;

/**
 * With an initial distribution, the outermost queries are about that distribution. With an init block a condition must
 * hold in each initial state, and a number that varies among them is given as a range.
 */
export async function answerExactly(space: StateSpace, written: Expression, withExamples: boolean): Promise<Answer> {
  const property = withThresholds(written);
  if (property.kind === "call" && /^filter (range|print)/.test(property.name)) return showFiltered(space, property);
  const { matrix, starts, chain } = space;
  matrix.methods.clear();
  matrix.relativeError = 0;
  const checker = new Checker(space);
  const isDistribution = Array.isArray(chain.initial);
  const mean = (values: Values): number =>
    starts.reduce((sum, { probability }, state) => sum + probability * values[state], 0);
  const atStart = (values: Values): Values =>
    isDistribution ? Float64Array.of(mean(values)) : values.slice(0, starts.length);

  let values: Values;
  if (property.kind === "query") {
    values = await checker.query(property, atStart);
  } else {
    const settled = new Map<Expression, Expression>();
    for (const query of isDistribution ? outermostQueries(property) : []) {
      if (query.kind === "query") settled.set(query, literalLike(query, (await checker.query(query, atStart))[0]));
    }
    values = (await checker.values(rewrite(property, (node) => settled.get(node)))).slice(0, starts.length);
    if (typeOf(property) !== "bool" && least(values) !== greatest(values)) values = atStart(values);
  }

  const method = methodsOf(space);
  const [low, high] = [least(values), greatest(values)].map(reported);
  const facts = { method, ...(withExamples && { examples: await examplesOf(space, checker, property) }) };
  if (typeOf(property) === "bool") {
    const witness = await witnessOf(space, checker, property, low === 1);
    return { verdict: low === 1 ? "holds" : "violated", ...facts, ...(witness && { witness }) };
  }
  if (low === high) return { value: low, ...facts };
  return { interval: spanOf(values), ...facts, details: { "range over initial states": starts.length } };
}

const methodsOf = ({ matrix }: StateSpace): string => `exact: ${[...matrix.methods].join(", ") || "graph analysis"}`;

function spanOf(values: Values): Answer["interval"] {
  const high = reported(greatest(values));
  return [Number(reported(least(values))), typeof high === "number" ? high : "Infinity"];
}

// As in PRISM, `print` leaves out zeros, and its own answer is that of its property.
async function showFiltered(space: StateSpace, filter: Call): Promise<Answer> {
  const [property] = filter.operands;
  const answer = await answerExactly(space, filter.name === "filter range" ? bool(true) : property, false);
  const { values, states } = await new Checker(space).filtered(filter);
  if (filter.name === "filter range") {
    if (states.length === 0) throw misapplied(filter, 0);
    const interval = spanOf(Float64Array.from(states, (state) => values[state]));
    return { interval, method: methodsOf(space), details: { "range over states": states.length } };
  }
  const shown = filter.name === "filter print" ? states.filter((state) => values[state] !== 0) : states;
  const rows = Array.from(shown.subarray(0, MOST_PRINTED_STATES), (state) => [
    ...space.valuesOf(state).map(([, value]) => (typeof value === "number" ? value : String(value))),
    typeOf(property) === "bool" ? String(values[state] !== 0) : reported(values[state]),
  ]);
  const title = `${rows.length < shown.length ? `The first ${grouped(rows.length)} of ` : ""}${counted(shown.length, "state")}`;
  const columns = [...space.chain.variables.map(({ name }) => name), "value"];
  return { ...answer, printed: { kind: "table", title, columns, rows } };
}

// `P=? [ F a ] > 0.5` becomes `P>0.5 [ F a ]`, whose comparison allows for the error of the value.
function withThresholds(property: Expression): Expression {
  return rewrite(property, (node) => {
    const order = node.kind === "binary" && ORDERS.find((pair) => pair[0] === node.operator);
    if (!order) return undefined;
    const side = node.operands.findIndex(({ kind }) => kind === "query");
    const [query, value] = [node.operands[side], node.operands[1 - side]];
    if (query?.kind !== "query" || value.kind !== "literal") return undefined;
    return { ...query, operands: query.operands.map(withThresholds), threshold: { comparison: order[side], value } };
  });
}

// A finite run shows that `E [ a U b ]` holds, or that `A [ G a ]` does not.
async function witnessOf(
  space: StateSpace,
  checker: Checker,
  property: Expression,
  holds: boolean,
): Promise<Witness | undefined> {
  if (property.kind !== "query" || property.operator !== (holds ? "E" : "A")) return undefined;
  const formula = pathFormulaOf(property.operands[0]);
  if (formula?.operator !== "until" || formula.negated === holds || formula.from > 0) return undefined;
  return shortestRun(space, await checker.located(formula));
}

// A shortest path to the goal of a P query, and one to a state from which it is out of reach.
async function examplesOf(space: StateSpace, checker: Checker, property: Expression): Promise<Example[]> {
  const formula = property.kind === "query" && property.operator === "P" && pathFormulaOf(property.operands[0]);
  if (!formula || formula.operator !== "until" || formula.from > 0) return [];
  const located = await checker.located(formula);
  const { hold, goal, negated } = located;
  const hopeless = complement(space.matrix.reaching(goal, hold));
  const runs = [
    shortestRun(space, located),
    shortestRun(space, { ...located, hold: complement(goal), goal: hopeless, to: Infinity }),
  ];
  return runs.flatMap((witness, index) =>
    witness ? [{ satisfies: (index === 0) !== negated, isWhole: true, witness }] : [],
  );
}
