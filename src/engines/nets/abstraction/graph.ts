// The finite graph of a net whose counts stop at `many`. Every run of the net is a path in it.
import type { Slices } from "../inquiry.js";
import { effectOf, type Firing, type Marking, type Net } from "../net.js";
import { fireInPlace } from "../replay.js";
import { ALWAYS, NEVER, type Tests } from "./spans.js";

/** A firing that is possible in every marking that its state stands for. Which outcome it has depends on the marking. */
export interface SureMove {
  from: number;
  firing: Firing;
  outcomes: number[];
}

export interface AbstractGraph {
  markings: Marking[];
  moves: SureMove[];
}

const FIRINGS_PER_SLICE = 4000;

/** Gives nothing past `mostFirings`. Places that are not `read` stay empty, since they cannot matter. */
export async function* abstractGraph(
  net: Net,
  tests: Tests,
  many: number,
  read: Set<number>,
  mostFirings: number,
): Slices<AbstractGraph | undefined> {
  const caps = net.places.map((_, place) => (read.has(place) ? many : 0));
  const markings: Marking[] = [];
  const moves: SureMove[] = [];
  const numbers = new Map<string, number>();
  const stateOf = (marking: Marking): number => {
    for (let place = 0; place < caps.length; place++) if (marking[place] > caps[place]) marking[place] = caps[place];
    const key = String.fromCharCode(...marking);
    if (!numbers.has(key)) numbers.set(key, markings.push(marking) - 1);
    return numbers.get(key)!;
  };
  const firings = net.transitions.map(({ orSplit }, transition) =>
    orSplit
      ? subsetsOf(orSplit)
          .slice(1)
          .map((outputs) => ({ transition, outputs }))
      : [{ transition }],
  );
  let fired = 0;
  const expand = (from: number, firing: Firing, isSure: boolean): void => {
    const outcomes = representatives(net, markings[from], firing.transition, many).map((each) =>
      stateOf(fireInPlace(net, each, firing)),
    );
    if (isSure) moves.push({ from, firing, outcomes: outcomes.length > 1 ? [...new Set(outcomes)] : outcomes });
    fired += outcomes.length;
  };
  stateOf(net.initial.slice());
  for (let from = 0, nextPause = FIRINGS_PER_SLICE; from < markings.length; from++) {
    tests.enabled.forEach((isEnabled, transition) => {
      const certainty = isEnabled(markings[from]);
      if (certainty !== NEVER) for (const firing of firings[transition]) expand(from, firing, certainty === ALWAYS);
    });
    if (fired > mostFirings) return undefined;
    if (fired < nextPause) continue;
    nextPause += FIRINGS_PER_SLICE;
    yield { activity: "abstracting", done: markings.length, unit: "states" };
  }
  return { markings, moves };
}

function subsetsOf(places: number[]): number[][] {
  return places.reduce<number[][]>((subsets, place) => subsets.flatMap((subset) => [subset, [...subset, place]]), [[]]);
}

/** The markings that a firing can tell apart: taking N tokens from `many` or more leaves `many` - N up to `many` or more. */
function representatives(net: Net, marking: Marking, transition: number, many: number): Marking[] {
  const { consume, orJoin } = net.transitions[transition];
  const all = [marking.slice()];
  const vary = (place: number, taken: number): void => {
    if (marking[place] < many) return;
    for (let index = 0, { length } = all; index < length; index++)
      for (let spare = 1; spare <= taken; spare++) all.push(all[index].with(place, many + spare));
  };
  consume.forEach(({ place, weight }) => vary(place, weight));
  orJoin?.forEach((place) => vary(place, 1));
  return all;
}

/** Whether a sure move surely lowers a place's count (-1), cannot raise it (0), or may raise it (1). */
export function trendOn(net: Net, place: number): (marking: Marking, firing: Firing) => number {
  const effects = net.transitions.map((transition) => effectOf(transition).get(place) ?? 0);
  return (marking, { transition, outputs = [] }) => {
    const { transfer = [], orJoin = [], reset = [], produce } = net.transitions[transition];
    if (outputs.includes(place) || transfer.some(({ to }) => to === place)) return 1;
    if (reset.includes(place) && produce.some((arc) => arc.place === place)) return 1;
    return Math.sign(effects[transition] - Number(orJoin.includes(place) && marking[place] > 0));
  };
}
