// The rows of `awake` in assembly/explore/search.ts.
import { variablesOf } from "../../../base/expression.js";
import { effectOf, type Net, type Transition } from "../net.js";
import { wordsFor } from "./examine.js";

/** The table grows with the square of this. */
const MOST_TRANSITIONS = 4096;

/** How a transition uses one place. */
interface Use {
  transition: number;
  takes: number;
  gives: number;
  /** It may change the count. */
  changes: boolean;
  /** More tokens may disable it or change what it does. */
  sensitive: boolean;
  /** It may change the count by other than a constant. */
  varies: boolean;
}

/** A first row of all transitions, then for each transition those that must still be fired after it. */
export function awakeRows(net: Net): { rows: Int32Array; sleeps: boolean } {
  const { length } = net.transitions;
  const halves = 2 * wordsFor(length);
  if (length > MOST_TRANSITIONS) return { rows: new Int32Array(halves).fill(-1), sleeps: false };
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
  const uses = net.places.map((): Use[] => []);
  net.transitions.forEach((transition, index) => {
    for (const [place, use] of usesOf(transition, index)) {
      for (const lower of uses[place]) if (!mayGoFirst(lower, use)) wake(index, lower.transition);
      uses[place].push(use);
    }
  });
  return { rows, sleeps: true };
}

// Whether, as far as one place goes, firing `first` and then `second` implies that the other order works too and ends alike.
function mayGoFirst(second: Use, first: Use): boolean {
  if (first.varies || second.varies) return false;
  if ((first.sensitive && second.changes) || (second.sensitive && first.changes)) return false;
  if (second.takes === 0) return true;
  return first.gives <= first.takes && second.gives >= Math.min(first.gives, second.takes);
}

function usesOf(transition: Transition, index: number): Map<number, Use> {
  const { consume, produce, inhibit = [], guard, orJoin = [], orSplit = [], reset = [], transfer = [] } = transition;
  const uses = new Map<number, Use>();
  const use = (place: number): Use => {
    if (!uses.has(place))
      uses.set(place, { transition: index, takes: 0, gives: 0, changes: false, sensitive: false, varies: false });
    return uses.get(place)!;
  };
  for (const { place, weight } of consume) use(place).takes = weight;
  for (const { place, weight } of produce) use(place).gives = weight;
  for (const place of effectOf(transition).keys()) use(place).changes = true;
  for (const place of [...inhibit.map((arc) => arc.place), ...(guard ? variablesOf(guard) : [])])
    use(place).sensitive = true;
  for (const place of [...orJoin, ...orSplit, ...reset, ...transfer.flatMap(({ from, to }) => [from, to])])
    use(place).varies = true;
  return uses;
}
