// The one search under every replayer: A* over the product of a trace and the net, in which a deviation costs 1.
// Without an estimate it is Dijkstra's algorithm. A node inherits its parent's bound, and gets its own estimate only
// when it is taken from the heap.
import { hasRoom, recordAt } from "../shared/store";
import { estimate, placeTrace } from "./equation";
import {
  clearFrontier,
  dequeue,
  enqueue,
  hasRoomForNodes,
  heapSize,
  leastBound,
  Node,
  nodeAt,
  nodeCount,
  nodeFor,
} from "./frontier";
import { clearOverflow, end, first, item, net, overflowed, SILENT } from "./net";
import { pivotCount } from "./simplex";
import { COMPLETION, Edge, EDGE_BYTES, firstEdge, hasRoomForLists, successorsOf } from "./successors";

// The kinds of move. A swap is a move of kind SWAPPED, which bears the cost, and later one of kind RESTORED.
const LOG: u32 = 0;
const MODEL: u32 = 1;
const MATCHED: u32 = 2;
const REPLACED: u32 = 3;
const SWAPPED: u32 = 4;
const RESTORED: u32 = 5;

// What `advance` returns.
const FOUND = 0;
const EXHAUSTED = 1;
const PAUSED = 2;
const BOUND_PASSED = 3;
const TOO_MANY_NODES = 4;
const OVERFLOW = 5;
const NEEDS_NODES = 6;
const NEEDS_LISTS = 7;
const NEEDS_MARKINGS = 8;

// The flags of `begin`.
const ESTIMATES: u32 = 1;
const IN_INTEGERS: u32 = 2;
const AS_TREE: u32 = 4;
const IN_INTEGERS_AT_GOAL: u32 = 8;

// A node's status. A deferred node has made its free moves, and waits in the heap to make those that cost.
const OPEN: u16 = 0;
const DEFERRED: u16 = 1;
const CLOSED: u16 = 2;

const MOST_COST: u32 = 0xfff0;
const MOST_DEPTH: u32 = 0xffff;
/** An estimate, and each of its pivots, takes about as long as expanding this many nodes. */
const LINEAR_WORK: u32 = 16;

let trace: usize = 0;
let traceLength: u32 = 0;
let flags: u32 = 0;
let goalStage: u32 = 0;
/** The most nodes, markings or edges that one expansion can add. */
let margin: u32 = 0;
let goal: u32 = 0;
/** No alignment costs less than this. */
export let level: u32 = 0;
/** The most events that an expanded node has used. */
export let furthest: u32 = 0;

export function setTrace(newTrace: usize, length: u32, counts: usize, newMargin: u32): void {
  trace = newTrace;
  traceLength = length;
  margin = newMargin;
  placeTrace(newTrace, length, counts);
}

/** Starts a search that ends once the events before `until` are used or, if that is past the trace, on completion. */
export function begin(marking: u32, position: u32, until: u32, newFlags: u32): void {
  flags = newFlags;
  goalStage = until << 1;
  level = 0;
  furthest = position;
  clearOverflow();
  clearFrontier();
  const root = nodeAt(nodeFor(marking, flags & AS_TREE ? 0 : position << 1));
  root.stage = position << 1;
  root.move = LOG;
  root.cost = root.bound = root.depth = 0;
  root.status = OPEN;
  enqueue(0, traceLength - position);
}

/** Searches on for about `work` expansions, while there are at most `mostNodes` and the least bound is `mostBound`. */
export function advance(work: i32, mostNodes: u32, mostBound: u32): i32 {
  for (; work > 0; work--) {
    if (heapSize == 0) return EXHAUSTED;
    level = leastBound();
    if (level > mostBound) return BOUND_PASSED;
    if (level >= MOST_COST) return OVERFLOW;
    if (nodeCount > mostNodes) return TOO_MANY_NODES;
    if (!hasRoomForNodes(2 * margin)) return NEEDS_NODES;
    if (!hasRoomForLists(margin)) return NEEDS_LISTS;
    if (!hasRoom(margin)) return NEEDS_MARKINGS;
    const index = dequeue();
    const node = nodeAt(index);
    if (node.status == CLOSED || node.bound != level) continue;
    if (node.status == OPEN && flags & ESTIMATES) {
      const pivotsBefore = pivotCount;
      const holds = confirmBound(index);
      work -= LINEAR_WORK * (1 + pivotCount - pivotsBefore);
      if (!holds) continue;
    }
    if (isGoal(node)) {
      goal = index;
      return FOUND;
    }
    expand(index);
    if (overflowed) return OVERFLOW;
  }
  return PAUSED;
}

export function goalCost(): u32 {
  return nodeAt(goal).cost;
}

