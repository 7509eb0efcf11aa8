// Picks the places that DD-LOTOS can tell as the position in a sequential process. All others become channels.
import { anyOf, variablesOf } from "../../../base/expression.js";
import type { TimedNet } from "./timed-net.js";

/**
 * For each pool, places that together hold at most one token, and that nothing tests or clears. They are grown from the
 * pool's start, and cut back until no step puts more tokens on them than it takes. `tokens` are the eligible places.
 */
export function threadPlaces({ places, steps, takers }: TimedNet, tokens: Set<number>): Set<number> {
  const excluded = new Set(
    steps.flatMap(({ take, give, reset, transfer, tests, process }) => [
      ...variablesOf(anyOf(tests)),
      ...reset,
      ...transfer.flatMap(({ from, to }) => [from, to]),
      ...[...take, ...give].filter(
        (place, index, all) => all.indexOf(place) < index || places[place].process !== process,
      ),
    ]),
  );
  const isEligible = (place: number): boolean => tokens.has(place) && !excluded.has(place);
  const starts = new Map(
    places.flatMap(({ initial, process }, place) => (initial === 1 && isEligible(place) ? [[process, place]] : [])),
  );
  const chosen = new Set(starts.values());
  const among = (list: number[]): number[] => list.filter((place) => chosen.has(place));
  for (const place of chosen) {
    for (const { give } of takers[place]) {
      const next = give.find((each) => isEligible(each) && places[each].initial === 0);
      if (next !== undefined && among(give).length === 0) chosen.add(next);
    }
  }
  for (let size = Infinity; chosen.size < size;) {
    size = chosen.size;
    for (const { take, give } of steps) {
      for (const place of among(take).slice(1)) chosen.delete(place);
      for (const place of among(give).slice(among(take).length)) chosen.delete(place);
    }
    const running = new Set([...starts].filter(([, start]) => chosen.has(start)).map(([process]) => process));
    for (const place of chosen) if (!running.has(places[place].process)) chosen.delete(place);
  }
  return chosen;
}
