// Union, intersection and difference of two sets of one level.
import {
  EDGE_BYTES,
  edgeAt,
  edgesOf,
  EMPTY,
  intern,
  INTERRUPTED,
  popScratch,
  pushScratch,
  recall,
  remember,
  sizeOf,
  spend,
} from "./nodes";

export const UNION: u32 = 0;
export const INTERSECTION: u32 = 1;
export const DIFFERENCE: u32 = 2;

const NO_EDGE: u32 = 0xffffffff;

/** Stops only for lack of room, and then starts afresh, helped by the cache. */
@inline
export function combine(operation: u32, left: usize, right: usize): usize {
  if (left == right) return operation == DIFFERENCE ? EMPTY : left;
  if (left == EMPTY) return operation == UNION ? right : EMPTY;
  if (right == EMPTY) return operation == INTERSECTION ? EMPTY : left;
  return operation == DIFFERENCE || left < right ? merge(operation, left, right) : merge(operation, right, left);
}

function merge(operation: u32, left: usize, right: usize): usize {
  let result = recall(operation, left, right);
  if (result != INTERRUPTED) return result;
  const leftSize = sizeOf(left);
  const rightSize = sizeOf(right);
  const bytes = (leftSize + rightSize) * EDGE_BYTES;
  const edges = pushScratch(bytes);
  if (edges == INTERRUPTED) return edges;
  spend(8 + leftSize + rightSize);
  let size: u32 = 0;
  let child = EMPTY;
  for (let i: u32 = 0, j: u32 = 0; (i < leftSize || j < rightSize) && child != INTERRUPTED;) {
    const leftTokens = i < leftSize ? edgeAt(edgesOf(left), i).tokens : NO_EDGE;
    const rightTokens = j < rightSize ? edgeAt(edgesOf(right), j).tokens : NO_EDGE;
    const leftChild = leftTokens <= rightTokens ? edgeAt(edgesOf(left), i++).child : EMPTY;
    const rightChild = rightTokens <= leftTokens ? edgeAt(edgesOf(right), j++).child : EMPTY;
    child = combine(operation, leftChild, rightChild);
    if (child == EMPTY) continue;
    edgeAt(edges, size).tokens = min(leftTokens, rightTokens);
    edgeAt(edges, size++).child = child;
  }
  if (child != INTERRUPTED) result = intern(edges, size);
  popScratch(bytes);
  if (result != INTERRUPTED) remember(operation, left, right, result);
  return result;
}
