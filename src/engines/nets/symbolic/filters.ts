import { InputError } from "../../../base/errors.js";
import { evaluate } from "../../../base/evaluate.js";
import { type Expression, variablesOf } from "../../../base/expression.js";
import { type Inequality, inequalitiesOf } from "../linear-form.js";
import { MOST_TOKENS } from "../net.js";
import { type Case, casesOn, IDENTITY, Inexpressible, NOTHING, type Relation, type Relations } from "./relations.js";

type Connective = "&&" | "||" | "unless";

/** The identity on the markings that satisfy a condition on places. */
export function filterOf(relations: Relations, expression: Expression): Relation {
  if (expression.kind === "unary" && expression.operator === "!") {
    return join(relations, "unless", IDENTITY, filterOf(relations, expression.operands[0]));
  }
  if (expression.kind === "binary" && (expression.operator === "&&" || expression.operator === "||")) {
    const [left, right] = expression.operands;
    return join(relations, expression.operator, filterOf(relations, left), filterOf(relations, right));
  }
  const alternatives = inequalitiesOf(expression);
  if (!alternatives) return tabulated(relations, expression);
  return alternatives
    .map((parts) => parts.reduce((all, part) => join(relations, "&&", all, inequality(relations, part)), IDENTITY))
    .reduce((any, alternative) => join(relations, "||", any, alternative), NOTHING);
}

function join(
  relations: Relations,
  connective: Connective,
  left: Relation,
  right: Relation,
  joined = new Map<string, Relation>(),
): Relation {
  if (left === right) return connective === "unless" ? NOTHING : left;
  if (left === NOTHING) return connective === "||" ? right : NOTHING;
  if (right === NOTHING) return connective === "&&" ? NOTHING : left;
  if (right === IDENTITY) return { "&&": left, "||": IDENTITY, unless: NOTHING }[connective];
  if (left === IDENTITY && connective !== "unless") return connective === "&&" ? right : IDENTITY;
  const key = `${left.id} ${right.id}`;
  if (joined.has(key)) return joined.get(key)!;
  const level = Math.max(left.level, right.level);
  const [lefts, rights] = [casesOn(level, left), casesOn(level, right)];
  const cases: Case[] = [];
  for (let least = 0, i = 0, j = 0; least <= MOST_TOKENS;) {
    const [one, other] = [caseFrom(least, lefts.at(i)), caseFrom(least, rights.at(j))];
    const most = Math.min(one.most, other.most);
    cases.push({ least, most, add: 0, next: join(relations, connective, one.next, other.next, joined) });
    if (lefts.at(i)?.most === most) i++;
    if (rights.at(j)?.most === most) j++;
    least = most + 1;
  }
  return joined.set(key, relations.node(level, cases)).get(key)!;
}

// The part of a condition that begins at `least`: the next case, or the gap before it.
function caseFrom(least: number, next: Case | undefined): Pick<Case, "most" | "next"> {
  return next && next.least <= least ? next : { most: next ? next.least - 1 : MOST_TOKENS, next: NOTHING };
}

function inequality(relations: Relations, { weights, least }: Inequality): Relation {
  const terms = Array.from(weights, ([place, weight]) => ({ level: relations.levels[place], weight }));
  terms.sort((one, other) => other.level - one.level);
  // The lowest and highest sum of the terms from each one on.
  const [lowest, highest] = [Math.min, Math.max].map((extreme) => {
    const sums = [0];
    for (const { level, weight } of terms.toReversed()) {
      sums.push(sums[sums.length - 1] + extreme(0, weight * relations.bounds[level]));
    }
    return sums.reverse();
  });
  const built = new Map<string, Relation>();
  const build = (index: number, wanted: number): Relation => {
    if (wanted <= lowest[index] || wanted > highest[index]) return wanted <= lowest[index] ? IDENTITY : NOTHING;
    const key = `${index} ${wanted}`;
    if (built.has(key)) return built.get(key)!;
    const { level, weight } = terms[index];
    // Outside these counts, the later terms make no difference.
    const turns = [highest, lowest].map((sums) => (wanted - sums[index + 1]) / weight);
    const bound = relations.bounds[level];
    const clamped = (tokens: number): number => Math.max(0, Math.min(bound, tokens));
    const [first, last] = [clamped(Math.floor(Math.min(...turns)) - 1), clamped(Math.ceil(Math.max(...turns)) + 1)];
    if (last - first > relations.steps) throw new Inexpressible();
    const cases: Case[] = [];
    for (let tokens = first; tokens <= last; tokens++) {
      const next = build(index + 1, wanted - weight * tokens);
      cases.push({
        least: tokens === first ? 0 : tokens,
        most: tokens === last ? MOST_TOKENS : tokens,
        add: 0,
        next,
      });
    }
    return built.set(key, relations.node(level, cases)).get(key)!;
  };
  return build(0, least);
}

// Evaluates an atom for every combination of counts.
function tabulated(relations: Relations, atom: Expression): Relation {
  const places = [...variablesOf(atom)].sort((one, other) => relations.levels[other] - relations.levels[one]);
  const bounds = places.map((place) => relations.bounds[relations.levels[place]]);
  if (bounds.reduce((product, bound) => product * (bound + 1), 1) > relations.steps) throw new Inexpressible();
  const counts = new Map<number, number>();
  const build = (index: number): Relation => {
    if (index === places.length) return holdsWith(counts, atom) ? IDENTITY : NOTHING;
    const cases = Array.from({ length: bounds[index] + 1 }, (_, tokens) => {
      counts.set(places[index], tokens);
      return { least: tokens, most: tokens === bounds[index] ? MOST_TOKENS : tokens, add: 0, next: build(index + 1) };
    });
    return relations.node(relations.levels[places[index]], cases);
  };
  return build(0);
}

function holdsWith(counts: Map<number, number>, atom: Expression): boolean {
  try {
    return evaluate(atom, (node) => counts.get((node as { index: number }).index)!) !== 0;
  } catch (error) {
    // These counts divide by zero, but they may never occur together.
    throw error instanceof InputError ? new Inexpressible() : error;
  }
}
