// The rows of `awake` in assembly/explore/search.ts.
import type { Net } from "../net.js";
import { wordsFor } from "./examine.js";
import { interfere, type Use, usesByPlace } from "./uses.js";

/** Tables of pairs of transitions are made up to this many. */
export const MOST_TRANSITIONS_FOR_PAIRS = 4096;

/** A first row of all transitions, then for each transition those that must still be fired after it. */
export function awakeRows(net: Net, isWorthIt: boolean): { rows: Int32Array; sleeps: boolean } {
  const { length } = net.transitions;
  const halves = 2 * wordsFor(length);
  if (!isWorthIt || length > MOST_TRANSITIONS_FOR_PAIRS)
    return { rows: new Int32Array(halves).fill(-1), sleeps: false };
  const rows = new Int32Array((length + 1) * halves).fill(-1);
  const wake = (after: number, transition: number): void => {
    rows[(after + 1) * halves + (transition >> 5)] |= 1 << transition;
  };
  // The kernel counts an OR-split's edges as it fires it.
  const orSplits = [...net.transitions.keys()].filter((transition) => net.transitions[transition].orSplit);
  for (let last = 0; last < length; last++) {
    const row = (last + 1) * halves;
    rows.fill(0, row, row + (last >> 5));
    rows[row + (last >> 5)] = -1 << last;
    for (const transition of orSplits) wake(last, transition);
  }
  for (const uses of usesByPlace(net)) {
    uses.forEach((first, index) => {
      for (let lower = 0; lower < index; lower++)
        if (!mayGoFirst(uses[lower], first)) wake(first.transition, uses[lower].transition);
    });
  }
  return { rows, sleeps: true };
}

// Whether, as far as one place goes, firing `first` and then `second` implies that the other order works too and ends alike.
function mayGoFirst(second: Use, first: Use): boolean {
  if (interfere(first, second)) return false;
  return second.takes === 0 || (!first.raises && second.gives >= Math.min(first.gives, second.takes));
}
