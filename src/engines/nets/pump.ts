import { type Expression, variablesOf, walk } from "../../base/expression.js";
import { type Marking, type Net, type Run, type Transition, tokensIn } from "./net.js";
import { markingsOf } from "./replay.js";

/** A proof that a net is unbounded: the firings of `run` from `loopFrom` on can repeat for ever, and each lap adds tokens. */
export interface Pump {
  run: Run;
  loopFrom: number;
  /** The places that gain. */
  growing: number[];
}

/** How many pairs of markings, times places, one look may compare. */
const MOST_WORK = 2e7;

/** Looks for a pump at the start of a run. */
export function findPump(net: Net, run: Run): Pump | undefined {
  const markings: Marking[] = [];
  const totals: number[] = [];
  let work = 0;
  for (const later of markingsOf(net, run)) {
    const total = tokensIn(later);
    const end = markings.length;
    const loopFrom = markings.findLastIndex(
      (earlier, step) => totals[step] < total && covers(later, earlier) && repeats(net, run, markings, step, later),
    );
    if (loopFrom >= 0) {
      return {
        run: { ...run, firings: run.firings.slice(0, end) },
        loopFrom,
        growing: gains(markings[loopFrom], later),
      };
    }
    markings.push(later);
    totals.push(total);
    work += (end + 1) * later.length;
    if (work > MOST_WORK) break;
  }
  return undefined;
}

const covers = (later: Marking, earlier: Marking): boolean => earlier.every((tokens, place) => tokens <= later[place]);
const gains = (earlier: Marking, later: Marking): number[] =>
  [...later.keys()].filter((place) => later[place] > earlier[place]);

// Whether the steps from `loopFrom` on, which pass `markings` and end in `later`, do the same once more.
function repeats(net: Net, { firings }: Run, markings: Marking[], loopFrom: number, later: Marking): boolean {
  const growing = gains(markings[loopFrom], later);
  return markings
    .slice(loopFrom)
    .every((marking, step) => ignoresMore(net.transitions[firings[loopFrom + step].transition], marking, growing));
}

// Whether a transition that fires in `marking` fires too, with the same effect, when `places` hold more.
function ignoresMore(transition: Transition, marking: Marking, places: number[]): boolean {
  const { reset = [], transfer = [], inhibit = [], orJoin = [], guard } = transition;
  const guarded = guard && variablesOf(guard);
  return places.every(
    (place) =>
      !reset.includes(place) &&
      !transfer.some(({ from }) => from === place) &&
      !inhibit.some((arc) => arc.place === place) &&
      !(orJoin.includes(place) && marking[place] === 0) &&
      !(guarded?.has(place) && marking[place] <= largestCountTold(guard!)),
  );
}

// A guard that only compares sums of counts with numbers cannot tell apart counts above the largest of those numbers.
function largestCountTold(guard: Expression): number {
  let largest = 0;
  walk(guard, (node) => {
    if (node.kind === "literal") largest = Math.max(largest, node.value < 0 ? Infinity : node.value);
    else if (node.kind === "binary" && !["&&", "||", "+"].includes(node.operator)) {
      const comparesWithNumber =
        /^([<>]=?|[=!]=)$/.test(node.operator) && node.operands.some(({ kind }) => kind === "literal");
      if (!comparesWithNumber) largest = Infinity;
    } else if (
      node.kind !== "variable" &&
      node.kind !== "binary" &&
      !(node.kind === "unary" && node.operator === "!")
    ) {
      largest = Infinity;
    }
  });
  return largest;
}
