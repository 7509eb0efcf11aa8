// The nodes of one search, the table that finds them, and the heap of those still open.
//
// A slot of the table counts only if it names a node of this search that names it back, so a new search need not clear
// it. A heap entry is one u64 that sorts as the nodes are to be taken: see `enqueue`.

@unmanaged
export class Node {
  marking: u32;
  /** With the marking, the node's key: its stage or, in a tree, the node that the last visible move made. */
  context: u32;
  /** Twice the number of events used, plus one in the middle of a swap. */
  stage: u32;
  parent: u32;
  /** The move from the parent: its transition times eight, plus its kind. */
  move: u32;
  slot: u32;
  cost: u16;
  /** A lower bound on the cost of any alignment through this node. */
  bound: u16;
  depth: u16;
  status: u16;
}

const NODE_BYTES = 32;
const NODE_BITS: u64 = 28;
const RANK_BITS: u64 = 20;
const NODE_MASK: u64 = (1 << NODE_BITS) - 1;
const MOST_RANK: u32 = (1 << u32(RANK_BITS)) - 1;
/** An event that is still to be used counts as this many moves made. */
const EVENT_WEIGHT: u32 = 32;

export let nodeCount: u32 = 0;
export let heapSize: u32 = 0;
let nodes: usize = 0;
let heap: usize = 0;
let table: usize = 0;
let capacity: u32 = 0;
let slotShift: u32 = 0;

/** There is room for 2^bits nodes and heap entries, and twice as many slots. The table must be all zeros. */
export function placeFrontier(newNodes: usize, newHeap: usize, newTable: usize, bits: u32): void {
  nodes = newNodes;
  heap = newHeap;
  table = newTable;
  capacity = 1 << bits;
  slotShift = 31 - bits;
  const count = nodeCount;
  for (nodeCount = 0; nodeCount < count;) nodeFor(nodeAt(nodeCount).marking, nodeAt(nodeCount).context);
}

export function clearFrontier(): void {
  nodeCount = 0;
  heapSize = 0;
}


@inline
export function hasRoomForNodes(count: u32): bool {
  return capacity - max(nodeCount, heapSize) >= count;
}


@inline
export function nodeAt(index: u32): Node {
  return changetype<Node>(nodes + index * NODE_BYTES);
}

/** The number of the node with this key. If there is none, it is added with only its key set. */
@inline
export function nodeFor(marking: u32, context: u32): u32 {
  let slot = ((marking * 0x9e3779b1 + context) * 0x85ebca6b) >> slotShift;
  let index = load<u32>(table + (slot << 2));
  while (index < nodeCount && nodeAt(index).slot == slot) {
    if (nodeAt(index).marking == marking && nodeAt(index).context == context) return index;
    slot = (slot + 1) & (2 * capacity - 1);
    index = load<u32>(table + (slot << 2));
  }
  store<u32>(table + (slot << 2), nodeCount);
  const node = nodeAt(nodeCount);
  node.marking = marking;
  node.context = context;
  node.slot = slot;
  return nodeCount++;
}

/**
 * The rule for ties: the least bound goes first, then the least rank, then the newest node. Rank favours nodes far into
 * the trace, so that a fitting trace runs straight through. It also grows with depth, so that an endless run of silent
 * moves cannot keep the others waiting for ever.
 */
@inline
export function enqueue(index: u32, eventsLeft: u32): void {
  const node = nodeAt(index);
  const rank = min(eventsLeft * EVENT_WEIGHT + node.depth, MOST_RANK);
  siftUp(heapSize++, (((u64(node.bound) << RANK_BITS) | rank) << NODE_BITS) | (NODE_MASK - index));
}


@inline
export function leastBound(): u32 {
  return u32(load<u64>(heap) >> (RANK_BITS + NODE_BITS));
}

/** Takes the first entry, and gives its node. The hole sinks to a leaf, where the last entry mostly belongs. */
export function dequeue(): u32 {
  const entry = load<u64>(heap);
  const size = --heapSize;
  let hole: u32 = 0;
  for (let child: u32 = 1; child < size; child = 2 * hole + 1) {
    child += u32(load<u64>(heap + (child << 3), 8) < load<u64>(heap + (child << 3)));
    if (child == size) break;
    store<u64>(heap + (hole << 3), load<u64>(heap + (child << 3)));
    hole = child;
  }
  siftUp(hole, load<u64>(heap + (size << 3)));
  return u32(NODE_MASK - (entry & NODE_MASK));
}


@inline
function siftUp(hole: u32, entry: u64): void {
  while (hole > 0) {
    const parent = (hole - 1) >> 1;
    const above = load<u64>(heap + (parent << 3));
    if (above <= entry) break;
    store<u64>(heap + (hole << 3), above);
    hole = parent;
  }
  store<u64>(heap + (hole << 3), entry);
}
