import { extent } from "d3-array";
import type { Budget } from "../../base/budget.js";
import { InputError, LimitReached } from "../../base/errors.js";
import { type Expression, flatten } from "../../base/expression.js";
import { grouped } from "../../base/wording.js";
import type { Chain, InitialState } from "./chain.js";
import { type Range, rangeOf } from "./ranges.js";

const MOST_INITIAL_STATES = 2 ** 20;
const BYTES_OF_A_VALUE = 8;

/** The distinct states that a run may start in. Those of an init block get equal probabilities, which mean nothing. */
export function initialStates({ initial, variables }: Chain, budget: Budget): InitialState[] {
  if (Array.isArray(initial)) return merged(initial);
  // They are counted first, so that too many take no memory.
  let count = 0;
  for (const box of boxesWhere(initial, variables, budget)) {
    count += box.reduce((product, { low, high }) => product * (high - low + 1), 1);
    if (count > MOST_INITIAL_STATES) {
      throw new LimitReached("size", `the init block allows more than ${grouped(MOST_INITIAL_STATES)} states`);
    }
  }
  if (count === 0) throw new InputError("no state satisfies the init block", initial.at);
  if (count * variables.length * BYTES_OF_A_VALUE > budget.bytesLeft) throw budget.memoryLimit();
  const found: InitialState[] = [];
  for (const box of boxesWhere(initial, variables, budget)) {
    const values = box.map(({ low }) => low);
    do found.push({ probability: 1 / count, values: [...values] });
    while (countUp(values, box));
  }
  return found;
}

/** Gives each state the sum of `terms` as its probability. Each half of the states drops the terms that are 0 in it. */
export function weighted(states: InitialState[], terms: Expression[], budget: Budget): InitialState[] {
  budget.check();
  const box = states[0].values.map((_, index): Range => {
    const [low, high] = extent(states, ({ values }) => values[index]) as [number, number];
    return { low, high };
  });
  const ranges = terms.map((term) => rangeOf(term, box));
  if (states.length === 1 || ranges.every(({ low, high }) => low === high)) {
    const probability = ranges.reduce((total, { low }) => total + low, 0);
    return states.map(({ values }) => ({ probability, values }));
  }
  const kept = terms.filter((_, index) => ranges[index].low !== 0 || ranges[index].high !== 0);
  const half = states.length >> 1;
  return weighted(states.slice(0, half), kept, budget).concat(weighted(states.slice(half), kept, budget));
}

// Boxes of states are halved until the condition is decided in each. A box keeps only the alternatives that may hold in
// it, since the block may list thousands of states.
function* boxesWhere(condition: Expression, whole: Range[], budget: Budget): Iterable<Range[]> {
  const open: [Range[], Expression[]][] = [[whole, flatten(condition, "||")]];
  while (open.length > 0) {
    budget.check();
    const [box, alternatives] = open.pop()!;
    const truths = alternatives.map((each) => rangeOf(each, box));
    const possible = alternatives.filter((_, index) => truths[index].high === 1);
    const holds = truths.some(({ low }) => low === 1);
    if (holds) yield box;
    if (holds || possible.length === 0) continue;
    const index = box.findIndex(({ low, high }) => low < high);
    if (index < 0) throw new InputError("the init block cannot be evaluated in every state", condition.at);
    const { low, high } = box[index];
    const middle = Math.floor((low + high) / 2);
    open.push([narrowed(box, index, middle + 1, high), possible], [narrowed(box, index, low, middle), possible]);
  }
}

/** Moves on to the next state of a box, if there is one. */
function countUp(values: number[], box: Range[]): boolean {
  for (let index = values.length - 1; index >= 0; index--) {
    if (values[index]++ < box[index].high) return true;
    values[index] = box[index].low;
  }
  return false;
}

function narrowed(box: Range[], index: number, low: number, high: number): Range[] {
  return box.map((range, each) => (each === index ? { low, high } : range));
}

function merged(states: InitialState[]): InitialState[] {
  const distinct = new Map<string, InitialState>();
  for (const { probability, values } of states.filter((state) => state.probability > 0)) {
    const key = values.join();
    distinct.set(key, { probability: probability + (distinct.get(key)?.probability ?? 0), values });
  }
  return [...distinct.values()];
}
