import type { Budget } from "../../base/budget.js";
import { InputError, LimitReached } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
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

// Boxes of states are halved until the condition is decided in each.
function* boxesWhere(condition: Expression, whole: Range[], budget: Budget): Iterable<Range[]> {
  const boxes = [whole];
  for (let box = boxes.pop(); box; box = boxes.pop()) {
    budget.check();
    const truth = rangeOf(condition, box);
    if (truth.low === 1) yield box;
    if (truth.low === 1 || truth.high === 0) continue;
    const index = box.findIndex(({ low, high }) => low < high);
    if (index < 0) throw new InputError("the init block cannot be evaluated in every state", condition.at);
    const { low, high } = box[index];
    const middle = Math.floor((low + high) / 2);
    boxes.push(narrowed(box, index, middle + 1, high), narrowed(box, index, low, middle));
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
