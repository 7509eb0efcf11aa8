import type { Witness } from "../../../base/report.js";
import type { PathFormula } from "../path-formula.js";
import { stepTo } from "../steps.js";
import type { StateSet } from "./sets.js";
import type { StateSpace } from "./state-space.js";

const LONGEST_WITNESS = 1000;
const UNSEEN = -2;
const NO_PARENT = -1;

/** A shortest run from an initial state through `hold` to `goal`, unless it is too long for the bound or to be of use. */
export function shortestRun(space: StateSpace, { hold, goal, to }: PathFormula<StateSet>): Witness | undefined {
  const { rowStarts, targets } = space.matrix.rows;
  const parents = new Int32Array(hold.length).fill(UNSEEN).fill(NO_PARENT, 0, space.starts.length);
  const queue = space.starts.map((_, state) => state);
  const mostSteps = space.chain.kind === "dtmc" || to === 0 ? Math.min(to, LONGEST_WITNESS) : LONGEST_WITNESS;
  for (const state of queue) {
    if (goal[state]) return runTo(space, state, parents, mostSteps);
    for (let edge = rowStarts[state]; hold[state] && edge < rowStarts[state + 1]; edge++) {
      if (parents[targets[edge]] !== UNSEEN) continue;
      parents[targets[edge]] = state;
      queue.push(targets[edge]);
    }
  }
  return undefined;
}

function runTo(space: StateSpace, last: number, parents: Int32Array, mostSteps: number): Witness | undefined {
  const states: number[] = [];
  for (let state = last; state !== NO_PARENT; state = parents[state]) states.push(state);
  if (states.length - 1 > mostSteps) return undefined;
  const run = states.reverse().map((state) => space.valuesOf(state));
  return { steps: run.map((values, index) => stepTo(space.chain, values, run[index - 1])) };
}
