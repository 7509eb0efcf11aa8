// Builds a small chain for the sampler's alias tables, and marks its traps.
import { LimitReached } from "../../../base/errors.js";
import { allOf, binary, bool, type Expression, not } from "../../../base/expression.js";
import { startKernel } from "../../../runtime/kernel.js";
import type { Context } from "../../../runtime/platform.js";
import type { Workspace } from "../../../runtime/workspace.js";
import { type ChainExports, placeStarts } from "../compile/model.js";
import { mayMiss } from "../exact/paths.js";
import { both, complement, type StateSet, type Values } from "../exact/sets.js";
import { StateSpace } from "../exact/state-space.js";
import type { Quantity, SamplingPlan } from "./plan.js";

/** What a kernel re-exports from walk.ts and table.ts of assembly/chain-sampler. */
export interface WalkExports extends ChainExports {
  placeWalk(timed: boolean, states: number, observations: number): void;
  dropLoops(states: number, rowStarts: number, targets: number, probabilities: number, rates: number): void;
  layOutTable(states: number, rowStarts: number, handles: number, table: number): number;
  fillTable(
    states: number,
    rowStarts: number,
    targets: number,
    probabilities: number,
    rates: number,
    flags: number,
  ): void;
}

/** Building this much takes some tens of milliseconds. Larger tables would also miss the cache at every step. */
export const MOST_TABLED = { mostStates: 160_000, mostEdges: 2 ** 20 };

/** The states that a path can visit before all its quantities are decided, unless they are too many. */
export async function smallStateSpace(
  { chain, starts, quantities }: SamplingPlan,
  context: Context,
): Promise<StateSpace | undefined> {
  const stopAt = allOf(quantities.map(decidedWhere));
  try {
    return await StateSpace.build(chain, { starts, stopAt, ...MOST_TABLED }, context);
  } catch (error) {
    if (error instanceof LimitReached && error.limit === "size") return undefined;
    throw error;
  }
}

// A path that has been in such a state has its outcome, wherever it goes on. But the outcomes of others may need it to
// go on, so a state is left unexpanded only if it decides them all.
function decidedWhere({ operator, hold, goal, from }: Quantity): Expression {
  if (operator !== "until" && operator !== "reach") return bool(false);
  return from === 0 ? binary("||", goal, not(hold)) : binary("&&", not(goal), not(hold));
}

/** For each state, the two flags that each monitor reads. */
export function stateFlags(space: StateSpace, quantities: Quantity[]): Uint32Array {
  const flags = new Uint32Array(space.matrix.states);
  quantities.forEach((quantity, index) => {
    const goal = space.where(quantity.goal);
    const stop = stopsOf(space, quantity, goal);
    for (let state = 0; state < flags.length; state++)
      flags[state] |= (goal[state] | (stop[state] << 1)) << (2 * index);
  });
  return flags;
}

function stopsOf(space: StateSpace, quantity: Quantity, goal: StateSet): StateSet {
  if (quantity.operator === "reach") return mayMiss(space.matrix, goal);
  if (quantity.operator !== "until") return new Uint8Array(goal.length);
  const hold = space.where(quantity.hold);
  return complement(both(hold, space.matrix.reaching(goal, hold)));
}

/** Whether a self-loop changes no outcome, once its time is added to the stay. It does where steps are counted. */
export function maySkipLoops({ chain, quantities }: SamplingPlan): boolean {
  return quantities.every(
    ({ operator, from, to }) => operator !== "next" && (chain.kind === "ctmc" || (from === 0 && to === Infinity)),
  );
}

/**
 * Starts a kernel on the alias tables of a state space. `observations` and `stateBits` have an entry for each state.
 * With `skipsLoops`, a step leaves its state unless that is absorbing.
 */
export function startOnTables<Exports extends WalkExports>(
  space: StateSpace,
  observations: (Values | undefined)[],
  stateBits: Uint32Array,
  isTimed: boolean,
  module: WebAssembly.Module,
  workspace: Workspace,
  imports?: Record<string, object>,
  skipsLoops = false,
): Exports {
  const { states, rows } = space.matrix;
  const unused = (): number => 0;
  const model = { walk: unused, observe: unused, listBranches: unused };
  const kernel = startKernel<Exports>(module, workspace, { ...imports, model });
  placeStarts(kernel, workspace, space.layout, space.starts);
  const observed = workspace.allocate(observations.length * states * 8);
  observations.forEach((values, index) => {
    if (values) workspace.view(Float64Array, observed + index * states * 8, states).set(values);
  });
  kernel.placeWalk(isTimed, states, observed);

  const arrays = [rows.rowStarts, rows.targets, rows.probabilities, rows.rates, stateBits];
  const [rowStarts, targets, probabilities, rates, flags] = arrays.map((array) => workspace.put(array));
  if (skipsLoops) kernel.dropLoops(states, rowStarts, targets, probabilities, rates);
  const handles = workspace.allocate(states * 4);
  const table = workspace.allocate(0);
  workspace.grow(table, 0, kernel.layOutTable(states, rowStarts, handles, table));
  kernel.fillTable(states, rowStarts, targets, probabilities, rates, flags);
  return kernel;
}
