// Breadth-first search. The store is the queue: `expanded` states have been expanded, and the others wait.
//
// A record is a state and then 16 bits, which choose its row of `awake`: the transitions worth firing there. They are 0,
// for all transitions, or one more than the transition that led to the state. Its row leaves out each lower-numbered
// transition that could as well have fired before it, because the search takes those two steps in the other order.
// Such sleep sets spare most look-ups, and change neither the states nor the order in which they are found.
//
// A shard needs no parents, and keeps the highest transition that led to a state. Where numbers fit a byte, it keeps
// the two highest, and fires only what both rows allow.
//
// States are expanded in blocks of BLOCK. All successors of a block are stored before the next begins, so the store's
// size at each block's start, which the host keeps, tells the block in which any state's parent lies.
import { BATCH, count, hasRoom, internBatch, keyWords, recordAt, recordBytes, sameKey } from "../shared/store";
import { choicesOf, examine, fire, masks, nextTransition, transitionWords, wordAt } from "./net";
import { post, shards } from "./outboxes";
import { noteLost, noteSeen } from "./sightings";
import { Status } from "./status";
import { nodes, stubbornSet } from "./stubborn";

const BLOCK: u32 = 128;

const internedNumbers = memory.data(BATCH * 4, 4);

export let expanded: u32 = 0;
/** How many states there were when `expanded` last rose. */
let reached: u32 = 1;
let levelEnd: u32 = u32.MAX_VALUE;
let edges: u64 = 0;
let awake: usize = 0;
/** The bits that choose a row. It is 0 without sleep sets, so that every state takes the first. */
let rowMask: u32 = 0;
let hasTwoRows = false;
let batch: usize = 0;
let batched: u32 = 0;
let work: i32 = 0;

/** `newBatch` has room for BATCH records and a word. */
export function placeSearch(newAwake: usize, sleeps: bool, twoRows: bool, newBatch: usize): void {
  awake = newAwake;
  hasTwoRows = sleeps && twoRows;
  rowMask = hasTwoRows ? 0xff : sleeps ? 0xffff : 0;
  batch = newBatch;
}

/** Takes the record at the start of the batch as the initial state. */
export function begin(): void {
  batched = 1;
  flush();
}

/** Stores records that shards have posted. Needs room for all. */
export function receive(first: usize, records: u32): void {
  const keyBytes = keyWords * 8;
  for (let done: u32 = 0; done < records; done += BATCH) {
    const size = min(BATCH, records - done);
    let arrival = first + done * recordBytes;
    internBatch(arrival, size, internedNumbers);
    for (let i: u32 = 0; i < size; i++, arrival += recordBytes) {
      const rows = recordAt(load<u32>(internedNumbers + i * 4)) + keyBytes;
      store<u16>(rows, withArrival(load<u16>(rows), load<u16>(arrival + keyBytes)));
    }
  }
}


@inline
function withArrival(rows: u32, arrival: u32): u32 {
  if (!hasTwoRows) return max(rows, arrival);
  const highest = rows & 0xff;
  const second = select(rows >> 8, max(rows >> 8, min(highest, arrival)), arrival == highest);
  return max(highest, arrival) | (second << 8);
}

/** Lets a shard expand the states that it holds now, and none that it receives later. */
export function beginLevel(): void {
  levelEnd = count;
}

/** Takes the states that a shard holds now as expanded elsewhere. */
export function skipWaiting(): void {
  expanded = count;
}

export function expandedCount(): u32 {
  return expanded;
}

export function reachedCount(): u32 {
  return reached;
}

export function edgeCount(): u64 {
  return edges;
}

/**
 * Expands blocks until `allowance` states and successors have been handled, and writes the store's size after each to
 * `blockEnds`. It stops within a block once that has gone `overrun` past the allowance. After Full or Overflow, the
 * next call does the last stretch again.
 */
export function advance(allowance: i32, overrun: i32, blockEnds: usize): Status {
  let blockEnd = blockEnds;
  for (work = allowance; work > 0; blockEnd += 4) {
    const status = expandBlock(overrun);
    if (status != Status.More || expanded % BLOCK != 0) return status;
    store<u32>(blockEnd, count);
  }
  return Status.More;
}

function expandBlock(overrun: i32): Status {
  let end = expanded - (expanded % BLOCK) + BLOCK;
  let state = expanded;
  let blockEdges: u64 = 0;
  batched = 0;
  for (let stop = min(end, levelEnd); state < stop; state++) {
    if (state == count && !flush()) return Status.Full;
    if (state == count) break;
    const record = recordAt(state);
    if (examine(record)) return flush() ? overflowAt(state) : Status.Full;
    noteSeen(state);
    const found = expand(record);
    if (found < 0) return Status.Full;
    if (found == 0) noteLost(state, masks);
    blockEdges += u64(found);
    if (work < -overrun) stop = end = state + 1;
  }
  if (!flush()) return Status.Full;
  work -= BLOCK;
  edges += blockEdges;
  expanded = state;
  reached = count;
  return state < end ? Status.Done : Status.More;
}

let overflowing: u32 = 0;

function overflowAt(state: u32): Status {
  overflowing = state;
  return Status.Overflow;
}

/** The state whose successors did not fit their fields. */
export function overflowingState(): u32 {
  return overflowing;
}

// Batches the successors of the state just examined. Gives the number of its edges, or -1 if the store is full.
@inline
function expand(record: usize): i64 {
  const keyBytes = keyWords * 8;
  const row = nodes != 0 ? stubbornSet(record) : awake + (load<u16>(record + keyBytes) & rowMask) * transitionWords * 8;
  const secondRow = hasTwoRows ? awake + u32(load<u8>(record + keyBytes, 1)) * transitionWords * 8 : row;
  let found: i64 = 0;
  for (let word: u32 = 0; word < transitionWords; word++) {
    const enabled = wordAt(masks, word);
    found += i64(popcnt(enabled));
    for (let left = enabled & wordAt(row, word) & wordAt(secondRow, word); left != 0; left &= left - 1) {
      const transition = word * 64 + u32(ctz(left));
      const choices = choicesOf(transition);
      found += choices - 1; // An OR-split is never asleep.
      for (let choice: u32 = 1; choice <= choices; choice++) {
        const successor = batch + batched * recordBytes;
        fire(transition, choice, record, successor);
        store<u16>(successor + keyBytes, transition + 1);
        if (++batched == BATCH && !flush()) return -1;
      }
    }
  }
  return found;
}

function flush(): bool {
  if (shards != 0) post(batch, batched);
  else if (hasRoom(batched)) internBatch(batch, batched, internedNumbers);
  else return false;
  work -= batched;
  batched = 0;
  return true;
}

/** Finds the step that led to `state` from `block`, and writes its source, transition and choice to `step`. */
export function findParent(state: u32, block: u32, step: usize): void {
  const child = recordAt(state);
  const transition = u32(load<u16>(child + keyWords * 8)) - 1;
  for (let parent = block * BLOCK; parent < state; parent++) {
    for (let choice: u32 = 1; choice <= choicesOf(transition); choice++) {
      // Firing is much cheaper than examining, so only a match is asked whether the transition was enabled.
      fire(transition, choice, recordAt(parent), batch);
      if (!sameKey(batch, child)) continue;
      examine(recordAt(parent));
      if (nextTransition(masks, transition) != transition) break;
      store<u32>(step, parent);
      store<u32>(step, transition, 4);
      store<u32>(step, choice, 8);
      return;
    }
  }
  unreachable();
}
