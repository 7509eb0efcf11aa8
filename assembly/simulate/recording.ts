// For a host that records each step of a chain.
import { enter, extendPath, observed, startPath } from "../chain-sampler/walk";
import { keyBytes, listSuccessors, visit } from "../shared/chain";
import { uniform } from "../shared/random";

const NO_COMMAND: i32 = -1;

export function beginChainRun(seed: f64): void {
  startPath(seed, 0);
}

/** Takes one step, and gives the time. */
export function stepChain(): f64 {
  extendPath(0, Infinity, 1);
  return enter;
}

export function observeChain(index: u32): f64 {
  return observed(index);
}

/**
 * Tables know only where a step leads. This makes the compiled chain follow them to the state `key`, by one of the
 * commands that lead there, drawn by its weight. `scratch` holds `room` successors, each with an i32, which
 * must be enough.
 */
export function followTo(key: usize, scratch: usize, room: u32): i32 {
  const recordBytes = keyBytes + 8;
  const commands = scratch + room * recordBytes;
  const listed = listSuccessors(scratch, room, commands);
  let command = NO_COMMAND;
  let total: f64 = 0;
  for (let index = 0; index < listed; index++) {
    const record = scratch + index * recordBytes;
    if (memory.compare(record, key, keyBytes) != 0) continue;
    const weight = load<f64>(record + keyBytes);
    if (uniform() * (total += weight) < weight) command = load<i32>(commands + index * 4);
  }
  visit(key);
  return command;
}
