// The monotone reading of a net: whatever the net can cover, its rules can cover too.
import { type Arc, byPlace, type Net, type Transition } from "../net.js";
import { type Demand, leastMarkings } from "./upward.js";

/** A transition that more tokens never disable. */
export interface Rule {
  /** The transition that it stands for. */
  transition: number;
  consume: Arc[];
  /** What must be there, consumed or not. */
  needs: Demand;
  produce: Arc[];
  reset: number[];
  transfer: { from: number; to: number }[];
}

const MOST_RULES_FOR_A_GUARD = 8;

/**
 * Reads an OR-join as an XOR-join and an OR-split as an AND-split, drops inhibitors, and keeps of a guard only the lower
 * bounds that it implies.
 */
export function rulesOf(net: Net): Rule[] {
  return net.transitions.flatMap(rulesFor);
}

function rulesFor(source: Transition, transition: number): Rule[] {
  const { orJoin, orSplit = [], reset = [], transfer = [], guard, looksAhead } = source;
  const produce = orSplit.length > 0 ? withTokenOnEach(source.produce, orSplit) : source.produce;
  const inputs = orJoin ? orJoin.map((place) => withTokenOnEach(source.consume, [place])) : [source.consume];
  const demands: Demand[] = guard && !looksAhead ? leastMarkings(guard, MOST_RULES_FOR_A_GUARD) : [new Map()];
  return inputs.flatMap((consume) =>
    demands.map((demand) => {
      const needs = new Map(demand);
      for (const { place, weight } of consume) needs.set(place, Math.max(weight, demand.get(place) ?? 0));
      return { transition, consume, needs, produce, reset, transfer };
    }),
  );
}

function withTokenOnEach(arcs: Arc[], places: number[]): Arc[] {
  const weights = new Map(arcs.map(({ place, weight }) => [place, weight]));
  for (const place of places) weights.set(place, (weights.get(place) ?? 0) + 1);
  return Array.from(weights, ([place, weight]) => ({ place, weight }));
}

/** The places whose count a rule may raise. */
export function gainsOf({ consume, produce, transfer }: Rule): number[] {
  const consumed = new Map(consume.map(({ place, weight }) => [place, weight]));
  const gains = produce.filter(({ place, weight }) => weight > (consumed.get(place) ?? 0)).map(({ place }) => place);
  return transfer.length > 0 ? [...new Set([...gains, ...transfer.map(({ to }) => to)])] : gains;
}

/**
 * For each place, how many rounds it takes to mark it if tokens are never used up: 0 if it may start marked, and Infinity
 * if no run marks it.
 */
export function roundsToMark({ initial, atLeast = [] }: Net, rules: Rule[]): number[] {
  const rounds = initial.map((tokens) => (tokens > 0 ? 0 : Infinity));
  for (const place of atLeast) rounds[place] = 0;
  // A transfer is a step of its own, which also needs a token to move.
  const steps = rules.flatMap(({ needs, produce, transfer }) => [
    { inputs: new Set(needs.keys()), outputs: produce.map(({ place }) => place) },
    ...transfer.map(({ from, to }) => ({ inputs: new Set([...needs.keys(), from]), outputs: [to] })),
  ]);
  const waiting = byPlace(rounds.length, steps, ({ inputs }) => inputs);
  const queue = [...rounds.keys()].filter((place) => rounds[place] === 0);
  const mark = (outputs: number[], round: number): void => {
    for (const place of outputs.filter((output) => rounds[output] === Infinity)) {
      rounds[place] = round;
      queue.push(place);
    }
  };
  for (const { inputs, outputs } of steps) if (inputs.size === 0) mark(outputs, 1);
  for (const place of queue) {
    for (const { inputs, outputs } of waiting[place]) {
      if (inputs.delete(place) && inputs.size === 0) mark(outputs, rounds[place] + 1);
    }
  }
  return rounds;
}
