// Conditions on markings as alternatives of linear inequalities. What does not fit that form is left out, so the form
// holds wherever the condition does, and perhaps elsewhere too.
import { type Comparison, type Expression, flatten, int } from "../../base/expression.js";

/** The sum of weight times tokens is at least `least`. All numbers are whole. */
export interface Inequality {
  weights: Map<number, number>;
  least: number;
}

/** One of the alternatives holds, and with it all of its parts. */
export type Alternatives<Part> = Part[][];

/** Spells out an atom that is not about places, or says nothing about it. */
export type Atoms = (atom: Expression) => Expression | undefined;

export interface Reading<Part> {
  /** What an inequality implies. */
  inequality: (inequality: Inequality) => Alternatives<Part>;
  /** Beyond this many alternatives, a part of the condition is left out. */
  most: number;
  atoms?: Atoms;
}

/** Keeps products of weights and counts exact. */
const LARGEST_NUMBER = 2 ** 32;

const OPPOSITE: Record<Comparison, Comparison> = { "==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<" };

export function alternativesOf<Part>(condition: Expression, reading: Reading<Part>, holds = true): Alternatives<Part> {
  const { most } = reading;
  if (condition.kind === "unary" && condition.operator === "!") {
    return alternativesOf(condition.operands[0], reading, !holds);
  }
  if (condition.kind === "binary" && (condition.operator === "&&" || condition.operator === "||")) {
    const parts = flatten(condition, condition.operator).map((part) => alternativesOf(part, reading, holds));
    return (condition.operator === "&&") === holds ? all(parts, most) : any(parts, most);
  }
  const spelt = reading.atoms?.(condition);
  if (spelt) return alternativesOf(spelt, reading, holds);
  const alternatives = inequalitiesOf(condition, holds) ?? [[]];
  return any(
    alternatives.map((inequalities) => all(inequalities.map(reading.inequality), most)),
    most,
  );
}

/** Exactly when a comparison holds (or fails), if it is linear over whole numbers. A bare number holds unless it is 0. */
export function inequalitiesOf(atom: Expression, holds = true): Alternatives<Inequality> | undefined {
  const isComparison = atom.kind === "binary" && atom.operator in OPPOSITE;
  const [left, right] = isComparison ? atom.operands : [atom, int(0)];
  const stated = isComparison ? (atom.operator as Comparison) : "!=";
  const comparison = holds ? stated : OPPOSITE[stated];
  const margin = ["<", ">", "!="].includes(comparison) ? 1 : 0;
  const sides = [
    ...(comparison.startsWith("<") ? [] : [exceeding(left, right, margin)]),
    ...(comparison.startsWith(">") ? [] : [exceeding(right, left, margin)]),
  ];
  if (!sides.every((side) => side !== undefined)) return undefined;
  return comparison === "!=" ? any(sides, Infinity) : all(sides, Infinity);
}

function exceeding(larger: Expression, smaller: Expression, margin: number): Alternatives<Inequality> | undefined {
  const inequality = { weights: new Map<number, number>(), least: margin };
  if (!addTo(inequality, larger, 1) || !addTo(inequality, smaller, -1)) return undefined;
  const weights = [...inequality.weights.values()];
  if (inequality.least <= 0 && weights.every((weight) => weight > 0)) return [[]];
  return inequality.least > 0 && weights.every((weight) => weight < 0) ? [] : [[inequality]];
}

function any<Part>(choices: Alternatives<Part>[], most: number): Alternatives<Part> {
  const alternatives = choices.flat();
  return alternatives.length > most || alternatives.some((parts) => parts.length === 0) ? [[]] : alternatives;
}

function all<Part>(conjuncts: Alternatives<Part>[], most: number): Alternatives<Part> {
  let product = [conjuncts.filter(({ length }) => length === 1).flat(2)];
  for (const conjunct of conjuncts.filter(({ length }) => length !== 1).sort((a, b) => a.length - b.length)) {
    if (product.length * conjunct.length > most) break;
    product = product.flatMap((parts) => conjunct.map((more) => [...parts, ...more]));
  }
  return product;
}

// Adds a multiple of a term to the left side. Returns false if the term is not linear over whole numbers.
function addTo(inequality: Inequality, term: Expression, factor: number): boolean {
  if (!Number.isInteger(factor) || Math.abs(factor) > LARGEST_NUMBER) return false;
  if (term.kind === "literal") {
    inequality.least -= factor * term.value;
    return Number.isInteger(term.value) && Math.abs(inequality.least) <= LARGEST_NUMBER;
  }
  if (term.kind === "variable") {
    const weight = (inequality.weights.get(term.index) ?? 0) + factor;
    if (weight === 0) inequality.weights.delete(term.index);
    else inequality.weights.set(term.index, weight);
    return true;
  }
  if (term.kind === "unary") return term.operator === "-" && addTo(inequality, term.operands[0], -factor);
  if (term.kind !== "binary") return false;
  const [left, right] = term.operands;
  if (term.operator === "+" || term.operator === "-") {
    return addTo(inequality, left, factor) && addTo(inequality, right, term.operator === "+" ? factor : -factor);
  }
  const [constant, other] = left.kind === "literal" ? [left, right] : [right, left];
  return term.operator === "*" && constant.kind === "literal" && addTo(inequality, other, factor * constant.value);
}
