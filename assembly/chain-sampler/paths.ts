// Samples a block of paths, each until all monitors have decided. Path n draws from stream n, so its outcome does not
// depend on the block, the slice or the thread.
import { UNCHANGED } from "../shared/chain";
import { continueLockstep, startLockstep } from "./lockstep";
import { BLOCK, judgeNext, judgeReward, judgeUntil, Kind, monitorAt, monitorCount, OPEN, outcomes } from "./monitors";
import { ABSORBING } from "./table";
import { isAbsorbing, isTrapped } from "./traps";
import { enter, extendPath, flags, isTabled, leave, meanStay, observed, startPath, steps } from "./walk";

/** Traps are sought after this many steps, and again whenever the path has grown fourfold. */
const FIRST_REVIEW: f64 = 512;
/** A search for a trap visits at most one state for this many steps, which keeps it a small part of the cost. */
const STEPS_FOR_A_SEARCHED_STATE: f64 = 64;
/** How many self-loops between two reviews make us ask whether the state is absorbing. */
const LOOPS_EXAMINED: u32 = 4;

let seed: f64 = 0;
let pathLength: f64 = 0;
let firstPath: f64 = 0;
let blockSize: u32 = 0;
let isLockstep: bool = false;
/** The paths of the block that are finished. */
export let pathsDone: u32 = 0;

// The present path: a bit for each open monitor, and what would be news to them.
let open: u32 = 0;
let watched: u32 = 0;
let horizon: f64 = 0;
let needsEveryState: bool = false;
let nextReview: f64 = 0;
let loopsLeft: u32 = 0;

/** After `newPathLength` steps, the monitors without a bound leave a path undecided. */
export function startBlock(newSeed: f64, newFirstPath: f64, size: u32, newPathLength: f64): void {
  seed = newSeed;
  firstPath = newFirstPath;
  blockSize = size;
  pathLength = newPathLength;
  pathsDone = open = 0;
  isLockstep = isTabled && size > 1 && monitorCount == 1 && monitorAt(0).kind == Kind.Until && monitorAt(0).from == 0;
  if (isLockstep) startLockstep(seed, firstPath, size);
}

/** Works on the block until it is done or `work` states have been visited, and gives whether it is done. */
export function samplePaths(work: f64): bool {
  if (isLockstep) return continueLockstep(work, blockSize, pathLength);
  while (work > 0 && pathsDone < blockSize) {
    if (open == 0) {
      startPath(seed, firstPath + pathsDone);
      open = (1 << monitorCount) - 1;
      nextReview = FIRST_REVIEW < pathLength ? FIRST_REVIEW : pathLength;
      loopsLeft = LOOPS_EXAMINED;
      work--;
    } else {
      const before = steps;
      extendPath(watched, horizon, needsEveryState ? 1 : work < nextReview - before ? work : nextReview - before);
      work -= steps - before;
    }
    judgeState();
    if (steps >= nextReview) review();
    if (open == 0) pathsDone++;
  }
  return pathsDone == blockSize;
}


@inline
function judgeState(): void {
  let absorbs = (flags & ABSORBING) != 0;
  if ((flags & UNCHANGED) != 0 && loopsLeft > 0) {
    loopsLeft--;
    absorbs = isAbsorbing();
  }
  const until = absorbs ? Infinity : leave;
  let newWatched = ABSORBING | (loopsLeft > 0 ? UNCHANGED : 0);
  let newHorizon = Infinity;
  needsEveryState = false;
  for (let waiting = open; waiting != 0; waiting &= waiting - 1) {
    const index = ctz(waiting);
    const monitor = monitorAt(index);
    const own = flags >> (2 * index);
    let outcome = OPEN;
    if (monitor.kind == Kind.Until) {
      outcome = judgeUntil(monitor, own, enter, until);
    } else if (monitor.kind == Kind.Next) {
      if (steps > 0) outcome = judgeNext(monitor, own, enter);
    } else {
      if (steps == 0) monitor.earned = 0;
      outcome = judgeReward(monitor, own, enter, until, meanStay(), observed(monitor.observation));
    }
    if (outcome != OPEN) {
      settle(index, outcome);
    } else if (monitor.kind == Kind.Until || monitor.kind == Kind.InstantReward) {
      newWatched |= 3 << (2 * index);
      if (monitor.to < newHorizon) newHorizon = monitor.to;
    } else {
      needsEveryState = true;
    }
  }
  watched = newWatched;
  horizon = newHorizon;
}

// Tables already mark every trap.
function review(): void {
  for (let waiting = open; waiting != 0; waiting &= waiting - 1) {
    const index = ctz(waiting);
    const monitor = monitorAt(index);
    if (monitor.to < Infinity) continue;
    const limit = u32(min(steps / STEPS_FOR_A_SEARCHED_STATE + 2, f64(i32.MAX_VALUE)));
    if (!isTabled && isTrapped(1 << (2 * index), 2 << (2 * index), limit)) settle(index, monitor.failure);
    else if (steps >= pathLength) settle(index, NaN);
  }
  nextReview = steps < pathLength ? min(4 * steps, pathLength) : 4 * steps;
  loopsLeft = LOOPS_EXAMINED;
  watched |= UNCHANGED;
}


@inline
function settle(index: u32, outcome: f64): void {
  store<f64>(outcomes + (index * BLOCK + pathsDone) * 8, outcome);
  open ^= 1 << index;
}
