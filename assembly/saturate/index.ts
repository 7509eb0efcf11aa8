// Saturation (Ciardo, Lüttgen and Siminiceanu, 2001), forwards and, within a given set, backwards (Zhao and Ciardo, 2009).
//
// A node is saturated when it is closed under the transitions that touch no level above it. Each node is saturated as
// soon as it is built, from the bottom up, so that few nodes arise that the final set does not need.
import { addTo, forgetChanges, Frame, frameAt, takeChanged } from "./frames";
import {
  edgeAt,
  edgesOf,
  effort,
  EMPTY,
  firstFrom,
  intern,
  interrupt,
  INTERRUPTED,
  OUT_OF_EFFORT,
  recall,
  remember,
  sizeOf,
  spend,
  TOO_MANY_COUNTS,
} from "./nodes";
import { combine, INTERSECTION } from "./sets";

export { placeFrames } from "./frames";
export {
  effortLeft,
  evictionCount,
  grantEffort,
  intern,
  lastInterruption,
  nodeCount,
  placeTables,
  reserve,
  startArena,
} from "./nodes";

/**
 * A relation between markings, as a decision diagram that skips the levels that it neither reads nor changes. Its Cases
 * follow it, and may overlap. Its address is a multiple of 8.
 */
@unmanaged
class Relation {
  level: u32;
  size: u32;
}

/** A count from `least` to `most` becomes (count & keep) + add, and `next` relates the levels below. */
@unmanaged
class Case {
  least: u32;
  most: u32;
  keep: u32;
  add: u32;
  next: usize;
}

const RELATION_BYTES: u32 = 8;
const CASE_BYTES: u32 = 20;
const MOST_TOKENS: u32 = 0x7fffffff;

/** The relation that changes nothing. */
const IDENTITY: usize = 0;
/** The same, for a set whose nodes have yet to be saturated. */
const UNSATURATED: usize = 8;

// A relation's address plus one of these names an operation in the cache, apart from those on sets.
const IMAGE: u32 = 4;
const FORWARDS: u32 = 5;
const BACKWARDS: u32 = 6;

let mode = IMAGE;

export function combineSets(operation: u32, left: usize, right: usize): usize {
  return combine(operation, left, right);
}

/** The markings that the relation leads to from the set. */
export function image(level: u32, relation: usize, set: usize): usize {
  mode = IMAGE;
  return set == EMPTY ? EMPTY : apply(level, relation, set, EMPTY);
}

/** The markings that can be reached from the set, by the transitions up to its level. */
export function saturate(level: u32, set: usize): usize {
  mode = FORWARDS;
  return set == EMPTY ? EMPTY : apply(level, UNSATURATED, set, EMPTY);
}

/** The markings of `within` from which the set can be reached. `within` holds the set, and no transition leaves it. */
export function saturateBackwards(level: u32, set: usize, within: usize): usize {
  mode = BACKWARDS;
  return set == EMPTY ? EMPTY : apply(level, UNSATURATED, set, within);
}

// Applies a relation to a set that is not empty and, unless the mode is IMAGE, saturates the result.
function apply(level: u32, relation: usize, set: usize, within: usize): usize {
  // What is saturated in one part of a closed set is so in any part that leads to it.
  if (relation == IDENTITY) return mode == BACKWARDS ? combine(INTERSECTION, set, within) : set;
  if (level == 0) return set;
  const operation = u32(relation) + mode;
  let result = recall(operation, set, within);
  if (result != INTERRUPTED) return result;

  const frame = frameAt(level);
  if (frame.set != set || frame.operation != operation || frame.within != within) {
    if (effort < 0) return interrupt(OUT_OF_EFFORT);
    begin(frame, operation, set, within);
  }
  const actsHere = relation != UNSATURATED && changetype<Relation>(relation).level == level;
  for (; frame.taken < sizeOf(set); frame.taken++) {
    frame.tokens = edgeAt(edgesOf(set), frame.taken).tokens;
    frame.child = edgeAt(edgesOf(set), frame.taken).child;
    if (!(actsHere ? applyCases(level, frame, relation) : applyCase(level, frame, 0, MOST_TOKENS, ~0, 0, relation))) {
      return INTERRUPTED;
    }
    frame.child = EMPTY;
  }
  while (mode != IMAGE && frame.transitions != 0 && (frame.child != EMPTY || frame.changed > 0)) {
    if (frame.child == EMPTY) takeChanged(frame);
    if (!applyCases(level, frame, frame.transitions)) return INTERRUPTED;
    frame.child = EMPTY;
    if (effort < 0) return interrupt(OUT_OF_EFFORT);
  }
  forgetChanges(frame);
  result = intern(frame.edges, frame.size);
  if (result == INTERRUPTED) return result;
  frame.set = EMPTY;
  remember(operation, set, within, result);
  return result;
}


@inline
function begin(frame: Frame, operation: u32, set: usize, within: usize): void {
  spend(12);
  frame.operation = operation;
  frame.set = set;
  frame.within = within;
  frame.taken = frame.nextCase = frame.nextWithin = frame.size = frame.changed = 0;
}

// Applies each case of a relation of this level to the edge in hand. Returns false if interrupted.
@inline
function applyCases(level: u32, frame: Frame, relation: usize): bool {
  for (; frame.nextCase < changetype<Relation>(relation).size; frame.nextCase++) {
    const each = changetype<Case>(relation + RELATION_BYTES + frame.nextCase * CASE_BYTES);
    if (!applyCase(level, frame, each.least, each.most, each.keep, each.add, each.next)) return false;
  }
  frame.nextCase = 0;
  return true;
}


@inline
function applyCase(level: u32, frame: Frame, least: u32, most: u32, keep: u32, add: u32, next: usize): bool {
  const tokens = frame.tokens;
  spend(1);
  if (mode != BACKWARDS) {
    return tokens < least || tokens > most || descend(level, frame, (tokens & keep) + add, next, EMPTY);
  }
  // The counts that become these tokens: one, or all of the case if it resets them.
  if (keep != 0) {
    least = max(least, tokens - add);
    most = min(most, tokens - add);
  } else if (tokens != add) {
    return true;
  }
  const edges = edgesOf(frame.within);
  const size = sizeOf(frame.within);
  let index = max(frame.nextWithin, firstFrom(edges, size, least));
  for (; index < size && edgeAt(edges, index).tokens <= most; index++) {
    frame.nextWithin = index;
    if (!descend(level, frame, edgeAt(edges, index).tokens, next, edgeAt(edges, index).child)) return false;
  }
  frame.nextWithin = 0;
  return true;
}

// Applies a relation below the edge in hand, and adds the result below `tokens`.
@inline
function descend(level: u32, frame: Frame, tokens: u32, relation: usize, within: usize): bool {
  const below = apply(level - 1, relation, frame.child, within);
  if (below == EMPTY) return true;
  if (below == INTERRUPTED) return false;
  if (tokens <= MOST_TOKENS) return addTo(frame, tokens, below);
  interrupt(TOO_MANY_COUNTS);
  return false;
}
