// What the structure of a net tells about never completing, without a search of its states.
import type { Passes } from "../../../base/budget.js";
import { anyOf, type Expression } from "../../../base/expression.js";
import { atLeast, marked } from "../conditions.js";
import type { Completion } from "../model.js";
import { byPlace, featuresOf, lossesOf, type Net, outputsOf } from "../net.js";
import { conjunctionOf, type Range } from "../ranges.js";

/**
 * Whether a marking above the final one can never come down to it. That is so if the final places never lose a token and
 * every transition puts one somewhere, since the last step would have to add to a final place that is full already.
 */
function surplusStays(net: Net, { final }: Completion): boolean {
  if (!final) return false;
  return net.transitions.every(
    (transition) =>
      (transition.produce.length > 0 || transition.orSplit) &&
      lossesOf(transition).every((place) => final[place] === 0),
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
  const { ranges } = conjunctionOf(completion.complete);
  yield;
  const trap = largestTrap(
    net,
    ranges.filter(({ high }) => high === 0).map(({ place }) => place),
  );
  yield;
  const reasons = trap.map(marked).concat(lastingExcesses(net, ranges));
  if (surplusStays(net, completion)) reasons.push(completion.improper);
  return reasons.length > 0 ? anyOf(reasons) : undefined;
}

// That a place which never loses a token holds too many.
function lastingExcesses({ places, transitions }: Net, ranges: Range[]): Expression[] {
  const canFall = new Uint8Array(places.length);
  transitions.forEach((transition) => lossesOf(transition).forEach((place) => (canFall[place] = 1)));
  return ranges
    .filter(({ place, high }) => high > 0 && high < Infinity && !canFall[place])
    .map(({ place, high }) => atLeast(place, high + 1));
}

// Shrinks `places` until whatever takes a token from them also puts one back. Once marked, they then stay so.
function largestTrap({ places: all, transitions }: Net, places: number[]): number[] {
  const isInside = new Uint8Array(all.length);
  places.forEach((place) => (isInside[place] = 1));
  const producers = byPlace(all.length, transitions.keys(), (transition) => outputsOf(transitions[transition]));
  const outputsInside = transitions.map(({ produce }) =>
    produce.reduce((count, { place }) => count + isInside[place], 0),
  );
  const leaks = (transition: number): boolean => {
    const { produce, orSplit, transfer } = transitions[transition];
    if (!orSplit && !transfer) return outputsInside[transition] === 0;
    return !orSplit?.every((place) => isInside[place]) && !produce.some(({ place }) => isInside[place]);
  };
  const agenda = new Set([...transitions.keys()].filter(leaks));
  const takeOut = (place: number): void => {
    if (!isInside[place]) return;
    isInside[place] = 0;
    for (const producer of producers[place]) {
      outputsInside[producer]--;
      if (leaks(producer)) agenda.add(producer);
    }
  };
  agenda.forEach((transition) => lossesOf(transitions[transition]).forEach(takeOut));
  return places.filter((place) => isInside[place]);
}
