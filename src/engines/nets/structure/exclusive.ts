import type { Passes } from "../../../base/budget.js";
import { arcsTo, effectOf, type Net } from "../net.js";

/** How many places may be tried in all, for each element of the net. */
const WORK_PER_ELEMENT = 40;
const LEAST_WORK = 20_000;
const WORK_OF_A_PASS = 100_000;
/** How many choices may be taken back for one set. */
const MOST_RETREATS = 60;

/**
 * Sets of places that together never hold more than one token. They may overlap, and need not cover the net.
 *
 * A set qualifies if it starts with at most one token, and every transition that puts a token into it puts just one and
 * needs one from it. Each set grows backwards from a place that no earlier set holds.
 */
export function* exclusiveSets(net: Net): Passes<number[][]> {
  yield;
  const search = new ExclusiveSearch(net);
  yield;
  const sets: number[][] = [];
  for (const seeds = search.nearestFirst(); seeds.length > 0;) {
    search.growSome(seeds, sets);
    yield;
  }
  return sets;
}

class ExclusiveSearch {
  private readonly covered: Uint8Array;
  private readonly producers: number[][];
  private readonly consumers: number[][];
  /** For each transition, the places that it takes more from than it gives back. */
  private readonly drained: number[][];
  private readonly barred: Uint8Array;
  private work: number;

  // The set being grown: its members, its initial tokens, and for each transition how many members it marks and needs.
  private readonly members: number[] = [];
  private readonly isMember: Uint8Array;
  private tokens = 0;
  private readonly marks: Int32Array;
  private readonly needs: Int32Array;
  /** The producers of all members, in the order in which they are looked at. */
  private readonly agenda: number[] = [];

  constructor(private readonly net: Net) {
    const { places, transitions } = net;
    this.covered = new Uint8Array(places.length);
    this.isMember = new Uint8Array(places.length);
    this.barred = new Uint8Array(places.length);
    this.marks = new Int32Array(transitions.length);
    this.needs = new Int32Array(transitions.length);
    this.producers = places.map(() => []);
    this.consumers = places.map(() => []);
    this.work = LEAST_WORK + WORK_PER_ELEMENT * (places.length + transitions.length);
    for (const place of net.atLeast ?? []) this.barred[place] = 1;
    this.drained = transitions.map((transition, index) => {
      const { consume, produce, orSplit, transfer } = transition;
      for (const { place } of consume) this.consumers[place].push(index);
      for (const { place, weight } of orSplit ? produce.concat(arcsTo(orSplit)) : produce) {
        if (weight > 1 || this.producers[place].at(-1) === index) this.barred[place] = 1;
        this.producers[place].push(index);
      }
      if (transfer) for (const { to } of transfer) this.barred[to] = 1;
      const drained: number[] = [];
      effectOf(transition).forEach((change, place) => change < 0 && drained.push(place));
      return drained;
    });
  }

  /** The places by their distance from the initial tokens. */
  nearestFirst(): number[] {
    const { initial, transitions } = this.net;
    const order = new Set<number>();
    const passed = new Uint8Array(transitions.length);
    initial.forEach((tokens, place) => tokens > 0 && order.add(place));
    order.forEach((place) => {
      for (const transition of this.consumers[place]) {
        if (!passed[transition]) for (const arc of transitions[transition].produce) order.add(arc.place);
        passed[transition] = 1;
      }
    });
    initial.forEach((_, place) => order.add(place));
    return [...order];
  }

  /** Takes seeds from the end, since a set that grows backwards from far away is large. */
  growSome(seeds: number[], sets: number[][]): void {
    for (const pause = this.work - WORK_OF_A_PASS; seeds.length > 0 && this.work > pause;) {
      const seed = seeds.pop()!;
      const set = this.covered[seed] ? undefined : this.growFrom(seed);
      if (set) sets.push(set);
    }
  }

  private growFrom(seed: number): number[] | undefined {
    const choices = [{ untried: [seed], position: 0 }];
    let retreats = 0;
    let found: number[] | undefined;
    while (choices.length > 0 && retreats < MOST_RETREATS && this.work-- > 0) {
      const choice = choices.at(-1)!;
      const place = choice.untried.pop();
      if (place === undefined) {
        choices.pop();
        if (choices.length > 0) this.removeNewest();
        retreats++;
      } else if (this.admits(place)) {
        this.add(place);
        const position = this.firstUnbalanced(choice.position);
        if (position === this.agenda.length) {
          found = this.members.slice();
          break;
        }
        // The last is tried first: a place that no set holds yet, if there is one.
        const untried = this.drained[this.agenda[position]].slice();
        if (untried.length > 1) untried.sort((a, b) => this.covered[b] - this.covered[a]);
        choices.push({ untried, position });
      }
    }
    while (this.members.length > 0) this.removeNewest();
    for (const place of found ?? []) this.covered[place] = 1;
    return found;
  }

  private firstUnbalanced(from: number): number {
    let position = from;
    while (position < this.agenda.length && this.needs[this.agenda[position]] > 0) position++;
    return position;
  }

  private admits(place: number): boolean {
    if (this.isMember[place] || this.barred[place] || this.tokens + this.net.initial[place] > 1) return false;
    return this.producers[place].every((transition) => this.marks[transition] === 0);
  }

  private add(place: number): void {
    this.members.push(place);
    for (const transition of this.producers[place]) this.agenda.push(transition);
    this.count(place, 1);
  }

  private removeNewest(): void {
    const place = this.members.pop()!;
    for (let left = this.producers[place].length; left > 0; left--) this.agenda.pop();
    this.count(place, -1);
  }

  private count(place: number, step: number): void {
    this.isMember[place] += step;
    this.tokens += step * this.net.initial[place];
    for (const transition of this.producers[place]) this.marks[transition] += step;
    for (const transition of this.consumers[place]) this.needs[transition] += step;
  }
}
