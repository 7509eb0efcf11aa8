import type { Slices } from "../inquiry.js";

/** Work of the host that yields the cost of each piece, in places looked at. */
export type Chore<Value = void> = Generator<number, Value>;

/** About 10 ms. */
const SLICE_COST = 300_000;

/** Cuts a chore into slices. Guards that read thousands of places make one last minutes. */
export async function* inSlices<Value>(chore: Chore<Value>): Slices<Value> {
  for (let cost = 0; ;) {
    const piece = chore.next();
    if (piece.done) return piece.value;
    if ((cost += piece.value) < SLICE_COST) continue;
    cost = 0;
    yield undefined;
  }
}
