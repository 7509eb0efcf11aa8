// The rows of the states that move, packed for taking many steps. assembly/chain-solver/transient.ts has the layout.
import type { Matrix } from "./matrix.js";
import { complement, membersOf, type StateSet } from "./sets.js";

const ROWS_IN_A_SLICE = 4;
/** Of a slice's head, and of each of its columns. */
const PART_BYTES = 48;
/** So many neighbours are sorted by their number of edges. Slices then have few gaps, and targets stay in the cache. */
const WINDOW = 1024;

export interface Slices {
  address: number;
  /** Each state's place in a vector. */
  places: Uint32Array;
  vectorLength: number;
}

export function packSlices(matrix: Matrix, set: StateSet, uniformRate: number): Slices {
  const { workspace, kernel, states } = matrix;
  const { rowStarts } = matrix.rows;
  const edgesOf = (state: number): number => rowStarts[state + 1] - rowStarts[state];
  const members = membersOf(set);
  const moving = new Uint32Array(members.length);
  const places = new Uint32Array(states);
  const keys = new Float64Array(WINDOW);
  let parts = 0;
  for (let first = 0; first < members.length; first += WINDOW) {
    const window = keys.subarray(0, members.length - first);
    for (let index = 0; index < window.length; index++)
      window[index] = index - edgesOf(members[first + index]) * WINDOW;
    window.sort().forEach((key, index) => {
      const state = (moving[first + index] = members[first + (key & (WINDOW - 1))]);
      places[state] = first + index;
      if (index % ROWS_IN_A_SLICE === 0) parts += 1 + edgesOf(state);
    });
  }
  let vectorLength = ROWS_IN_A_SLICE * Math.ceil(moving.length / ROWS_IN_A_SLICE);
  for (const state of membersOf(complement(set))) places[state] = vectorLength++;
  const address = workspace.allocate(parts * PART_BYTES);
  const list = workspace.put(moving);
  kernel.packSlices(list, moving.length, workspace.put(places), uniformRate, address);
  workspace.freeFrom(list);
  return { address, places, vectorLength };
}
