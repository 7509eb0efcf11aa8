// The net as the explorer sees it: a function compiled for it that examines a state, and a rule for each transition.
//
// A state is `keyWords` words of bit fields. Examining it fills `masks`: `transitionWords` words with a bit for each
// enabled transition, then further words, up to `maskWords`, with a bit for each of the host's conditions.
// Firing adds one constant to each word; `adjust` does the rest for transitions whose effect depends on the state.
import { keyWords } from "../shared/store";
import { runLookups, targetBytes } from "./lookups";


@external("model", "examine")
declare function runCompiled(state: usize): bool;


@external("model", "adjust")
declare function adjust(adjustment: u32, from: usize, to: usize): void;

/** A transition's rule. The constants that it adds, one for each word of a state, follow it. */
@unmanaged
class Rule {
  /** 0, or one more than the number to pass to `adjust`. */
  adjustment: u32;
  /** How many ways it can fire: 1, or the number of an OR-split's non-empty subsets. */
  choices: u32;
  /** 0, or the address of an OR-split's outputs. */
  outputs: usize;
  padding: u32;
}

/** What one token on an OR-split's output adds to a state. */
@unmanaged
class Output {
  unit: u64;
  wordOffset: u64;
}

export let masks: usize = 0;
export let transitionWords: u32 = 0;
export let maskWords: u32 = 0;
let rules: usize = 0;
let ruleBytes: u32 = 0;

export function placeNet(
  newMasks: usize,
  newTransitionWords: u32,
  newMaskWords: u32,
  newRules: usize,
  words: u32,
): void {
  masks = newMasks;
  transitionWords = newTransitionWords;
  maskWords = newMaskWords;
  rules = newRules;
  ruleBytes = offsetof<Rule>() + words * 8;
}

/** Fills `masks`, and tells whether some enabled transition would overflow a field. */
@inline
export function examine(state: usize): bool {
  if (targetBytes != 0) runLookups(state);
  return runCompiled(state);
}


@inline
export function wordAt(words: usize, index: u32): u64 {
  return load<u64>(words + index * 8);
}


@inline
export function setWord(words: usize, index: u32, value: u64): void {
  store<u64>(words + index * 8, value);
}


@inline
function ruleOf(transition: u32): Rule {
  return changetype<Rule>(rules + transition * ruleBytes);
}


@inline
export function choicesOf(transition: u32): u32 {
  return ruleOf(transition).choices;
}

/** Writes the successor of `from` to `to`. `choice` runs from 1; its bits pick an OR-split's outputs. */
@inline
export function fire(transition: u32, choice: u32, from: usize, to: usize): void {
  const rule = ruleOf(transition);
  const constants = changetype<usize>(rule) + offsetof<Rule>();
  store<u64>(to, load<u64>(from) + load<u64>(constants));
  for (let word: u32 = 1; word < keyWords; word++) setWord(to, word, wordAt(from, word) + wordAt(constants, word));
  if ((rule.adjustment | u32(rule.outputs)) != 0) finishFiring(rule, choice, from, to);
}

function finishFiring(rule: Rule, choice: u32, from: usize, to: usize): void {
  if (rule.adjustment != 0) adjust(rule.adjustment - 1, from, to);
  if (rule.outputs == 0) return;
  for (let left = choice; left != 0; left &= left - 1) {
    const output = changetype<Output>(rule.outputs + ctz(left) * offsetof<Output>());
    const word = to + usize(output.wordOffset);
    store<u64>(word, load<u64>(word) + output.unit);
  }
}

export const NO_TRANSITION: u32 = 0xffffffff;

/** The first transition from `first` on whose bit is set in `transitions`. */
export function nextTransition(transitions: usize, first: u32): u32 {
  let unwanted = (u64(1) << u64(first & 63)) - 1;
  for (let word = first >> 6; word < transitionWords; word++) {
    const bits = wordAt(transitions, word) & ~unwanted;
    if (bits != 0) return word * 64 + u32(ctz(bits));
    unwanted = 0;
  }
  return NO_TRANSITION;
}
