// What the search has learnt about each bit of the masks.
//
// `firstSeen` and `firstLost` hold a state's number for each bit, or 0xffffffff. A bit is lost in a state from which no
// state with that bit can be reached. Only the bits set in `unseen` and in `recurring` are watched for the two events.
import { masks, maskWords, setWord, wordAt } from "./net";

let unseen: usize = 0;
let firstSeen: usize = 0;
let recurring: usize = 0;
let firstLost: usize = 0;

export function placeSightings(newUnseen: usize, newFirstSeen: usize, newRecurring: usize, newFirstLost: usize): void {
  unseen = newUnseen;
  firstSeen = newFirstSeen;
  recurring = newRecurring;
  firstLost = newFirstLost;
}

/** Notes the bits of the state just examined. */
@inline
export function noteSeen(state: u32): void {
  for (let word: u32 = 0; word < maskWords; word++) {
    const fresh = wordAt(masks, word) & wordAt(unseen, word);
    if (fresh == 0) continue;
    setWord(unseen, word, wordAt(unseen, word) ^ fresh);
    lower(firstSeen, word, fresh, state);
  }
}

/** Notes that from `state` on, only the bits in `remaining` ever occur. */
export function noteLost(state: u32, remaining: usize): void {
  for (let word: u32 = 0; word < maskWords; word++) {
    lower(firstLost, word, wordAt(recurring, word) & ~wordAt(remaining, word), state);
  }
}

function lower(states: usize, word: u32, bits: u64, state: u32): void {
  for (let left = bits; left != 0; left &= left - 1) {
    const entry = states + (word * 64 + u32(ctz(left))) * 4;
    store<u32>(entry, min(load<u32>(entry), state));
  }
}
