// Stubborn sets (Valmari): in each state, a set of transitions that no run outside it can enable, disable or get in the
// way of. Firing only its enabled members keeps every deadlock. A set that grows from the conditions of a goal keeps
// that goal reachable.
//
// A node is a transition or, after the transitions, such a condition. All sets have a bit for each transition.
import { masks, setWord, transitionWords, wordAt } from "./net";


@unmanaged
class Node {
  /** The transitions that this one, when enabled, does not commute with. */
  conflicts: usize;
  /** The transitions that could make the node hold when all its tests pass. */
  otherEnablers: usize;
  tests: usize;
  testsEnd: usize;
}

/** The count of one place must lie from `low` to `high`. */
@unmanaged
class Test {
  wordOffset: u32;
  shift: u32;
  mask: u32;
  /** The field's value when the place is marked, or -1 if the field is its count. */
  code: i32;
  low: u32;
  high: u32;
  raisers: usize;
  lowerers: usize;
}

/** What an enabled transition adds to the price of a set, where a disabled one adds 1. */
const PRICE_OF_ENABLED: u64 = 16;

/** 0 if every transition is to be fired. */
export let nodes: usize = 0;
let firstGoal: u32 = 0;
let goalsEnd: u32 = 0;
let chosen: usize = 0;
let growing: usize = 0;
let unvisited: usize = 0;
let tried: usize = 0;

/** `scratch` has room for four sets. */
export function placeStubborn(newNodes: usize, transitions: u32, goals: u32, scratch: usize): void {
  nodes = newNodes;
  firstGoal = transitions;
  goalsEnd = transitions + goals;
  chosen = scratch;
  growing = chosen + transitionWords * 8;
  unvisited = growing + transitionWords * 8;
  tried = unvisited + transitionWords * 8;
}

/** The enabled members of a stubborn set of the state just examined. */
export function stubbornSet(state: usize): usize {
  for (let word: u32 = 0; word < transitionWords; word++) {
    setWord(chosen, word, 0);
    setWord(tried, word, 0);
  }
  if (firstGoal < goalsEnd) {
    clear();
    for (let goal = firstGoal; goal < goalsEnd; goal++) add(enablersOf(nodeAt(goal), state));
    close(state, u32.MAX_VALUE);
    choose();
  } else {
    chooseSmallest(state);
  }
  return chosen;
}

function chooseSmallest(state: usize): void {
  let fewest = u32.MAX_VALUE;
  for (let word: u32 = 0; word < transitionWords; word++) {
    for (let left = wordAt(masks, word); left != 0 && fewest > 1; left &= left - 1) {
      const seed = left & -left;
      clear();
      setWord(growing, word, seed);
      setWord(unvisited, word, seed);
      const size = close(state, fewest);
      if (size < fewest) choose();
      fewest = min(fewest, size);
      setWord(tried, word, wordAt(tried, word) | seed);
    }
  }
}

// Grows the set until it is stubborn, and gives the number of its enabled members. It gives up with `limit` on getting
// that many, or on meeting a seed that was tried before, whose set would then be no larger.
function close(state: usize, limit: u32): u32 {
  let size: u32 = 0;
  let word: u32 = 0;
  while (word < transitionWords) {
    const waiting = wordAt(unvisited, word);
    if (waiting == 0) {
      word++;
      continue;
    }
    const member = waiting & -waiting;
    const node = nodeAt(word * 64 + u32(ctz(waiting)));
    const isEnabled = (wordAt(masks, word) & member) != 0;
    if (isEnabled && (++size >= limit || (wordAt(tried, word) & member) != 0)) return limit;
    setWord(unvisited, word, waiting ^ member);
    add(isEnabled ? node.conflicts : enablersOf(node, state));
    word = 0;
  }
  return size;
}

// For a node that does not hold, the cheapest set of transitions of which one must fire before it can.
function enablersOf(node: Node, state: usize): usize {
  let cheapest = node.otherEnablers;
  let lowestPrice = u64.MAX_VALUE;
  for (let address = node.tests; address < node.testsEnd && lowestPrice > 0; address += offsetof<Test>()) {
    const test = changetype<Test>(address);
    const value = u32(load<u64>(state + test.wordOffset) >> u64(test.shift)) & test.mask;
    const tokens = test.code < 0 ? value : u32(value == u32(test.code));
    if (tokens >= test.low && tokens <= test.high) continue;
    const enablers = tokens < test.low ? test.raisers : test.lowerers;
    const price = priceOf(enablers);
    if (price < lowestPrice) cheapest = enablers;
    lowestPrice = min(lowestPrice, price);
  }
  return cheapest;
}

function priceOf(set: usize): u64 {
  let price: u64 = 0;
  for (let word: u32 = 0; word < transitionWords; word++) {
    const fresh = wordAt(set, word) & ~wordAt(growing, word);
    price += popcnt(fresh) + PRICE_OF_ENABLED * popcnt(fresh & wordAt(masks, word));
  }
  return price;
}


@inline
function nodeAt(index: u32): Node {
  return changetype<Node>(nodes + index * offsetof<Node>());
}

function clear(): void {
  for (let word: u32 = 0; word < transitionWords; word++) {
    setWord(growing, word, 0);
    setWord(unvisited, word, 0);
  }
}

function add(set: usize): void {
  for (let word: u32 = 0; word < transitionWords; word++) {
    const fresh = wordAt(set, word) & ~wordAt(growing, word);
    setWord(growing, word, wordAt(growing, word) | fresh);
    setWord(unvisited, word, wordAt(unvisited, word) | fresh);
  }
}

function choose(): void {
  for (let word: u32 = 0; word < transitionWords; word++)
    setWord(chosen, word, wordAt(growing, word) & wordAt(masks, word));
}
