import type { Budget } from "../../base/budget.js";
import { InputError, LimitReached } from "../../base/errors.js";
import { grouped } from "../../base/wording.js";
import type { Chain, InitialState } from "./chain.js";
import { type Range, rangeOf } from "./ranges.js";

const MOST_INITIAL_STATES = 2 ** 20;

/** The distinct states that a run may start in. Those of an init block get equal probabilities, which mean nothing. */
export function initialStates({ initial, variables }: Chain, budget: Budget): InitialState[] {
  if (Array.isArray(initial)) return merged(initial);
  const found: number[][] = [];
  // Boxes of states are halved until the condition is decided in each.
  const boxes: Range[][] = [variables];
  for (let box = boxes.pop(); box; box = boxes.pop()) {
    budget.check();
    if (rangeOf(initial, box).high === 0) continue;
    const index = box.findIndex(({ low, high }) => low < high);
    if (index >= 0) {
      const { low, high } = box[index];
      const middle = Math.floor((low + high) / 2);
      boxes.push(narrowed(box, index, middle + 1, high), narrowed(box, index, low, middle));
    } else if (rangeOf(initial, box).low === 0) {
      throw new InputError("the init block cannot be evaluated in every state", initial.at);
    } else if (found.push(box.map(({ low }) => low)) > MOST_INITIAL_STATES) {
      throw new LimitReached("size", `the init block allows more than ${grouped(MOST_INITIAL_STATES)} states`);
    }
  }
  if (found.length === 0) throw new InputError("no state satisfies the init block", initial.at);
  return found.map((values) => ({ probability: 1 / found.length, values }));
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
