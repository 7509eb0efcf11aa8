// Conditions and transitions as small decision diagrams over ranges of token counts. See Relation in assembly/saturate.
import type { Expression } from "../../../base/expression.js";
import { enablingOf } from "../conditions.js";
import { type Inequality, inequalitiesOf } from "../linear-form.js";
import { MOST_TOKENS, type Transition } from "../net.js";

/** Equal relations are the same object. In a condition, the cases do not overlap, ascend, and change nothing. */
export interface Relation {
  id: number;
  level: number;
  cases: Case[];
}

export interface Case {
  least: number;
  most: number;
  /** The count becomes `add` if this is set, and otherwise grows by `add`. */
  resets?: boolean;
  add: number;
  next: Relation;
}

export const IDENTITY: Relation = { id: 0, level: 0, cases: [] };
export const NOTHING: Relation = { id: 1, level: 0, cases: [] };

/** A condition is not linear, or its diagram takes more steps than were allowed. */
export class Inexpressible extends Error {}

export const countAfter = ({ resets, add }: Case, tokens: number): number => (resets ? add : tokens + add);

/** What a transition does to one place. */
interface Effect {
  level: number;
  consume: number;
  produce: number;
  resets: boolean;
  joins: boolean;
  splits: boolean;
}

type Connective = "&&" | "||" | "unless";

export class Relations {
  /** By level, the most tokens that a place can hold. Conditions are exact only up to these. */
  bounds: number[] = [];
  private readonly known = new Map<string, Relation>();
  private steps = 0;

  /** `levels` gives each place its level, from 1 up. */
  constructor(private readonly levels: number[]) {}

  /** The identity on the markings that satisfy a condition on places. */
  condition(expression: Expression, mostSteps: number): Relation {
    this.steps = mostSteps;
    return this.compile(expression);
  }

  transition(transition: Transition, mostSteps: number): Relation {
    const effects = this.effectsOf(transition);
    const built = new Map<string, Relation>();
    // `owed` tells that an OR-split has not chosen an output yet.
    const build = (enabling: Relation, index: number, owed: boolean): Relation => {
      if (enabling === NOTHING || index === effects.length) return owed ? NOTHING : enabling;
      const key = `${enabling.id} ${index} ${owed}`;
      if (built.has(key)) return built.get(key)!;
      const level = Math.max(enabling.level, effects[index].level);
      const cases = casesOn(level, enabling).flatMap((range): Case[] => {
        if (level > effects[index].level) return [{ ...range, next: build(range.next, index, owed) }];
        return outcomesOf(effects[index], range).map(({ chosen, ...outcome }) => ({
          ...outcome,
          next: build(range.next, index + 1, owed && !chosen),
        }));
      });
      return built.set(key, this.node(level, cases)).get(key)!;
    };
    return build(this.condition(enablingOf(transition), mostSteps), 0, transition.orSplit !== undefined);
  }

  // From the highest level down.
  private effectsOf({ consume, produce, reset = [], orJoin = [], orSplit = [] }: Transition): Effect[] {
    const effects = new Map<number, Effect>();
    const on = (place: number): Effect => {
      const blank = { level: this.levels[place], consume: 0, produce: 0, resets: false, joins: false, splits: false };
      return effects.get(place) ?? effects.set(place, blank).get(place)!;
    };
    for (const { place, weight } of consume) on(place).consume = weight;
    for (const { place, weight } of produce) on(place).produce = weight;
    for (const place of reset) on(place).resets = true;
    for (const place of orJoin) on(place).joins = true;
    for (const place of orSplit) on(place).splits = true;
    return [...effects.values()].sort((one, other) => other.level - one.level);
  }

