// The symbolic states found so far, and those of them that wait to be expanded.
//
// A record of the state store is the key of a discrete state, then the address of the first of its nodes. Waiting nodes
// form a queue. A node that covers an expanded one goes to the front, so that it overtakes that one's descendants
// before they breed (after Herbreteau and Tran, 2015).
import { hasRoom, intern, keyWords, recordAt, recordBytes } from "../shared/store";
import { Arena } from "./arena";
import { allocate, growStore } from "./host";
import { zoneBytes } from "./lanes";
import { prepareSharedZones, share } from "./shared-zones";
import { limits, pack } from "./state";
import { holds, tables } from "./tables";
import { includes, prepareSimulation } from "./zone";

enum Status {
  Waiting,
  Expanded,
  Covered,
}

/** The host reads the first five fields. */
@unmanaged
export class Node {
  number: u32;
  parent: Node | null;
  /** Which of the parent's successors it is. */
  ordinal: u32;
  record: u32;
  zone: usize;
  /** The next node with the same discrete state. */
  sibling: Node | null;
  nextWaiting: Node | null;
  status: Status;
}

let arena = changetype<Arena>(0);
let key: usize = 0;
let least: usize = 0;
let firstWaiting: Node | null = null;
let lastWaiting: Node | null = null;
let created: u32 = 0;
let covered: u32 = 0;

export function prepareNodes(): void {
  arena = Arena.create();
  least = allocate(zoneBytes);
  prepareSharedZones();
}

/** Call once the store is placed. */
export function prepareKey(): void {
  key = allocate(recordBytes + 8);
}

export function createdCount(): u32 {
  return created;
}

export function keptCount(): u32 {
  return created - covered;
}

/** The node that stands for this zone in the discrete state in hand: one that subsumes it, or else a new one. */
export function insert(zone: usize, parent: Node | null, ordinal: u32): Node {
  if (!hasRoom(1)) growStore();
  pack(key);
  const record = intern(key);
  const list = recordAt(record) + 8 * keyWords;
  const exact = holds(tables.exact);
  const known = exact ? findEqual(list, share(zone)) : findSubsuming(list, zone);
  if (known) return known;
  const overtakes = !exact && evictSubsumed(list, zone);
  const node = changetype<Node>(arena.take(offsetof<Node>()));
  node.number = created++;
  node.parent = parent;
  node.ordinal = ordinal;
  node.record = record;
  node.zone = share(zone);
  node.sibling = load<Node | null>(list);
  store<Node>(list, node);
  enqueue(node, overtakes);
  return node;
}

export function takeWaiting(): Node | null {
  let node = firstWaiting;
  while (node && node.status == Status.Covered) node = node.nextWaiting;
  firstWaiting = node ? node.nextWaiting : null;
  if (node) node.status = Status.Expanded;
  return node;
}

function findEqual(list: usize, shared: usize): Node | null {
  let node = load<Node | null>(list);
  while (node && node.zone != shared) node = node.sibling;
  return node;
}


@inline
function findSubsuming(list: usize, zone: usize): Node | null {
  let node = load<Node | null>(list);
  if (!node || includes(node.zone, zone)) return node;
  if (tables.simulates) prepareSimulation(least, zone, limits);
  const needed = tables.simulates ? least : zone;
  while (node && !includes(node.zone, needed)) node = node.sibling;
  return node;
}

// Returns whether a node was evicted that had been expanded.
function evictSubsumed(list: usize, zone: usize): bool {
  let overtakes = false;
  let link = list;
  while (load<usize>(link) != 0) {
    const node = load<Node>(link);
    if (!includes(zone, node.zone)) {
      link = changetype<usize>(node) + offsetof<Node>("sibling");
      continue;
    }
    store<Node | null>(link, node.sibling);
    covered++;
    // A shortest run may lead through a waiting node that a deeper one covers.
    if (tables.breadthFirst) continue;
    if (node.status == Status.Expanded) overtakes = true;
    node.status = Status.Covered;
  }
  return overtakes;
}

function enqueue(node: Node, atFront: bool): void {
  if (!firstWaiting) {
    firstWaiting = lastWaiting = node;
  } else if (atFront) {
    node.nextWaiting = firstWaiting;
    firstWaiting = node;
  } else {
    changetype<Node>(lastWaiting).nextWaiting = node;
    lastWaiting = node;
  }
}
