// What the structure of a net tells about never completing, without a search of its states.
import type { Passes } from "../../../base/budget.js";
import { anyOf, type Expression } from "../../../base/expression.js";
import { atLeast, marked } from "../conditions.js";
import type { Completion } from "../model.js";
import { featuresOf, inputsOf, type Net } from "../net.js";
import { conjunctionOf } from "../ranges.js";

/**
 * Whether a marking above the final one can never come down to it. That is so if the final places never lose a token and
 * every transition puts one somewhere, since the last step would have to add to a final place that is full already.
 */
function surplusStays(net: Net, { final }: Completion): boolean {
  if (!final) return false;
  return net.transitions.every(
    (transition) =>
      (transition.produce.length > 0 || transition.orSplit) &&
      [...inputsOf(transition), ...(transition.reset ?? [])].every((place) => final[place] === 0),
  );
}

/**
 * Whether being unbounded rules out the option to complete. If a marking can complete, then in a plain net a larger one
 * can reach the final marking with a surplus.
 */
export function pumpingDooms(net: Net, completion: Completion): boolean {
  return [...featuresOf(net)].every((feature) => feature === "orSplit") && surplusStays(net, completion);
}

/** A condition under which the net can no longer complete, if there is an evident one. */
export function* doomOf(net: Net, completion: Completion): Passes<Expression | undefined> {
  yield;
  const limits = conjunctionOf(completion.complete).ranges.filter(({ high }) => high < Infinity);
  const mustBeEmpty = new Set(limits.flatMap(({ place, high }) => (high === 0 ? [place] : [])));
  const canFall = new Set(
    net.transitions.flatMap((transition) => [...inputsOf(transition), ...(transition.reset ?? [])]),
  );
  yield;
  const trap = largestTrap(net, mustBeEmpty);
  yield;
  const reasons = [
    ...Array.from(trap, marked),
    ...limits.flatMap(({ place, high }) => (high > 0 && !canFall.has(place) ? [atLeast(place, high + 1)] : [])),
  ];
  if (surplusStays(net, completion)) reasons.push(completion.improper);
  return reasons.length > 0 ? anyOf(reasons) : undefined;
}

// Shrinks `places` until whatever takes a token from them also puts one back. Once marked, they then stay so.
function largestTrap(net: Net, places: Set<number>): Set<number> {
  const producers = net.places.map((): number[] => []);
  const outputsInside = net.transitions.map(({ produce, orSplit = [] }, transition) => {
    for (const place of [...produce.map((arc) => arc.place), ...orSplit]) producers[place].push(transition);
    return produce.filter(({ place }) => places.has(place)).length;
  });
  const leaks = (transition: number): boolean => {
    const { produce, orSplit } = net.transitions[transition];
    if (orSplit?.every((place) => places.has(place))) return false;
    return orSplit ? !produce.some(({ place }) => places.has(place)) : outputsInside[transition] === 0;
  };
  const agenda = [...net.transitions.keys()];
  for (const index of agenda) {
    if (!leaks(index)) continue;
    const transition = net.transitions[index];
    for (const place of [...inputsOf(transition), ...(transition.reset ?? [])]) {
      if (!places.delete(place)) continue;
      for (const producer of producers[place])
        if (--outputsInside[producer] <= 0 || net.transitions[producer].orSplit) agenda.push(producer);
    }
  }
  return places;
}
