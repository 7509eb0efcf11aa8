// When a plain net counts as complete.
import { allOf, anyOf, type Expression, not } from "../../base/expression.js";
import { atLeast, empty, isMarking } from "./conditions.js";
import type { Completion } from "./model.js";
import { inputsOf, type Marking, type Net, outputsOf } from "./net.js";

/** The places that no transition puts tokens on. */
export function sourcesOf(net: Net): number[] {
  return placesOutside(net, net.transitions.map(outputsOf));
}

/** The places that no transition takes tokens from. */
export function sinksOf(net: Net): number[] {
  return placesOutside(net, net.transitions.map(inputsOf));
}

function placesOutside(net: Net, lists: number[][]): number[] {
  const isListed = new Uint8Array(net.places.length);
  for (const list of lists) for (const place of list) isListed[place] = 1;
  return [...net.places.keys()].filter((place) => !isListed[place]);
}

/** One token on `place` and nothing else. */
export function singleToken(net: Pick<Net, "places">, place: number): Marking {
  return net.places.map((_, other) => Number(other === place));
}

/** Completion in exactly this marking. It is improper to cover it with tokens to spare. */
export function completionAt(final: Marking): Completion {
  const ended = allOf(final.flatMap((tokens, place) => (tokens > 0 ? [atLeast(place, tokens)] : [])));
  let complete: Expression | undefined;
  let improper: Expression | undefined;
  // These two name every place, and are never needed for a huge net that reduces to a sound one.
  return {
    get complete() {
      return (complete ??= isMarking(final));
    },
    get improper() {
      return (improper ??= allOf([ended, anyOf(final.map((tokens, place) => atLeast(place, tokens + 1)))]));
    },
    ended,
    final,
  };
}

/** Completion for a net with no final marking: one token on its only sink, or all tokens on its several sinks. */
export function completionAtSinks(net: Net, sinks = sinksOf(net)): Completion | undefined {
  if (sinks.length <= 1) return sinks.length === 1 ? completionAt(singleToken(net, sinks[0])) : undefined;
  const complete = allOf(placesOutside(net, [sinks]).map(empty));
  return { complete, improper: anyOf(sinks.map((sink) => atLeast(sink, 2))), ended: complete };
}

/** Completion in any of the final markings or, if there is none, at the sinks. An all-zero marking is none. */
export function completionOf(net: Net, finals: Marking[]): Completion | undefined {
  const each = finals.filter((final) => final.some((tokens) => tokens > 0)).map(completionAt);
  if (each.length <= 1) return each[0] ?? completionAtSinks(net);
  const complete = anyOf(each.map((completion) => completion.complete));
  const ended = anyOf(each.map((completion) => completion.ended));
  return { complete, improper: allOf([ended, not(complete)]), ended };
}