/** Follows the way to the goal backwards into the heap's place, as pairs of a move and the marking after it. */
export function writePath(path: usize): u32 {
  let length: u32 = 0;
  for (let index = goal; index != 0; index = nodeAt(index).parent, length++) {
    store<u32>(path + (length << 3), nodeAt(index).move);
    store<u32>(path + (length << 3), nodeAt(index).marking, 4);
  }
  return length;
}

// Whether the node's own estimate leaves it first in line. Otherwise it is put back, or dropped if it is a dead end.
function confirmBound(index: u32): bool {
  const node = nodeAt(index);
  const used = i32(node.stage + 1) >> 1;
  const pending = node.stage & 1 ? used - 2 : -1;
  const expected = f64(node.bound - node.cost);
  const inIntegers = flags & (node.stage >= goalStage ? IN_INTEGERS | IN_INTEGERS_AT_GOAL : IN_INTEGERS);
  const toCome = estimate(recordAt(node.marking), used, pending, expected, inIntegers != 0);
  if (toCome <= expected) return true;
  if (toCome == Infinity) {
    node.status = CLOSED;
    return false;
  }
  node.bound = u16(min(toCome + node.cost, MOST_COST));
  enqueue(index, traceLength - (node.stage >> 1));
  return false;
}


@inline
function isGoal(node: Node): bool {
  return node.stage >= goalStage || (node.stage == traceLength << 1 && successorsOf(node.marking, COMPLETION).isGoal);
}


@inline
function expand(index: u32): void {
  const node = nodeAt(index);
  const stage = node.stage;
  const position = stage >> 1;
  // A deviation from a node that expects none can wait until the bound has risen, which it mostly never does.
  const makesFree = node.status != DEFERRED;
  const makesCostly = node.bound > node.cost;
  furthest = max(furthest, position);
  if (stage & 1) follow(index, item(trace, position - 1), stage + 1, RESTORED, makesFree, makesCostly);
  else if (position == traceLength) follow(index, COMPLETION, stage, MATCHED, makesFree, makesCostly);
  else {
    follow(index, item(trace, position), stage + 2, MATCHED, makesFree, makesCostly);
    if (makesCostly) deviate(index, position);
  }
  node.status = makesCostly ? CLOSED : DEFERRED;
  if (makesCostly) return;
  node.bound++;
  enqueue(index, traceLength - position);
}

function deviate(index: u32, position: u32): void {
  const node = nodeAt(index);
  const label = item(trace, position);
  // A log move could as well come before the model moves that precede it.
  if ((node.move & 7) != MODEL) relax(index, node.marking, node.stage + 2, LOG, 1);
  for (let at = first(net.replacements, label); at < end(net.replacements, label); at += 4) {
    follow(index, load<i32>(at), node.stage + 2, REPLACED, true, true);
  }
  for (let at = first(net.swaps, label); at < end(net.swaps, label) && position + 1 < traceLength; at += 4) {
    if (load<i32>(at) == item(trace, position + 1)) follow(index, load<i32>(at), node.stage + 3, SWAPPED, true, true);
  }
}

// Makes the moves that lead toward a transition with `label`, and those that fire one. The first edge is made last.
function follow(index: u32, label: i32, nextStage: u32, kind: u32, makesFree: bool, makesCostly: bool): void {
  const stage = nodeAt(index).stage;
  const list = successorsOf(nodeAt(index).marking, label);
  for (let count = list.edgeCount; count > 0; count--) {
    const edge = changetype<Edge>(firstEdge(list) + (count - 1) * EDGE_BYTES);
    const move = u32(edge.transition) << 3;
    if (edge.label == SILENT) {
      if (makesFree) relax(index, edge.marking, stage, move | MODEL, 0);
      continue;
    }
    if (makesCostly && !item(net.banned, edge.label)) relax(index, edge.marking, stage, move | MODEL, 1);
    if (makesFree && edge.label == label) {
      relax(index, edge.marking, nextStage, move | kind, u32(kind == REPLACED || kind == SWAPPED));
    }
  }
}

function relax(parentIndex: u32, marking: u32, stage: u32, move: u32, price: u32): void {
  const parent = nodeAt(parentIndex);
  const cost = parent.cost + price;
  const isSilent = price == 0 && stage == parent.stage;
  const known = nodeCount;
  const index = nodeFor(marking, flags & AS_TREE ? (isSilent ? parent.context : known) : stage);
  const node = nodeAt(index);
  if (index < known && node.cost <= cost) return;
  node.stage = stage;
  node.parent = parentIndex;
  node.move = move;
  node.cost = u16(cost);
  node.bound = u16(max(cost, parent.bound));
  node.depth = u16(min(u32(parent.depth) + 1, MOST_DEPTH));
  node.status = OPEN;
  enqueue(index, traceLength - (stage >> 1));
}
