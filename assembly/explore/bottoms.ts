// Finds the bottom components of the graph that has been explored, without its edges having been stored.
//
// A state is settled once it is known to lead to a bottom component already found, or out of the expanded part. From each
// unsettled state, last to first, a depth-first search runs until it meets a settled state or, by Tarjan's test, closes
// its first component, which is a new bottom one. Either way all that it visited is then settled, so each state is
// visited once. In a graph without cycles that takes one look-up a state.
//
// `marks` holds 32 bits for each expanded state: 0, SETTLED, or one more than the position of its Visit.
import { find, recordAt } from "../shared/store";
import { choicesOf, examine, fire, masks, maskWords, nextTransition, NO_TRANSITION, setWord, wordAt } from "./net";
import { expanded } from "./search";
import { noteLost } from "./sightings";
import { Status } from "./status";
import { nodes, stubbornSet } from "./stubborn";

const SETTLED: u32 = 0xffffffff;


@unmanaged
class Visit {
  state: u32;
  /** The position of the visit that led here. */
  parent: u32;
  /** The earliest position that it is known to lead back to. */
  low: u32;
  /** The edge that was followed last. */
  transition: u32;
  choice: u32;
}

let marks: usize = 0;
let scratch: usize = 0;
/** The states from here on are settled. */
let unsettled: u32 = 0;
let visits: usize = 0;
let visited: u32 = 0;
let current: u32 = 0;

/** `newMarks` is all zeros. `newScratch` has room for a state, and for the masks. */
export function startBottoms(newMarks: usize, newScratch: usize): void {
  marks = newMarks;
  scratch = newScratch;
  unsettled = expanded;
  visited = 0;
}

/** Follows up to `allowance` edges. `newVisits` has room for `capacity` visits, and holds those made so far. */
export function advanceBottoms(allowance: u32, newVisits: usize, capacity: u32): Status {
  visits = newVisits;
  let examined = SETTLED;
  let fired = masks;
  for (let step: u32 = 0; step < allowance; step++) {
    if (visited == capacity) return Status.Full;
    if (visited == 0) {
      while (unsettled > 0 && markOf(unsettled - 1) != 0) unsettled--;
      if (unsettled == 0) return Status.Done;
      enter(unsettled - 1);
    }
    const visit = visitAt(current);
    if (visit.state != examined) {
      examined = visit.state;
      examine(recordAt(examined));
      fired = nodes != 0 ? stubbornSet(recordAt(examined)) : masks;
    }
    if (takeNextEdge(visit, fired)) {
      follow(visit);
    } else if (visit.low < current) {
      current = visit.parent;
      visitAt(current).low = min(visitAt(current).low, visit.low);
    } else {
      closeComponent();
      examined = SETTLED;
    }
  }
  return Status.More;
}


@inline
function visitAt(position: u32): Visit {
  return changetype<Visit>(visits + position * offsetof<Visit>());
}

// A state that was not found, or not expanded, counts as settled.
@inline
function markOf(state: u32): u32 {
  return state < expanded ? load<u32>(marks + state * 4) : SETTLED;
}

function enter(state: u32): void {
  const visit = visitAt(visited);
  visit.state = state;
  visit.parent = current;
  visit.low = visited;
  visit.transition = NO_TRANSITION;
  current = visited++;
  store<u32>(marks + state * 4, visited);
}

function takeNextEdge(visit: Visit, fired: usize): bool {
  if (visit.transition != NO_TRANSITION && visit.choice++ < choicesOf(visit.transition)) return true;
  visit.transition = nextTransition(fired, visit.transition + 1);
  visit.choice = 1;
  return visit.transition != NO_TRANSITION;
}

function follow(visit: Visit): void {
  fire(visit.transition, visit.choice, recordAt(visit.state), scratch);
  const successor = find(scratch);
  const mark = markOf(successor);
  if (mark == SETTLED) settleVisited();
  else if (mark == 0) enter(successor);
  else visit.low = min(visit.low, mark - 1);
}

// The visits from the current one on are a bottom component.
function closeComponent(): void {
  let nearest = SETTLED;
  memory.fill(scratch, 0, maskWords * 8);
  for (let position = current; position < visited; position++) {
    const state = visitAt(position).state;
    nearest = min(nearest, state);
    examine(recordAt(state));
    for (let word: u32 = 0; word < maskWords; word++)
      setWord(scratch, word, wordAt(scratch, word) | wordAt(masks, word));
  }
  noteLost(nearest, scratch);
  settleVisited();
}

function settleVisited(): void {
  for (let position: u32 = 0; position < visited; position++) store<u32>(marks + visitAt(position).state * 4, SETTLED);
  visited = 0;
}
