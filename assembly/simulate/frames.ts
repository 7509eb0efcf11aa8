// A frame is an estimate's evaluation under way: the definition that it is in (i32 at 0), a result or a moment to wake
// at (f64 at VALUE), and then the definition's arguments. Frames lie end to end, and so do their initial copies.

/** Evaluates until there is a result or the query must wait. It is compiled from the query file. */
@external("queries", "resume")
export declare function resume(frame: usize, row: usize): i32;

// What `resume` returns.
export const DONE: i32 = 0;
export const NEXT_STEP: i32 = 1;
export const SLEEPS_UNTIL_STEP: i32 = 2;
export const SLEEPS_UNTIL_TIME: i32 = 3;
export const SPINS: i32 = 4;
/** It sleeps likewise, but must also see any state that is watched. */
export const WATCHES_UNTIL_STEP: i32 = 5;
export const WATCHES_UNTIL_TIME: i32 = 6;

const VALUE: usize = 8;

export let frames: usize = 0;
export let frameBytes: usize = 0;
export let frameCount: u32 = 0;
let initialFrames: usize = 0;

export function placeFrames(live: usize, initial: usize, bytes: usize, count: u32): void {
  frames = live;
  initialFrames = initial;
  frameBytes = bytes;
  frameCount = count;
}


@inline
export function frameAt(estimate: u32): usize {
  return frames + estimate * frameBytes;
}


@inline
export function valueOf(estimate: u32): f64 {
  return load<f64>(frameAt(estimate), VALUE);
}


@inline
export function restart(estimate: u32): void {
  const start = estimate * frameBytes;
  for (let offset = start; offset < start + frameBytes; offset += 8) {
    store<u64>(frames + offset, load<u64>(initialFrames + offset));
  }
}
