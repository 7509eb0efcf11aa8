import { bitsAt, streamStart } from "../shared/random";

const SEED_MASK: u32 = 0x7fffffff;

let keys: u64 = 0;
/** The seed of the run under way. */
let current: u32 = 0;
let lowest: f64 = 0;

/** The seeds of the runs start at `newLowest`. */
export function setRootSeed(seed: f64, stream: f64, newLowest: f64): void {
  lowest = newLowest;
  keys = bitsAt(streamStart(seed, stream));
}

/** Seeds are case ids, so they are a keyed permutation of the 31-bit run numbers: no two runs share one. */
export function selectRun(run: u32): void {
  current = scramble(scramble(run ^ u32(keys)) ^ u32(keys >> 32));
}

export function runSeed(): f64 {
  return lowest + current;
}


@inline
function scramble(bits: u32): u32 {
  bits = (bits * 0x21f0aaad) & SEED_MASK;
  bits = ((bits ^ (bits >> 15)) * 0x735a2d97) & SEED_MASK;
  return bits ^ (bits >> 15);
}
