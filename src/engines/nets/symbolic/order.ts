// Orders of places for a decision diagram, which stays small when places that change together lie close together.
import { variablesOf } from "../../../base/expression.js";
import { inputsOf, type Net, outputsOf, type Transition } from "../net.js";
import type { Chore } from "./chores.js";

const FORCE_ROUNDS = 60;
/** FORCE stops after this many rounds without a gain. */
const FORCE_PATIENCE = 6;

/** The places of each transition that has several. */
export function groupsOf(net: Net): number[][] {
  return net.transitions.map(placesOf).filter(({ length }) => length > 1);
}

/** Orders that take little time to find, the most promising first. */
export function* quickOrders(net: Net, groups: number[][]): Chore<number[][]> {
  const given = [...net.places.keys()];
  if (groups.length === 0) return [given];
  const flow = alongTheFlow(net);
  const fromStart = yield* byNarrowFront(net, groups, flow[0]);
  const fromFarEnd = yield* byNarrowFront(net, groups, fromStart.at(-1)!);
  return [yield* force(flow, groups), yield* force(fromFarEnd, groups), yield* force(given, groups)]
    .sort((one, other) => one.span - other.span)
    .map(({ order }) => order.toReversed());
}

function placesOf(transition: Transition): number[] {
  const { reset = [], inhibit = [], guard } = transition;
  const read = [...inhibit.map(({ place }) => place), ...(guard ? variablesOf(guard) : [])];
  return [...new Set([...inputsOf(transition), ...outputsOf(transition), ...reset, ...read])];
}

// Depth-first, so that each branch of a workflow is contiguous and comes before its join.
function alongTheFlow({ places, transitions, initial }: Net): number[] {
  const after = places.map((): number[] => []);
  for (const transition of transitions) {
    const outputs = outputsOf(transition);
    for (const place of inputsOf(transition)) after[place].push(...outputs);
  }
  const finished: number[] = [];
  const seen = new Set<number>();
  for (const root of [...places.keys()].sort((one, other) => Math.sign(initial[other]) - Math.sign(initial[one]))) {
    if (seen.has(root)) continue;
    seen.add(root);
    for (const path = [root]; path.length > 0;) {
      const next = after[path[path.length - 1]].pop();
      if (next === undefined) finished.push(path.pop()!);
      else if (!seen.has(next)) {
        seen.add(next);
        path.push(next);
      }
    }
  }
  return finished.reverse();
}

// Greedily takes the place that leaves the fewest transitions with places on both sides, and the most recent on a tie.
function* byNarrowFront({ places }: Net, groups: number[][], first: number): Chore<number[]> {
  const groupsOn = places.map((): number[] => []);
  groups.forEach((group, index) => group.forEach((place) => groupsOn[place].push(index)));
  const left = groups.map(({ length }) => length);
  const gain = groupsOn.map(({ length }) => -length);
  const unplaced = new Set(places.keys());
  const front = new Set([first]);
  const order: number[] = [];
  while (unplaced.size > 0) {
    let [best] = front.size > 0 ? front : unplaced;
    for (const place of front) if (gain[place] >= gain[best]) best = place;
    order.push(best);
    unplaced.delete(best);
    front.delete(best);
    for (const index of groupsOn[best]) {
      const opens = left[index]-- === groups[index].length;
      for (const place of groups[index].filter((each) => unplaced.has(each))) {
        gain[place] += Number(opens) + Number(left[index] === 1);
        front.delete(place);
        front.add(place);
      }
    }
    yield groupsOn[best].reduce((sum, index) => sum + groups[index].length, front.size);
  }
  return order;
}

// FORCE (Aloul, Markov and Sakallah, 2003): each place moves to the mean centre of its transitions.
function* force(start: number[], groups: number[][]): Chore<{ order: number[]; span: number }> {
  let best = { order: start, span: totalSpan(start, groups) };
  let order = start;
  for (let round = 0, lastRound = FORCE_PATIENCE; round < lastRound; round++) {
    const positions = positionsIn(order);
    const [sums, counts] = [new Float64Array(order.length), new Int32Array(order.length)];
    for (const group of groups) {
      let centre = 0;
      for (const place of group) centre += positions[place] / group.length;
      for (const place of group) {
        sums[place] += centre;
        counts[place]++;
      }
    }
    const pulled = sums.map((sum, place) => (counts[place] > 0 ? sum / counts[place] : positions[place]));
    order = order.toSorted((one, other) => pulled[one] - pulled[other]);
    const span = totalSpan(order, groups);
    yield groups.reduce((sum, { length }) => sum + length, 0);
    if (span >= best.span) continue;
    best = { order, span };
    lastRound = Math.min(round + FORCE_PATIENCE, FORCE_ROUNDS);
  }
  return best;
}

function positionsIn(order: number[]): Int32Array {
  const positions = new Int32Array(order.length);
  order.forEach((place, position) => (positions[place] = position));
  return positions;
}

function totalSpan(order: number[], groups: number[][]): number {
  const positions = positionsIn(order);
  let total = 0;
  for (const group of groups) {
    let [low, high] = [Infinity, 0];
    for (const place of group) [low, high] = [Math.min(low, positions[place]), Math.max(high, positions[place])];
    total += high - low;
  }
  return total;
}
