import type { Passes } from "../../../base/budget.js";
import { effectOf, type Net } from "../net.js";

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
  let lastPause = search.work;
  for (const seed of furthestFirst(net)) {
    const set = search.covered[seed] ? undefined : search.growFrom(seed);
    if (set) sets.push(set);
    if (lastPause - search.work < WORK_OF_A_PASS) continue;
    lastPause = search.work;
    yield;
  }
  return sets;
}

class ExclusiveSearch {
  readonly covered: Uint8Array;
  /** How many more places may be tried. */
  work: number;
  private readonly producers: number[][];
  private readonly consumers: number[][];
  /** For each transition, the places that it takes more from than it gives back. */
  private readonly drained: number[][];
  private readonly barred: Uint8Array;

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
      const { consume, produce, orSplit = [], transfer = [] } = transition;
      for (const { place } of consume) this.consumers[place].push(index);
      for (const { place, weight } of [...produce, ...orSplit.map((output) => ({ place: output, weight: 1 }))]) {
        if (weight > 1 || this.producers[place].at(-1) === index) this.barred[place] = 1;
        this.producers[place].push(index);
      }
      for (const { to } of transfer) this.barred[to] = 1;
      return [...effectOf(transition)].filter(([, change]) => change < 0).map(([place]) => place);
    });
  }

  growFrom(seed: number): number[] | undefined {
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
        const untried = this.drained[this.agenda[position]].toSorted((a, b) => this.covered[b] - this.covered[a]);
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
    this.agenda.length -= this.producers[place].length;
    this.count(place, -1);
  }

  private count(place: number, step: number): void {
    this.isMember[place] += step;
    this.tokens += step * this.net.initial[place];
    for (const transition of this.producers[place]) this.marks[transition] += step;
    for (const transition of this.consumers[place]) this.needs[transition] += step;
  }
}

// The places by their distance from the initial tokens, since a set that grows backwards from far away is large.
function furthestFirst(net: Net): number[] {
  const following = net.places.map((): number[] => []);
  for (const [index, { consume }] of net.transitions.entries())
    for (const { place } of consume) following[place].push(index);
  const order = new Set([...net.places.keys()].filter((place) => net.initial[place] > 0));
  const passed = new Set<number>();
  for (const place of order) {
    for (const transition of following[place].filter((each) => !passed.has(each))) {
      passed.add(transition);
      for (const arc of net.transitions[transition].produce) order.add(arc.place);
    }
  }
  for (const place of net.places.keys()) order.add(place);
  return [...order].reverse();
}
