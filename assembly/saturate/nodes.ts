// Sets of markings as quasi-reduced decision diagrams: one level for each place, no level skipped, no node stored twice.
//
// A set is the address of its node. A node's edges follow it, sorted by token count, and none leads to EMPTY. Nodes are
// cut from the bottom of an arena and never freed; its top serves as a stack of scratch space. The unique table and the
// cache of results lie beyond the arena, which spreads over them when the host hands out larger ones.

export const EMPTY: usize = 0;
/** The set below the last level. */
export const TERMINAL: usize = 1;
/** In place of a set: the operation stopped for the reason in `interruption`, and can be called again. */
export const INTERRUPTED: usize = 2;

export const OUT_OF_EFFORT = 0;
export const OUT_OF_ROOM = 1;
export const TOO_MANY_COUNTS = 2;


@unmanaged
export class Node {
  /** The next node in its bucket of the unique table. */
  next: usize;
  size: u32;
}


@unmanaged
export class Edge {
  tokens: u32;
  child: usize;
}

/** A result that the cache holds until another takes its slot. */
@unmanaged
class Entry {
  operation: u32;
  left: usize;
  right: usize;
  result: usize;
}

const NODE_BYTES: u32 = 8;
export const EDGE_BYTES: u32 = 8;
const ENTRY_BYTES: u32 = 16;
const MULTIPLIER: u64 = 0x9e3779b97f4a7c15;

let arenaTop: usize = 0;
let scratchTop: usize = 0;
let buckets: usize = 0;
let cache: usize = 0;
/** Both tables have this many slots, a power of two. */
let slots: u32 = 0;
let nodes: u32 = 0;
let evictions: u32 = 0;
let interruption = OUT_OF_EFFORT;
/** The steps left in this slice. */
export let effort: i32 = 0;

export function startArena(start: usize): void {
  arenaTop = start;
}

/** Moves to new, zeroed tables of 20 bytes a slot, at which the arena now ends. */
export function placeTables(tables: usize, slotCount: u32): void {
  const oldBuckets = buckets;
  const oldCache = cache;
  const oldSlots = slots;
  scratchTop = tables;
  cache = tables;
  buckets = tables + slotCount * ENTRY_BYTES;
  slots = slotCount;
  for (let slot: u32 = 0; slot < oldSlots; slot++) {
    for (let address = load<usize>(oldBuckets + slot * 4); address != 0;) {
      const next = changetype<Node>(address).next;
      link(address, bucketFor(edgesOf(address), sizeOf(address)));
      address = next;
    }
    const entry = changetype<Entry>(oldCache + slot * ENTRY_BYTES);
    if (entry.left != EMPTY) remember(entry.operation, entry.left, entry.right, entry.result);
  }
  evictions = 0;
}

export function nodeCount(): u32 {
  return nodes;
}

export function evictionCount(): u32 {
  return evictions;
}

export function lastInterruption(): i32 {
  return interruption;
}

export function grantEffort(steps: i32): void {
  effort = steps;
}

export function effortLeft(): i32 {
  return effort;
}


@inline
export function spend(steps: u32): void {
  effort -= steps;
}

export function interrupt(reason: i32): usize {
  interruption = reason;
  return INTERRUPTED;
}

/** Memory that stays, not zeroed. `bytes` is a multiple of 8. */
export function reserve(bytes: u32): usize {
  if (scratchTop - arenaTop < bytes) return interrupt(OUT_OF_ROOM);
  arenaTop += bytes;
  return arenaTop - bytes;
}


@inline
export function pushScratch(bytes: u32): usize {
  return scratchTop - arenaTop < bytes ? interrupt(OUT_OF_ROOM) : (scratchTop -= bytes);
}


@inline
export function popScratch(bytes: u32): void {
  scratchTop += bytes;
}


@inline
export function sizeOf(node: usize): u32 {
  return changetype<Node>(node).size;
}


@inline
export function edgesOf(node: usize): usize {
  return node + NODE_BYTES;
}


@inline
export function edgeAt(edges: usize, index: u32): Edge {
  return changetype<Edge>(edges + index * EDGE_BYTES);
}

/** The index of the first edge with at least these tokens, or `size`. */
@inline
export function firstFrom(edges: usize, size: u32, tokens: u32): u32 {
  let low: u32 = 0;
  for (let high = size; low < high;) {
    const middle = (low + high) >> 1;
    if (edgeAt(edges, middle).tokens < tokens) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The node with these edges. */
export function intern(edges: usize, size: u32): usize {
  if (size == 0) return EMPTY;
  const bucket = bucketFor(edges, size);
  for (let known = load<usize>(bucket); known != 0; known = changetype<Node>(known).next) {
    if (sizeOf(known) == size && sameEdges(edgesOf(known), edges, size)) return known;
  }
  const node = reserve(NODE_BYTES + size * EDGE_BYTES);
  if (node == INTERRUPTED) return node;
  changetype<Node>(node).size = size;
  for (let at: u32 = 0; at < size * EDGE_BYTES; at += EDGE_BYTES) store<u64>(edgesOf(node) + at, load<u64>(edges + at));
  link(node, bucket);
  nodes++;
  return node;
}

/** The cached result, or INTERRUPTED. `left` is never EMPTY. */
@inline
export function recall(operation: u32, left: usize, right: usize): usize {
  const entry = entryFor(operation, left, right);
  return entry.operation == operation && entry.left == left && entry.right == right ? entry.result : INTERRUPTED;
}


@inline
export function remember(operation: u32, left: usize, right: usize, result: usize): void {
  const entry = entryFor(operation, left, right);
  evictions += u32(entry.left != EMPTY);
  entry.operation = operation;
  entry.left = left;
  entry.right = right;
  entry.result = result;
}


@inline
function entryFor(operation: u32, left: usize, right: usize): Entry {
  const hash = mix(mix(u64(left) | (u64(right) << 32)) + operation);
  return changetype<Entry>(cache + (u32(hash) & (slots - 1)) * ENTRY_BYTES);
}


@inline
function bucketFor(edges: usize, size: u32): usize {
  let hash: u64 = 0;
  for (let at: u32 = 0; at < size * EDGE_BYTES; at += EDGE_BYTES) hash = mix(hash ^ load<u64>(edges + at));
  return buckets + (u32(mix(hash)) & (slots - 1)) * 4;
}


@inline
function mix(value: u64): u64 {
  return rotl(value * MULTIPLIER, 29);
}


@inline
function sameEdges(left: usize, right: usize, size: u32): bool {
  let at: u32 = 0;
  while (at < size * EDGE_BYTES && load<u64>(left + at) == load<u64>(right + at)) at += EDGE_BYTES;
  return at == size * EDGE_BYTES;
}


@inline
function link(node: usize, bucket: usize): void {
  changetype<Node>(node).next = load<usize>(bucket);
  store<usize>(bucket, node);
}
