// Builds the transition matrix of a chain, breadth first, a piece at a time.
//
// A piece has, for each of its states, the end of its row (u32, counted within the piece) and its exit rate (f64), and
// for each edge its target (u32) and probability (f64). A state in which the model's first condition holds is not
// expanded: like a deadlock, it loops on itself. A record of the store is a key and then, as a hint that may be stale,
// the place in the piece of the latest edge to it.
import {
  copyKey,
  currentState,
  exitRate,
  keyBytes,
  listSuccessors,
  NO_ROOM,
  startCount,
  startKey,
  visit,
} from "../shared/chain";
import { BATCH, count, hasRoom, intern, internBatch, recordAt, recordBytes } from "../shared/store";

export { placeChain, placeStarts } from "../shared/chain";
export { indexRecords, placeStore, storedCount } from "../shared/store";

enum Status {
  More,
  Done,
  StoreFull,
  PieceTooSmall,
}

/** The states that have rows, and the deadlocks among them. */
export let expanded: u32 = 0;
export let deadlocks: u32 = 0;
/** The size of the latest piece. */
export let pieceStates: u32 = 0;
export let pieceEdges: u32 = 0;

let startsAdded: u32 = 0;
let capacity: u32 = 0;
let successors: usize = 0;
let rowEnds: usize = 0;
let rates: usize = 0;
let targets: usize = 0;
let probabilities: usize = 0;

/** Each array has room for `newCapacity` entries. Those of `newSuccessors` are as large as the store's records. */
export function placePiece(
  newCapacity: u32,
  newSuccessors: usize,
  newRowEnds: usize,
  newRates: usize,
  newTargets: usize,
  newProbabilities: usize,
): void {
  capacity = newCapacity;
  successors = newSuccessors;
  rowEnds = newRowEnds;
  rates = newRates;
  targets = newTargets;
  probabilities = newProbabilities;
}

/** Makes the next piece. The initial states get the first numbers, in their order. */
export function buildPiece(): Status {
  pieceStates = pieceEdges = 0;
  for (; startsAdded < startCount; startsAdded++) {
    if (!hasRoom(1)) return Status.StoreFull;
    intern(startKey(startsAdded));
  }
  while (expanded < count) {
    const status = expandBatch();
    if (status != Status.Done) return status;
  }
  return Status.Done;
}

// Lists the successors of several states before it looks any up, so that the cache misses overlap.
function expandBatch(): Status {
  let states: u32 = 0;
  let listed: u32 = 0;
  let status = Status.Done;
  while (listed < BATCH && expanded + states < count) {
    const to = successors + listed * recordBytes;
    const room = capacity - pieceEdges - listed;
    const stops = (visit(recordAt(expanded + states)) & 1) != 0;
    const found = room == 0 ? NO_ROOM : stops ? 0 : listSuccessors(to, room, 0);
    if (found == NO_ROOM) status = room == capacity ? Status.PieceTooSmall : Status.More;
    else if (!hasRoom(listed + max(found, 1))) status = Status.StoreFull;
    if (status != Status.Done) break;
    if (found == 0) {
      copyKey(to, currentState);
      store<f64>(to + keyBytes, 1);
      if (!stops) deadlocks++;
    }
    listed += max(found, 1);
    store<u32>(rowEnds + (pieceStates + states) * 4, listed);
    store<f64>(rates + (pieceStates + states) * 8, exitRate());
    states++;
  }
  const numbers = targets + pieceEdges * 4;
  for (let first: u32 = 0; first < listed; first += BATCH) {
    internBatch(successors + first * recordBytes, min(BATCH, listed - first), numbers + first * 4);
  }
  for (let first: u32 = 0; states > 0; states--) {
    const end = load<u32>(rowEnds + pieceStates * 4);
    addRow(numbers, first, end);
    first = end;
  }
  return status;
}

// Joins the successors that are the same state, and scales the weights to probabilities.
@inline
function addRow(numbers: usize, first: u32, end: u32): void {
  const rowStart = pieceEdges;
  let rowEnd = rowStart;
  let total: f64 = 0;
  for (let i = first; i < end; i++) {
    const target = load<u32>(numbers + i * 4);
    const weight = load<f64>(successors + i * recordBytes + keyBytes);
    const hint = recordAt(target) + keyBytes;
    const earlier = load<u32>(hint);
    total += weight;
    if (earlier - rowStart < rowEnd - rowStart && load<u32>(targets + earlier * 4) == target) {
      store<f64>(probabilities + earlier * 8, load<f64>(probabilities + earlier * 8) + weight);
    } else {
      store<u32>(hint, rowEnd);
      store<u32>(targets + rowEnd * 4, target);
      store<f64>(probabilities + rowEnd++ * 8, weight);
    }
  }
  for (let edge = rowStart; edge < rowEnd; edge++) {
    store<f64>(probabilities + edge * 8, load<f64>(probabilities + edge * 8) / total);
  }
  store<u32>(rowEnds + pieceStates++ * 4, (pieceEdges = rowEnd));
  expanded++;
}
