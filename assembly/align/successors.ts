// Markings are numbered once for the whole log, and the stubborn successors of each are kept for each next label.
//
// A marking's record in the store is its key and then the offset of its newest list. Lists lie end to end in one region,
// each a header followed by its edges, and those of one marking are chained. Offset 0 is no list.
import { copyRecord, intern, keyWords, recordAt } from "../shared/store";
import { end, fire, first, item, net, overflowed } from "./net";
import { closeForCompletion, closeForLabel, isEnabledMember } from "./stubborn";

/** Stands for the next label once the trace is used up. */
export const COMPLETION: i32 = -2;


@unmanaged
class Successors {
  older: u32;
  label: i32;
  edgeCount: i32;
  /** Set on the list for COMPLETION if the marking is complete. */
  isGoal: bool;
}


@unmanaged
export class Edge {
  transition: i32;
  label: i32;
  marking: u32;
}

const HEADER_BYTES: u32 = 16;
export const EDGE_BYTES: u32 = 12;

let lists: usize = 0;
let listBytes: u32 = 0;
let usedBytes: u32 = HEADER_BYTES;
/** Room for one record, and for what `fire` needs. */
let candidate: usize = 0;
let scratch: usize = 0;

export function placeSuccessors(newLists: usize, newListBytes: u32, newCandidate: usize, newScratch: usize): void {
  lists = newLists;
  listBytes = newListBytes;
  candidate = newCandidate;
  scratch = newScratch;
}

/** Whether lists with this many edges in all still fit. */
@inline
export function hasRoomForLists(edges: u32): bool {
  return listBytes - usedBytes >= edges * (HEADER_BYTES + EDGE_BYTES);
}


@inline
export function firstEdge(list: Successors): usize {
  return changetype<usize>(list) + HEADER_BYTES;
}


@inline
export function successorsOf(marking: u32, label: i32): Successors {
  const newest = recordAt(marking) + (keyWords << 3);
  let offset = load<u32>(newest);
  while (offset != 0 && changetype<Successors>(lists + offset).label != label) {
    offset = changetype<Successors>(lists + offset).older;
  }
  return offset != 0 ? changetype<Successors>(lists + offset) : addList(recordAt(marking), label, newest);
}

// Edges are in the order of the net's transitions. A list that overflowed a place is not kept.
function addList(marking: usize, label: i32, newest: usize): Successors {
  const list = changetype<Successors>(lists + usedBytes);
  list.older = load<u32>(newest);
  list.label = label;
  list.edgeCount = 0;
  list.isGoal = false;
  if (label != COMPLETION) closeForLabel(label, marking);
  else list.isGoal = !closeForCompletion(marking);
  for (let transition = 0, count = net.transitionCount; transition < count; transition++) {
    if (!isEnabledMember(transition)) continue;
    const choices = u32(end(net.orSplit, transition) - first(net.orSplit, transition)) >> 2;
    for (let subset: u32 = u32(choices > 0); subset < 1 << choices; subset++)
      addEdge(list, transition, subset, marking);
  }
  if (overflowed) return list;
  store<u32>(newest, usedBytes);
  usedBytes += HEADER_BYTES + list.edgeCount * EDGE_BYTES;
  return list;
}

function addEdge(list: Successors, transition: i32, subset: u32, marking: usize): void {
  copyRecord(candidate, marking);
  store<u32>(candidate + (keyWords << 3), 0);
  fire(transition, subset, candidate, scratch);
  const edge = changetype<Edge>(firstEdge(list) + list.edgeCount++ * EDGE_BYTES);
  edge.transition = transition;
  edge.label = item(net.labels, transition);
  edge.marking = intern(candidate);
}
