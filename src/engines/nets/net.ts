import type { Expression } from "../../base/expression.js";
import type { Location } from "../../base/report.js";

/** A Petri net with the extensions that workflows need. Places and transitions are numbered by position. */
export interface Net {
  places: Place[];
  transitions: Transition[];
  initial: Marking;
  /** Places whose initial count is only a lower bound: every larger count is an initial marking too. */
  atLeast?: number[];
}

/** Tokens by place. */
export type Marking = number[];

/** A part of the user's model. */
export interface Element extends Location {
  id: string;
  /** What the user calls it: the id, if it has no name. */
  name: string;
}

export interface Place extends Element {
  /** The element on which its tokens are shown, if that is not `id`. */
  element?: string;
}

export interface Arc {
  place: number;
  weight: number;
}

/**
 * A transition is enabled when `consume`, `inhibit`, `orJoin` and `guard` all allow it. Firing goes in this order:
 * consume (also for `orJoin`), transfer, reset, produce (also for `orSplit`). No list names a place twice.
 */
export interface Transition extends Element {
  /** The element that it stands for, if that is not `id`. */
  element?: string;
  /** The activity that it leaves in a log. Without one it is silent. */
  label?: string;
  /** Bookkeeping, such as the end of a task, that a short account of a run may leave out. */
  minor?: boolean;
  consume: Arc[];
  produce: Arc[];
  reset?: number[];
  /** Each `to` gains what its `from` holds after consumption, all at once. `from` keeps it unless it is also reset. */
  transfer?: { from: number; to: number }[];
  /** Each place must hold fewer tokens than the weight. */
  inhibit?: Arc[];
  /** A condition on the marking, in which variable N is the count of place N. */
  guard?: Expression;
  /** At least one of these places must be marked, and firing takes one token from each that is. None is in `consume`. */
  orJoin?: number[];
  /** The OR-join also waits while an empty input can still be marked, by YAWL's rule. `guardOrJoins` makes it a guard. */
  looksAhead?: boolean;
  /** Firing puts one token on each place of any non-empty subset of these. */
  orSplit?: number[];
}

export interface Firing {
  transition: number;
  /** The subset that an OR-split chose. */
  outputs?: number[];
}

export interface Run {
  /** Where it starts, if the net's initial marking is a lower bound. */
  initial?: Marking;
  firings: Firing[];
}

/** The largest count that a place or an arc may have. */
export const MOST_TOKENS = 2 ** 31 - 1;

/** Arcs to the given places, where a place named N times has weight N. */
export function arcsTo(places: Iterable<number>): Arc[] {
  const weights = new Map<number, number>();
  for (const place of places) weights.set(place, (weights.get(place) ?? 0) + 1);
  return Array.from(weights, ([place, weight]) => ({ place, weight }));
}

export const tokensIn = (marking: Marking): number => marking.reduce((sum, tokens) => sum + tokens, 0);

/** What `consume` and `produce` together do to each place, leaving out zeros. */
export function effectOf({ consume, produce }: Transition): Map<number, number> {
  const effect = new Map<number, number>();
  for (let arc = 0; arc < produce.length; arc++) effect.set(produce[arc].place, produce[arc].weight);
  for (let arc = 0; arc < consume.length; arc++) {
    const { place, weight } = consume[arc];
    const change = (effect.get(place) ?? 0) - weight;
    if (change === 0) effect.delete(place);
    else effect.set(place, change);
  }
  return effect;
}

/** The places that a transition may take tokens from, resets aside. */
export function inputsOf({ consume, orJoin }: Transition): number[] {
  return orJoin ? placesOf(consume).concat(orJoin) : placesOf(consume);
}

/** The places that a transition may take tokens from, resets included. */
export const lossesOf = (transition: Transition): number[] => inputsOf(transition).concat(transition.reset ?? []);

/** The places that a transition may put tokens on. */
export function outputsOf({ produce, orSplit, transfer }: Transition): number[] {
  if (!orSplit && !transfer) return placesOf(produce);
  return [...new Set([...placesOf(produce), ...(orSplit ?? []), ...(transfer ?? []).map(({ to }) => to)])];
}

// V8 inlines this in most passes over a net. `map` gives it arrays of two kinds, and makes it optimise them all twice.
function placesOf(arcs: Arc[]): number[] {
  const places: number[] = [];
  for (let arc = 0; arc < arcs.length; arc++) places.push(arcs[arc].place);
  return places;
}

/** For each place, the items that name it. */
export function byPlace<Item>(
  places: number,
  items: Iterable<Item>,
  namedBy: (item: Item) => Iterable<number>,
): Item[][] {
  const lists = Array.from({ length: places }, (): Item[] => []);
  for (const item of items) for (const place of namedBy(item)) lists[place].push(item);
  return lists;
}

export type Feature = "reset" | "transfer" | "inhibit" | "guard" | "orJoin" | "orSplit" | "atLeast";

export const FEATURE_NAMES: Record<Feature, string> = {
  reset: "reset arcs",
  transfer: "transfers",
  inhibit: "inhibitor arcs",
  guard: "guards",
  orJoin: "OR-joins",
  orSplit: "OR-splits",
  atLeast: "an initial marking that is a lower bound",
};

/** What a net uses beyond weighted arcs. */
export function featuresOf(net: Net): Set<Feature> {
  const features = new Set<Feature>(net.atLeast?.length ? ["atLeast"] : []);
  for (const { guard, reset, transfer, inhibit, orJoin, orSplit } of net.transitions) {
    if (guard) features.add("guard");
    if (reset?.length) features.add("reset");
    if (transfer?.length) features.add("transfer");
    if (inhibit?.length) features.add("inhibit");
    if (orJoin?.length) features.add("orJoin");
    if (orSplit?.length) features.add("orSplit");
  }
  return features;
}
