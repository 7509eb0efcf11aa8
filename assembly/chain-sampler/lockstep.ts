// The commonest job, a single until from time 0 on alias tables, moves all paths of a block a step at a time. No step
// then waits for the lookup before it, and no path ends in a mispredicted jump. The draws are those of a lone path.
//
// A walker is a path that is still open: its generator's counter (u64), handle (u32), number in the block (u32), and the
// time at which it leaves its state (f64). Until the end, a path's outcome holds the flags of its latest state.
import { bitsAt, exponentialOf, STRIDE } from "../shared/random";
import { monitorAt, outcomes } from "./monitors";
import { flagsOf, meanStayOf, successorOf } from "./table";
import { counter, flags, handle, isTimed, leave, startPath } from "./walk";

const WALKER_BYTES: u32 = 24;
const GOAL: u32 = 1;
const DECIDED: u32 = 3;
const UNDECIDED: u32 = 4;

let walkers: usize = 0;
let walkersEnd: usize = 0;
let round: f64 = 0;

/** There must be room for a block of walkers. */
export function placeWalkers(address: usize): void {
  walkers = address;
}

export function startLockstep(seed: f64, firstPath: f64, paths: u32): void {
  const horizon = monitorAt(0).to;
  let end = walkers;
  for (let path: u32 = 0; path < paths; path++) {
    startPath(seed, firstPath + path);
    store<f64>(end, leave, 16);
    end = keep(end, counter, handle, path, flags, leave <= horizon);
  }
  walkersEnd = end;
  round = 0;
}

/** Takes about `work` steps, and gives whether all outcomes are written. */
export function continueLockstep(work: f64, paths: u32, pathLength: f64): bool {
  const monitor = monitorAt(0);
  const rounds = monitor.to == Infinity ? pathLength : isTimed ? Infinity : monitor.to;
  for (; walkersEnd > walkers && round < rounds; round++) {
    if (work <= 0) return false;
    work -= f64(walkersEnd - walkers) / WALKER_BYTES;
    walkersEnd = isTimed ? stepAllInTime(monitor.to) : stepAll();
  }
  for (let walker = walkers; monitor.to == Infinity && walker < walkersEnd; walker += WALKER_BYTES) {
    store<u32>(outcomes + load<u32>(walker, 12) * 8, UNDECIDED);
  }
  const failure = monitor.failure;
  const gain = monitor.success - failure;
  for (let outcome = outcomes, end = outcomes + paths * 8; outcome < end; outcome += 8) {
    const last = load<u32>(outcome);
    store<f64>(outcome, last == UNDECIDED ? NaN : failure + gain * f64(last & GOAL));
  }
  return true;
}

function stepAll(): usize {
  let kept = walkers;
  for (let walker = walkers, end = walkersEnd; walker < end; walker += WALKER_BYTES) {
    const position = load<u64>(walker) + STRIDE;
    const state = successorOf(load<u32>(walker, 8), bitsAt(position));
    kept = keep(kept, position, state, load<u32>(walker, 12), flagsOf(state), true);
  }
  return kept;
}

function stepAllInTime(horizon: f64): usize {
  let kept = walkers;
  for (let walker = walkers, end = walkersEnd; walker < end; walker += WALKER_BYTES) {
    const position = load<u64>(walker) + STRIDE;
    const state = successorOf(load<u32>(walker, 8), bitsAt(position));
    const left = load<f64>(walker, 16) + exponentialOf(bitsAt(position + STRIDE)) * meanStayOf(state);
    store<f64>(kept, left, 16);
    kept = keep(kept, position + STRIDE, state, load<u32>(walker, 12), flagsOf(state), left <= horizon);
  }
  return kept;
}

// Writes a walker at `to`, and gives where the next belongs: in the same place, if this path is decided.
@inline
function keep(to: usize, position: u64, state: u32, path: u32, stateFlags: u32, hasTime: bool): usize {
  store<u64>(to, position);
  store<u32>(to, state, 8);
  store<u32>(to, path, 12);
  store<u32>(outcomes + path * 8, stateFlags);
  return to + (u32((stateFlags & DECIDED) == 0) & u32(hasTime)) * WALKER_BYTES;
}