  private compile(expression: Expression): Relation {
    if (expression.kind === "unary" && expression.operator === "!") {
      return this.join("unless", IDENTITY, this.compile(expression.operands[0]));
    }
    if (expression.kind === "binary" && (expression.operator === "&&" || expression.operator === "||")) {
      const [left, right] = expression.operands;
      return this.join(expression.operator, this.compile(left), this.compile(right));
    }
    const alternatives = inequalitiesOf(expression);
    if (!alternatives) throw new Inexpressible();
    return alternatives
      .map((parts) => parts.reduce((all, part) => this.join("&&", all, this.inequality(part)), IDENTITY))
      .reduce((any, alternative) => this.join("||", any, alternative), NOTHING);
  }

  private join(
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
      cases.push({ least, most, add: 0, next: this.join(connective, one.next, other.next, joined) });
      if (lefts.at(i)?.most === most) i++;
      if (rights.at(j)?.most === most) j++;
      least = most + 1;
    }
    return joined.set(key, this.node(level, cases)).get(key)!;
  }

  private inequality({ weights, least }: Inequality): Relation {
    const terms = Array.from(weights, ([place, weight]) => ({ level: this.levels[place], weight }));
    terms.sort((one, other) => other.level - one.level);
    // The lowest and highest sum of the terms from each one on.
    const [lowest, highest] = [Math.min, Math.max].map((extreme) => {
      const sums = [0];
      for (const { level, weight } of terms.toReversed()) {
        sums.push(sums[sums.length - 1] + extreme(0, weight * (this.bounds[level] ?? MOST_TOKENS)));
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
      const bound = this.bounds[level] ?? MOST_TOKENS;
      const clamped = (tokens: number): number => Math.max(0, Math.min(bound, tokens));
      const [first, last] = [clamped(Math.floor(Math.min(...turns)) - 1), clamped(Math.ceil(Math.max(...turns)) + 1)];
      if (last - first > this.steps) throw new Inexpressible();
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
      return built.set(key, this.node(level, cases)).get(key)!;
    };
    return build(0, least);
  }

  private node(level: number, all: Case[]): Relation {
    if ((this.steps -= all.length) < 0) throw new Inexpressible();
    const cases: Case[] = [];
    for (const each of all) {
      const last = cases.at(-1);
      const continues = last?.most === each.least - 1 && last.next === each.next && last.add === each.add;
      if (continues && !last.resets === !each.resets) last.most = each.most;
      else if (each.next !== NOTHING) cases.push(each);
    }
    if (cases.length === 0) return NOTHING;
    const [{ least, most, resets, add, next }] = cases;
    if (cases.length === 1 && least === 0 && most === MOST_TOKENS && !resets && add === 0) return next;
    let key = String(level);
    for (const each of cases) key += ` ${each.least}-${each.most}${each.resets ? "=" : "+"}${each.add}:${each.next.id}`;
    return this.known.get(key) ?? this.known.set(key, { id: this.known.size + 2, level, cases }).get(key)!;
  }
}

/** A relation's cases on a level that it may skip. */
export function casesOn(level: number, relation: Relation): Case[] {
  return relation.level === level ? relation.cases : [{ least: 0, most: MOST_TOKENS, add: 0, next: relation }];
}

// The part of a condition that begins at `least`: the next case, or the gap before it.
function caseFrom(least: number, next: Case | undefined): Pick<Case, "most" | "next"> {
  return next && next.least <= least ? next : { most: next ? next.least - 1 : MOST_TOKENS, next: NOTHING };
}

function outcomesOf(effect: Effect, { least, most }: Case): (Omit<Case, "next"> & { chosen: boolean })[] {
  const { consume, produce, resets, joins, splits } = effect;
  const ranges = joins
    ? [
        { least, most: 0, taken: 0 },
        { least: Math.max(least, 1), most, taken: 1 },
      ].filter((range) => range.least <= range.most)
    : [{ least, most, taken: consume }];
  return (splits ? [0, 1] : [0]).flatMap((extra) =>
    ranges.map(({ taken, ...range }) => ({
      ...range,
      resets,
      add: produce + extra - (resets ? 0 : taken),
      chosen: extra > 0,
    })),
  );
}
