// The present path, and the loops that extend it until something happens that a monitor must see. The chain is either
// compiled or held as alias tables. Time is drawn only where a bound needs it; otherwise it counts steps.
import { exitRate, observe, reset, startAt, startCount, step, stepsOfLastWalk, walk } from "../shared/chain";
import { bitsAt, exponentialOf, randomBits, startStream, STRIDE, streamStart, unitOf } from "../shared/random";
import { flagsOf, handleOf, meanStayOf, numberOf, successorOf } from "./table";

export let isTabled: bool = false;
export let isTimed: bool = false;

/** The flags of the present state, when it was entered and will be left, and the steps that led to it. */
export let flags: u32 = 0;
export let enter: f64 = 0;
export let leave: f64 = 0;
export let steps: f64 = 0;

// With tables: the present state, the generator's counter, and for each state an f64 for each observation.
export let handle: u32 = 0;
export let counter: u64 = 0;
let observations: usize = 0;
let tableStates: u32 = 0;

/** `states` is 0 for a compiled chain. The tabled observations lie one after another. */
export function placeWalk(timed: bool, states: u32, newObservations: usize): void {
  isTimed = timed;
  isTabled = states > 0;
  tableStates = states;
  observations = newObservations;
}

export function tabledState(): u32 {
  return numberOf(handle);
}


@inline
export function meanStay(): f64 {
  return isTabled ? meanStayOf(handle) : 1 / exitRate();
}


@inline
export function observed(index: u32): f64 {
  return isTabled ? load<f64>(observations + (index * tableStates + numberOf(handle)) * 8) : observe(index);
}


@inline
export function startPath(seed: f64, path: f64): void {
  steps = enter = 0;
  if (isTabled) {
    counter = streamStart(seed, path);
    handle = handleOf(startCount > 1 ? startAt(unitOf(bitsAt((counter += STRIDE)))) : 0);
    flags = flagsOf(handle);
  } else {
    startStream(seed, path);
    flags = reset();
  }
  leave = isTimed ? exponentialOf(isTabled ? bitsAt((counter += STRIDE)) : randomBits()) * meanStay() : 1;
}

/** Takes from 1 to `mostSteps` steps. It stops in a state that has a `watched` flag, or is left after `horizon`. */
@inline
export function extendPath(watched: u32, horizon: f64, mostSteps: f64): void {
  if (isTimed) {
    steps += isTabled
      ? walkTableInTime(watched, horizon, i32(mostSteps))
      : walkModelInTime(watched, horizon, i32(mostSteps));
  } else {
    const limit = i32(select<f64>(mostSteps, horizon - steps, mostSteps < horizon - steps));
    enter = steps += isTabled ? walkTable(watched, limit) : walkModel(watched, limit);
    leave = enter + 1;
  }
}

// Each of these gives the number of steps that it took.

@inline
function walkTable(watched: u32, limit: i32): i32 {
  let state = handle;
  let position = counter;
  let taken = 0;
  do state = successorOf(state, bitsAt((position += STRIDE)));
  while (++taken < limit && (flagsOf(state) & watched) == 0);
  flags = flagsOf((handle = state));
  counter = position;
  return taken;
}

function walkTableInTime(watched: u32, horizon: f64, limit: i32): i32 {
  let state = handle;
  let position = counter;
  let taken = 0;
  let entered: f64;
  let left = leave;
  do {
    state = successorOf(state, bitsAt((position += STRIDE)));
    entered = left;
    left += exponentialOf(bitsAt((position += STRIDE))) * meanStayOf(state);
  } while (++taken < limit && (flagsOf(state) & watched) == 0 && left <= horizon);
  flags = flagsOf((handle = state));
  counter = position;
  enter = entered;
  leave = left;
  return taken;
}


@inline
function walkModel(watched: u32, limit: i32): i32 {
  flags = walk(watched, limit);
  return stepsOfLastWalk();
}

function walkModelInTime(watched: u32, horizon: f64, limit: i32): i32 {
  let taken = 0;
  do {
    flags = step();
    enter = leave;
    leave += exponentialOf(randomBits()) / exitRate();
  } while (++taken < limit && (flags & watched) == 0 && leave <= horizon);
  return taken;
}
