// The node that is being built on each level. A level builds one at a time, so its frame can hold all that the recursion
// knows: an interrupted operation goes on where it stopped when it is called again.
import { EDGE_BYTES, edgeAt, EMPTY, firstFrom, interrupt, INTERRUPTED, reserve, spend, TOO_MANY_COUNTS } from "./nodes";
import { combine, UNION } from "./sets";

/** How many different counts a place may have below one node. An unbounded net ends here. */
const MOST_COUNTS: u32 = 1 << 16;


@unmanaged
export class Frame {
  /** The relation that holds the cases of all transitions whose highest place is this level's. The host sets it. */
  transitions: usize;
  /** The call that is under way. `set` is EMPTY if there is none. */
  operation: u32;
  set: usize;
  within: usize;
  /** How far it has come: the edges of `set` taken, and the edge in hand with its next case and next edge of `within`. */
  taken: u32;
  tokens: u32;
  child: usize;
  nextCase: u32;
  nextWithin: u32;
  /** The edges so far, sorted. After `capacity` edges comes a stack of the counts whose child has changed. */
  edges: usize;
  size: u32;
  capacity: u32;
  changed: u32;
}

const FRAME_BYTES: u32 = 64;
/** Set in an edge's child, whose address is even, while its count is on the stack. TERMINAL is odd, hence the second bit. */
const CHANGED: usize = 2;

let frames: usize = 0;

/** Takes a zeroed frame for each level, from 0 up. */
export function placeFrames(region: usize): void {
  frames = region;
}


@inline
export function frameAt(level: u32): Frame {
  return changetype<Frame>(frames + level * FRAME_BYTES);
}

/** Adds to the set below one count. Returns false if interrupted, and then nothing has changed. */
export function addTo(frame: Frame, tokens: u32, set: usize): bool {
  const isLast = frame.size == 0 || edgeAt(frame.edges, frame.size - 1).tokens < tokens;
  const index = isLast ? frame.size : firstFrom(frame.edges, frame.size, tokens);
  if (isLast || edgeAt(frame.edges, index).tokens != tokens) {
    if (frame.size == frame.capacity && enlarge(frame) == INTERRUPTED) return false;
    const at = frame.edges + index * EDGE_BYTES;
    for (let to = frame.edges + frame.size * EDGE_BYTES; to > at; to -= EDGE_BYTES)
      store<u64>(to, load<u64>(to - EDGE_BYTES));
    spend((frame.size++ - index) >> 3);
    edgeAt(at, 0).tokens = tokens;
    edgeAt(at, 0).child = EMPTY;
  }
  const edge = edgeAt(frame.edges, index);
  const known = edge.child & ~CHANGED;
  const united = combine(UNION, known, set);
  if (united == INTERRUPTED) return false;
  if (united == known) return true;
  if (edge.child == known) store<u32>(stackOf(frame) + frame.changed++ * 4, tokens);
  edge.child = united | CHANGED;
  return true;
}

/** Takes in hand an edge that has changed since it was last taken. */
@inline
export function takeChanged(frame: Frame): void {
  frame.tokens = load<u32>(stackOf(frame) + --frame.changed * 4);
  const edge = edgeAt(frame.edges, firstFrom(frame.edges, frame.size, frame.tokens));
  frame.child = edge.child &= ~CHANGED;
}


@inline
export function forgetChanges(frame: Frame): void {
  for (let i: u32 = 0; i < frame.size; i++) edgeAt(frame.edges, i).child &= ~CHANGED;
  frame.changed = 0;
}


@inline
function stackOf(frame: Frame): usize {
  return frame.edges + frame.capacity * EDGE_BYTES;
}

function enlarge(frame: Frame): usize {
  if (frame.capacity == MOST_COUNTS) return interrupt(TOO_MANY_COUNTS);
  const capacity = max<u32>(4, 2 * frame.capacity);
  const edges = reserve(capacity * (EDGE_BYTES + 4));
  if (edges == INTERRUPTED) return edges;
  memory.copy(edges, frame.edges, frame.size * EDGE_BYTES);
  memory.copy(edges + capacity * EDGE_BYTES, stackOf(frame), frame.changed * 4);
  frame.edges = edges;
  frame.capacity = capacity;
  return edges;
}
