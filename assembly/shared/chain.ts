// A kernel's side of a compiled Markov chain. The host generates the imported functions (engines/chains/compile).
//
// They work on the current state, which lies in the frame: the exit rate (f64), the command that fired last and the
// steps of the last walk (i32), then the packed state.
// The exit rate is 1 in a DTMC and in a deadlock, which loops on itself.
import { uniform } from "./random";

/** Set in the flags if the last step did not change the state. The bits below it are the model's conditions. */
export const UNCHANGED: u32 = 1 << 28;
/** What `listSuccessors` gives if they do not fit. */
export const NO_ROOM: i32 = -1;

const END_OF_PART: f64 = -1;
const END_OF_CHOICE: f64 = -2;

/**
 * Takes up to `limit` random steps, drawing from `uniform`, and stops early in a state with a `watched` flag. It surveys
 * each state that it enters, or with a limit of 0 the current one: it finds its choices and exit rate, and gives its flags.
 */
@external("model", "walk")
export declare function walk(watched: u32, limit: i32): u32;

/** The value of one of the model's observations in the current state. */
@external("model", "observe")
export declare function observe(index: u32): f64;

// Writes the branches of the surveyed state, each a weight (f64) and the bits of the key that it flips, and gives their
// end. Negative weights are marks: one ends each module's part of a choice, and the last also numbers the command.
// The stream must be all zeros.
@external("model", "listBranches")
declare function listBranches(to: usize): usize;

export let keyBytes: u32 = 0;
export let currentState: usize = 0;
export let startCount: u32 = 0;
let frame: usize = 0;
let stream: usize = 0;
let starts: usize = 0;
let startSums: usize = 0;

export function placeChain(newFrame: usize, newKeyBytes: u32, newStream: usize): void {
  frame = newFrame;
  currentState = newFrame + 16;
  keyBytes = newKeyBytes;
  stream = newStream;
}

/** The keys of the initial states, and the running sums of their probabilities (f64). */
export function placeStarts(keys: usize, sums: usize, count: u32): void {
  starts = keys;
  startSums = sums;
  startCount = count;
}


@inline
export function exitRate(): f64 {
  return load<f64>(frame);
}

/** Counted over all modules, and -1 for the loop of a deadlock. An action of several modules gives its first command. */
@inline
export function firedCommand(): i32 {
  return load<i32>(frame, 8);
}


@inline
export function copyKey(to: usize, from: usize): void {
  for (let offset: u32 = 0; offset < keyBytes; offset += 8) store<u64>(to + offset, load<u64>(from + offset));
}


@inline
export function startKey(index: u32): usize {
  return starts + index * keyBytes;
}

/** The index of the initial state that a number from [0, 1) picks. */
export function startAt(draw: f64): u32 {
  let first: u32 = 0;
  for (let candidates = startCount; candidates > 1; candidates -= candidates >> 1) {
    const half = candidates >> 1;
    if (draw >= load<f64>(startSums + (first + half - 1) * 8)) first += half;
  }
  return first;
}

/** Makes the state with this key current, and surveys it. */
@inline
export function visit(key: usize): u32 {
  copyKey(currentState, key);
  return walk(0, 0);
}

/** Takes one step from the surveyed state, and surveys the next. */
@inline
export function step(): u32 {
  return walk(0, 1);
}


@inline
export function stepsOfLastWalk(): i32 {
  return load<i32>(frame, 12);
}

/** Draws an initial state, and surveys it. */
export function reset(): u32 {
  return visit(startKey(startCount > 1 ? startAt(uniform()) : 0));
}

/**
 * Writes the successors of the surveyed state to `records`, each a key and then a weight (f64), and gives their number.
 * A state may occur twice, and a deadlock has none. The weights are rates, or in a DTMC add up to the number of choices.
 * Unless `commands` is 0, it receives for each the number that `firedCommand` would give.
 */
export function listSuccessors(records: usize, room: u32, commands: usize): i32 {
  const end = listBranches(stream);
  const listed = combineBranches(end, records, room, commands);
  for (let word = stream; word < end; word += 8) store<u64>(word, 0);
  return listed;
}


@inline
function combineBranches(end: usize, records: usize, room: u32, commands: usize): i32 {
  const recordBytes = keyBytes + 8;
  let listed: u32 = 0;
  // How many successors the parts of the present choice have made so far. Each further part multiplies them.
  let made: u32 = 0;
  for (let part = stream; part < end;) {
    let mark = part;
    let branches: u32 = 0;
    for (; load<f64>(mark) >= 0; mark += recordBytes) branches++;
    if (u64(max(made, 1)) * branches > u64(room - listed)) return NO_ROOM;
    const first = records + listed * recordBytes;
    if (made == 0) {
      for (let i: u32 = 0; i < branches; i++)
        applyBranch(first + i * recordBytes, currentState, 1, part + i * recordBytes);
      made = branches;
    } else {
      multiply(first, made, part, branches);
      made *= branches;
    }
    if (load<f64>(mark) != END_OF_PART) {
      const command = i32(END_OF_CHOICE - load<f64>(mark));
      if (commands) for (let i = listed; i < listed + made; i++) store<i32>(commands + i * 4, command);
      listed += made;
      made = 0;
    }
    part = mark + recordBytes;
  }
  return listed;
}

// The first branch goes last, since its results replace the records that all branches read.
function multiply(first: usize, made: u32, part: usize, branches: u32): void {
  const recordBytes = keyBytes + 8;
  for (let branch = i32(branches) - 1; branch >= 0; branch--) {
    for (let i: u32 = 0; i < made; i++) {
      const from = first + i * recordBytes;
      applyBranch(from + branch * made * recordBytes, from, load<f64>(from + keyBytes), part + branch * recordBytes);
    }
  }
}


@inline
function applyBranch(to: usize, key: usize, weight: f64, branch: usize): void {
  for (let offset: u32 = 0; offset < keyBytes; offset += 8) {
    store<u64>(to + offset, load<u64>(key + offset) ^ load<u64>(branch + offset, 8));
  }
  store<f64>(to + keyBytes, weight * load<f64>(branch));
}
