// An upward-closed set of markings, held as a trie over the Tokens of its minimal members.
//
// A path from a root to a leaf spells one member. Each node also holds a 128-bit signature of the places that all members
// below it mark, so one SIMD test rules out a whole subtree. A member that a later one undercuts stays in the trie: it
// does no harm there, and `hasBelow` tells it from a minimal one.
import { take, Tokens, tokensAt } from "./layout";


@unmanaged
class Node {
  signature: v128;
  place: u32;
  count: u32;
  /** 0 in a leaf. */
  child: usize;
  sibling: usize;
}

export const NODE_BYTES: u32 = 32;

const signatureBits = memory.data(16, 16);

/** By place, the first of the nodes that begin with it. */
let roots: usize = 0;
/** By place, the tokens of the marking being looked up. All zeros between calls. */
let spread: usize = 0;
/** The siblings that a lookup has yet to visit, one for each depth. */
let pending: usize = 0;
let places: u32 = 0;
/** Counts the nodes looked at, as a measure of work. */
export let visits: u32 = 0;

/** Needs three zeroed words for each place. */
export function placeAntichain(region: usize, placeCount: u32): void {
  places = placeCount;
  roots = region;
  spread = roots + places * 4;
  pending = spread + places * 4;
}

export function clearAntichain(): void {
  memory.fill(roots, 0, places * 4);
}

/** Whether some member is at most this marking, not counting the one that ends in the leaf `except`. */
export function hasBelow(marking: usize, size: u32, except: usize): bool {
  const signature = signatureOf(marking, size);
  for (let i: u32 = 0; i < size; i++) store<u32>(spread + tokensAt(marking, i).place * 4, tokensAt(marking, i).count);
  let found = false;
  for (let i: u32 = 0; i < size && !found; i++) {
    found = reachesLeaf(load<usize>(roots + tokensAt(marking, i).place * 4), signature, except);
  }
  for (let i: u32 = 0; i < size; i++) store<u32>(spread + tokensAt(marking, i).place * 4, 0);
  return found;
}

/** Adds a non-empty marking that has no member below it, and gives its leaf. Needs room for a node a place. */
export function insert(marking: usize, size: u32): usize {
  const signature = signatureOf(marking, size);
  let link = roots + tokensAt(marking, 0).place * 4;
  let leaf: usize = 0;
  for (let i: u32 = 0; i < size; i++) {
    const node = nodeFor(link, tokensAt(marking, i));
    node.signature = v128.and(node.signature, signature);
    leaf = changetype<usize>(node);
    link = leaf + offsetof<Node>("child");
  }
  // Whatever continues this path is no longer minimal.
  store<usize>(link, 0);
  return leaf;
}

function reachesLeaf(first: usize, signature: v128, except: usize): bool {
  let top = pending;
  let address = first;
  let visited: u32 = 0;
  while (true) {
    if (address == 0) {
      if (top == pending) break;
      top -= 4;
      address = load<usize>(top);
      continue;
    }
    visited++;
    const node = changetype<Node>(address);
    if (v128.any_true(v128.andnot(node.signature, signature)) || node.count > load<u32>(spread + node.place * 4)) {
      address = node.sibling;
    } else if (node.child != 0) {
      store<usize>(top, node.sibling);
      top += 4;
      address = node.child;
    } else if (address == except) {
      address = node.sibling;
    } else {
      break;
    }
  }
  visits += visited;
  return address != 0;
}

// The node for these tokens in the list that starts at `link`, made if there is none.
function nodeFor(link: usize, tokens: Tokens): Node {
  for (let address = load<usize>(link); address != 0; address = changetype<Node>(address).sibling) {
    const node = changetype<Node>(address);
    if (node.place == tokens.place && node.count == tokens.count) return node;
  }
  const node = changetype<Node>(take(NODE_BYTES));
  node.signature = i32x4.splat(-1);
  node.place = tokens.place;
  node.count = tokens.count;
  node.child = 0;
  node.sibling = load<usize>(link);
  store<usize>(link, changetype<usize>(node));
  return node;
}

function signatureOf(marking: usize, size: u32): v128 {
  v128.store(signatureBits, i32x4.splat(0));
  for (let i: u32 = 0; i < size; i++) {
    const place = tokensAt(marking, i).place;
    const word = signatureBits + ((place >> 5) & 3) * 4;
    store<u32>(word, load<u32>(word) | (1 << (place & 31)));
  }
  return v128.load(signatureBits);
}
