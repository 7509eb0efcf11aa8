import type { Passes } from "../../../base/budget.js";
import { arcsTo, type Feature, FEATURE_NAMES, type Net, type Transition } from "../net.js";
import { exclusiveSets } from "../structure/exclusive.js";
import { placeInvariants } from "../structure/invariants.js";
import { roundsToMark, type Rule, rulesOf } from "./rules.js";
import type { Bound } from "./search.js";

/** A net's monotone reading, with what its structure tells about the markings that this can reach. */
export interface Relaxation {
  /** Those that may fire. */
  rules: Rule[];
  /** By place, as `roundsToMark` gives them. */
  rounds: number[];
  bounds: Bound[];
}

/** Every net has a monotone reading. */
export const ALL_FEATURES = Object.keys(FEATURE_NAMES) as Feature[];

/** Beyond this, elimination takes seconds, and its invariants are too long to prune cheaply. */
const MOST_PLACES_FOR_INVARIANTS = 10_000;

const relaxations = new WeakMap<Net, Relaxation>();

export function* relaxationOf(net: Net): Passes<Relaxation> {
  if (!relaxations.has(net)) relaxations.set(net, yield* relax(net));
  return relaxations.get(net)!;
}

function* relax(net: Net): Passes<Relaxation> {
  const all = rulesOf(net);
  yield;
  const rounds = roundsToMark(net, all);
  yield;
  const rules = all.filter(({ needs }) => [...needs.keys()].every((place) => rounds[place] < Infinity));
  const relaxed = { ...net, transitions: rules.flatMap(withoutTransfers) };
  const atMost = (limit: number, places: number[]): Bound => ({
    weights: new Map(places.map((place) => [place, 1])),
    limit,
  });
  const neverMarked = [...rounds.keys()].filter((place) => rounds[place] === Infinity);
  const sets = yield* exclusiveSets(relaxed);
  yield;
  const bounds = [
    atMost(0, neverMarked),
    ...sets.map((places) => atMost(1, places)),
    ...(net.places.length <= MOST_PLACES_FOR_INVARIANTS ? placeInvariants(relaxed) : [])
      .filter(({ weights, total }) => total > 0 && [...weights.values()].every((weight) => weight > 0))
      .map(({ weights, total }) => ({ weights, limit: total })),
  ];
  return { rules, rounds, bounds };
}

// A transfer becomes a transition that moves one token, so that the sums that it keeps are found too.
function withoutTransfers({ consume, produce, reset, transfer }: Rule): Transition[] {
  const sources = [...new Set(transfer.map(({ from }) => from))];
  const moves = sources.map((source) => ({
    consume: arcsTo(reset.includes(source) ? [source] : []),
    produce: arcsTo(transfer.filter(({ from }) => from === source).map(({ to }) => to)),
  }));
  const rest = { consume, produce, reset: reset.filter((place) => !sources.includes(place)) };
  return [rest, ...moves].map((arcs) => ({ id: "", name: "", ...arcs }));
}
