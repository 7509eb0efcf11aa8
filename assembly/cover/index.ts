// Coverability for nets with resets and transfers: a search that keeps only the minimal members it has seen, and ends
// when all are expanded, which Dickson's lemma guarantees. It goes backwards unless it is turned forwards.
import { clearAntichain, hasBelow, placeAntichain } from "./antichain";
import { expandBackwards } from "./backward";
import { exceedsBound } from "./bounds";
import { expandForwards, isForward } from "./forward";
import { markingOf, Member, startArena, TOKENS_BYTES } from "./layout";
import { usePlaces } from "./net";
import { EXHAUSTED, FULL, MORE, offer, PAUSED, placeCandidate, work } from "./offers";
import { clearQueue, dequeue, enqueue, front } from "./queue";

export { addBound, addTerm, placeBounds } from "./bounds";
export { turnForwards } from "./forward";
export { endArena } from "./layout";
export { coveredMember, work } from "./offers";

let expansions: u32 = 0;
/** The expanded members, linked through `left`. */
let expanded: usize = 0;
/** The member whose expansion was paused, or 0. */
let paused: usize = 0;

/** `scratch` is five zeroed words for each place, of which the first two are for `addStart`. */
export function placeNet(placeTable: usize, placeCount: u32, scratch: usize): void {
  usePlaces(placeTable);
  placeCandidate(scratch);
  placeAntichain(scratch + placeCount * TOKENS_BYTES, placeCount);
}

/** Forgets all members, but not the bounds. */
export function clear(arena: usize): void {
  startArena(arena);
  clearAntichain();
  clearQueue();
  expanded = 0;
  paused = 0;
}

/** Offers the marking that the host has written to the scratch region. */
export function addStart(size: u32): i32 {
  return offer(size, 0, 0);
}

/** Expands up to `most` members, and fewer if that takes more than `effort` steps. After FULL it can be resumed. */
export function search(most: u32, effort: u32): i32 {
  const start = work();
  for (let count: u32 = 0; count < most && work() - start < effort; count++) {
    if (paused == 0 && nextMember() == 0) return EXHAUSTED;
    if (paused == 0) expansions++;
    const member = paused != 0 ? changetype<Member>(paused) : dequeue();
    const status = isForward ? expandForwards(member) : expandBackwards(member, expansions, start + 2 * effort);
    paused = status == PAUSED ? changetype<usize>(member) : 0;
    if (status == PAUSED) break;
    if (status == FULL) enqueue(member);
    if (status != MORE) return status;
    member.left = expanded;
    expanded = changetype<usize>(member);
  }
  return MORE;
}

export function expansionCount(): u32 {
  return expansions;
}

/** The member that will be expanded next, or 0. */
export function nextMember(): usize {
  while (front() != 0 && !isNeeded(changetype<Member>(front()))) dequeue();
  return front();
}

/** After EXHAUSTED, gives each minimal member once, and then 0. */
export function takeMinimal(): usize {
  while (expanded != 0) {
    const member = changetype<Member>(expanded);
    expanded = member.left;
    if (isNeeded(member)) return changetype<usize>(member);
  }
  return 0;
}

// Smaller members and new bounds may have come since it was added.
function isNeeded(member: Member): bool {
  return !exceedsBound(markingOf(member), member.size) && !hasBelow(markingOf(member), member.size, member.leaf);
}
