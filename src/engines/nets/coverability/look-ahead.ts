// YAWL's rule for an OR-join in any net (Wynn, Edmond, van der Aalst and ter Hofstede, 2005): it waits for an empty input
// if, without this join and with the others read as XOR-joins, that input and all marked ones can be covered together.
import { LimitReached } from "../../../base/errors.js";
import { allOf, anyOf, type Expression } from "../../../base/expression.js";
import { quoted } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import { atLeast, empty, marked } from "../conditions.js";
import { byPlace, type Net } from "../net.js";
import type { Relaxation } from "./relaxation.js";
import { gainsOf, type Rule } from "./rules.js";
import type { CoverSearch, Bound } from "./search.js";
import type { Demand } from "./upward.js";

/** Each subset of the inputs that can be lost on the way to another input takes a search. */
const MOST_LOSABLE_INPUTS = 16;

/** A condition, and a text that is the same for conditions that are built alike. */
interface Keyed {
  condition: Expression;
  key: string;
}

export class LookAhead {
  private readonly producers: Rule[][];
  private readonly boundsOn: Bound[][];

  constructor(
    private readonly net: Net,
    { rules, bounds }: Relaxation,
    redundant: Set<number>,
    private readonly search: CoverSearch,
    private readonly context: Context,
  ) {
    const essential = rules.map((rule) => ({
      ...rule,
      consume: rule.consume.filter(({ place }) => !redundant.has(place)),
      needs: new Map([...rule.needs].filter(([place]) => !redundant.has(place))),
    }));
    this.producers = byPlace(net.places.length, essential, gainsOf);
    this.boundsOn = byPlace(net.places.length, bounds, ({ weights }) => weights.keys());
  }

  /** When `join` waits for `input`, given a reachable marking in which that input is empty and another is marked. */
  async waitsFor(join: number, input: number): Promise<Expression> {
    const others = this.net.transitions[join].orJoin!.filter((place) => place !== input);
    const { cone, losable } = this.coneWithLosses(join, input, others);
    if (losable.length > MOST_LOSABLE_INPUTS) {
      const { name } = this.net.transitions[join];
      const inputs = `more than ${MOST_LOSABLE_INPUTS} inputs`;
      throw new LimitReached("size", `the OR-join ${quoted(name)} can lose ${inputs} while it waits for another`);
    }
    // If no input can be lost, one stays marked throughout, and so some places stay empty.
    const staysEmpty = (place: number): boolean =>
      others.every((other) => other !== place && this.exclude(place, other));
    const rules = losable.length > 0 ? cone : this.coneOf(join, [input], staysEmpty);
    const places = [input, ...losable, ...rules.flatMap(({ needs }) => [...needs.keys()])];
    const bounds = [...new Set(places.flatMap((place) => this.boundsOn[place]))];
    await this.context.budget.complete(this.search.load({ rules, bounds, initial: this.net.places.map(() => 0) }));
    return (await this.byMarkedInputs(losable, [input], [input])).condition;
  }

  // The rules that can help to mark `input`, or to mark again another input that those rules empty.
  private coneWithLosses(join: number, input: number, others: number[]): { cone: Rule[]; losable: number[] } {
    for (let losable: number[] = []; ;) {
      const cone = this.coneOf(join, [input, ...losable], () => false);
      const taken = new Set(cone.flatMap(({ consume, reset }) => [...consume.map(({ place }) => place), ...reset]));
      const lost = others.filter((place) => taken.has(place));
      if (lost.length === losable.length) return { cone, losable };
      losable = lost;
    }
  }

  private coneOf(join: number, targets: number[], staysEmpty: (place: number) => boolean): Rule[] {
    const places = new Set(targets);
    const cone = new Set<Rule>();
    for (const place of places) {
      for (const rule of this.producers[place]) {
        if (rule.transition === join || cone.has(rule) || [...rule.needs.keys()].some(staysEmpty)) continue;
        cone.add(rule);
        for (const needed of [...rule.needs.keys(), ...rule.transfer.map(({ from }) => from)]) places.add(needed);
      }
    }
    return [...cone];
  }

  private exclude(place: number, other: number): boolean {
    return this.boundsOn[other].some(({ weights, limit }) => (weights.get(place) ?? 0) + weights.get(other)! > limit);
  }

  // A decision tree over the inputs in `undecided`. The first of `target` is the awaited input, and the rest are marked.
  private async byMarkedInputs(undecided: number[], target: number[], unmarked: number[]): Promise<Keyed> {
    if (undecided.length === 0) return coveringOneOf(await this.basisOf(target), target, unmarked);
    const [place, ...rest] = undecided;
    const ifMarked = await this.byMarkedInputs(rest, [...target, place], unmarked);
    const ifEmpty = await this.byMarkedInputs(rest, target, [...unmarked, place]);
    if (ifMarked.key === ifEmpty.key) return ifMarked;
    return {
      condition: anyOf([allOf([marked(place), ifMarked.condition]), allOf([empty(place), ifEmpty.condition])]),
      key: `(${place}?${ifMarked.key}:${ifEmpty.key})`,
    };
  }

  private async basisOf(target: number[]): Promise<Demand[]> {
    const { search } = this;
    search.clear();
    let status = search.addStart(new Map(target.map((place) => [place, 1])));
    while (status === "more") {
      await this.context.budget.pause();
      status = search.advance();
    }
    // The search starts from no tokens at all, so only the empty marking ends it early.
    return status === "covered" ? [new Map()] : search.basis();
  }
}

// That the marking covers a member of the basis, leaving out what is known about the inputs.
function coveringOneOf(basis: Demand[], target: number[], unmarked: number[]): Keyed {
  const members = basis
    .filter((member) => !unmarked.some((place) => member.has(place)))
    .map((member) => [...member].filter(([place, tokens]) => tokens > 1 || !target.includes(place)));
  return { condition: factored(members), key: JSON.stringify(members.map(String).sort()) };
}

// A disjunction of conjunctions, in which those that begin alike share that test.
function factored(members: [place: number, tokens: number][][]): Expression {
  if (members.some(({ length }) => length === 0)) return allOf([]);
  if (members.length === 1) return allOf(members[0].map(([place, tokens]) => atLeast(place, tokens)));
  const groups = new Map<string, typeof members>();
  for (const member of members) {
    const key = String(member[0]);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(member);
  }
  return anyOf(
    Array.from(groups.values(), (group) =>
      group.length === 1
        ? factored(group)
        : allOf([atLeast(...group[0][0]), factored(group.map((member) => member.slice(1)))]),
    ),
  );
}
