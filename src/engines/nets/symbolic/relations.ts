// Conditions and transitions as small decision diagrams over ranges of token counts. See Relation in assembly/saturate.
import { MOST_TOKENS } from "../net.js";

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

/** A condition's diagram takes more steps than were allowed. */
export class Inexpressible extends Error {}

export const countAfter = ({ resets, add }: Case, tokens: number): number => (resets ? add : tokens + add);

/** Makes the relations for one order of places. */
export class Relations {
  /** How many more steps the relation in hand may take. */
  steps = 0;
  /** By level, the most tokens that a place can hold. Conditions are exact only up to these. */
  readonly bounds: number[];
  private readonly known = new Map<string, Relation>();

  /** `levels` gives each place its level, from 1 up. */
  constructor(readonly levels: number[]) {
    this.bounds = [0, ...levels.map(() => MOST_TOKENS)];
  }

  /** The relation with these cases. Each costs a step. */
  node(level: number, all: Case[]): Relation {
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
