// Backward coverability (Abdulla, Čerāns, Jonsson and Tsay, 1996) for nets with resets and transfers.
//
// The antichain holds markings from which a target can be covered. Expanding a member adds its minimal predecessors. The
// search ends when a member is at most the initial marking, or when all are expanded, which Dickson's lemma guarantees.
import { clearAntichain, hasBelow, insert, NODE_BYTES, placeAntichain, visits } from "./antichain";
import { additions, exceedsBound } from "./bounds";
import { hasRoom, markingOf, Member, MEMBER_BYTES, startArena, take, TOKENS_BYTES, tokensAt } from "./layout";
import { clearQueue, dequeue, enqueue, front } from "./queue";

export { addBound, addTerm, placeBounds } from "./bounds";
export { endArena } from "./layout";

const MORE = 0;
const EXHAUSTED = 1;
const COVERED = 2;
const FULL = 3;
/** A count passed 2^31 - 1, or one transfer has too many predecessors. */
const TOO_LARGE = 4;

const MOST_TOKENS: u32 = 0x7fffffff;
const MOST_PREDECESSORS: u32 = 1 << 21;


@unmanaged
class Place {
  /** 2^32 - 1 where any count is initial. */
  initial: u32;
  /** What a token here adds to a member's priority. At least 1, so that smaller members go first. */
  cost: u32;
  /** The addresses of the rules that can add tokens here. */
  producers: usize;
  producersEnd: usize;
}

/** Its Arcs follow it, sorted by place, up to `end`. */
@unmanaged
class Rule {
  number: u32;
  end: usize;
  /** The last expansion that tried it. */
  tried: u32;
}

/** What a rule does to one place. Afterwards the place holds `produce` and what consumption left on its sources. */
@unmanaged
class Arc {
  place: u32;
  consume: u32;
  /** What the rule needs here beyond `consume`. */
  read: u32;
  produce: u32;
  /** Addresses of the rule's Arcs. A place that is not reset is one of its own sources. */
  sources: usize;
  sourcesEnd: usize;
  /** Scratch: what the sources must supply, and what the predecessor has here beyond `consume`. */
  wanted: u32;
  left: u32;
}

const PLACE_BYTES: u32 = 16;
const RULE_BYTES: u32 = 12;
const ARC_BYTES: u32 = 32;

let places: usize = 0;
/** Where the marking to be offered is put together. */
let candidate: usize = 0;
let expansions: u32 = 0;
let predecessors: u32 = 0;
let copied: u32 = 0;
/** The member that the initial marking covers, once there is one. */
let covered: usize = 0;
/** The expanded members, linked through `left`. */
let expanded: usize = 0;

/** `scratch` is five zeroed words for each place, of which the first two are for `addTarget`. */
export function placeNet(placeTable: usize, placeCount: u32, scratch: usize): void {
  places = placeTable;
  candidate = scratch;
  placeAntichain(scratch + placeCount * TOKENS_BYTES, placeCount);
}

/** Forgets all members, but not the bounds. */
export function clear(arena: usize): void {
  startArena(arena);
  clearAntichain();
  clearQueue();
  covered = 0;
  expanded = 0;
}

/** Offers the marking that the host has written to the scratch region. */
export function addTarget(size: u32): i32 {
  return offer(size, 0, 0);
}

/** Expands up to `most` members, and fewer if that takes more than `effort` steps. After FULL it can be resumed. */
export function search(most: u32, effort: u32): i32 {
  const start = work();
  for (let count: u32 = 0; count < most && work() - start < effort; count++) {
    if (nextMember() == 0) return EXHAUSTED;
    const member = dequeue();
    const status = expand(member);
    if (status == FULL) enqueue(member);
    if (status != MORE) return status;
    member.left = expanded;
    expanded = changetype<usize>(member);
  }
  return MORE;
}

/** The steps taken so far, modulo 2^32. */
export function work(): u32 {
  return visits + additions + copied;
}

export function expansionCount(): u32 {
  return expansions;
}

/** The member that will be expanded next, or 0. */
export function nextMember(): usize {
  while (front() != 0 && !isNeeded(changetype<Member>(front()))) dequeue();
  return front();
}

export function coveredMember(): usize {
  return covered;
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


@inline
function placeAt(place: u32): Place {
  return changetype<Place>(places + place * PLACE_BYTES);
}

function expand(member: Member): i32 {
  expansions++;
  for (let i: u32 = 0; i < member.size; i++) {
    const place = placeAt(tokensAt(markingOf(member), i).place);
    for (let producer = place.producers; producer < place.producersEnd; producer += 4) {
      const rule = load<Rule>(producer);
      if (rule.tried == expansions) continue;
      rule.tried = expansions;
      const status = fireBackwards(member, rule);
      if (status != MORE) return status;
    }
  }
  return MORE;
}

function fireBackwards(member: Member, rule: Rule): i32 {
  const marking = markingOf(member);
  const firstArc = changetype<usize>(rule) + RULE_BYTES;
  let i: u32 = 0;
  for (let at = firstArc; at < rule.end; at += ARC_BYTES) {
    const arc = changetype<Arc>(at);
    while (i < member.size && tokensAt(marking, i).place < arc.place) i++;
    const count = i < member.size && tokensAt(marking, i).place == arc.place ? tokensAt(marking, i).count : 0;
    arc.wanted = count > arc.produce ? count - arc.produce : 0;
    arc.left = arc.read;
  }
  predecessors = 0;
  return supplyFrom(firstArc, member, rule);
}

// Meets what the arcs from `first` on want, in every minimal way.
function supplyFrom(first: usize, member: Member, rule: Rule): i32 {
  for (let at = first; at < rule.end; at += ARC_BYTES) {
    const arc = changetype<Arc>(at);
    let missing = arc.wanted;
    for (let source = arc.sources; source < arc.sourcesEnd; source += 4)
      missing -= min(missing, load<Arc>(source).left);
    if (missing > 0) return distribute(missing, arc.sources, arc, member, rule);
  }
  return offerPredecessor(member, rule);
}

// Shares `missing` tokens among an arc's sources from `first` on. With no source, as after a reset, there is no way.
function distribute(missing: u32, first: usize, arc: Arc, member: Member, rule: Rule): i32 {
  let status = MORE;
  for (let source = first; source < arc.sourcesEnd; source += 4) {
    const supplier = load<Arc>(source);
    const least = source + 4 == arc.sourcesEnd ? missing : 1;
    for (let share = missing; share >= least && status == MORE; share--) {
      supplier.left += share;
      if (share == missing) status = supplyFrom(changetype<usize>(arc) + ARC_BYTES, member, rule);
      else status = distribute(missing - share, source + 4, arc, member, rule);
      supplier.left -= share;
    }
    if (status != MORE) break;
  }
  return ++predecessors > MOST_PREDECESSORS ? TOO_LARGE : status;
}

// The predecessor is the member, except on the rule's places.
function offerPredecessor(member: Member, rule: Rule): i32 {
  let from = markingOf(member);
  const end = from + member.size * TOKENS_BYTES;
  let size: u32 = 0;
  for (let at = changetype<usize>(rule) + RULE_BYTES; at < rule.end; at += ARC_BYTES) {
    const arc = changetype<Arc>(at);
    for (; from < end && tokensAt(from, 0).place <= arc.place; from += TOKENS_BYTES) {
      if (tokensAt(from, 0).place < arc.place) store<u64>(candidate + size++ * TOKENS_BYTES, load<u64>(from));
    }
    const count = arc.left + arc.consume;
    if (count > MOST_TOKENS) return TOO_LARGE;
    if (count == 0) continue;
    const tokens = tokensAt(candidate, size++);
    tokens.place = arc.place;
    tokens.count = count;
  }
  for (; from < end; from += TOKENS_BYTES) store<u64>(candidate + size++ * TOKENS_BYTES, load<u64>(from));
  return offer(size, changetype<usize>(member), rule.number);
}

function offer(size: u32, successor: usize, rule: u32): i32 {
  copied += 8 + 4 * size;
  if (exceedsBound(candidate, size) || hasBelow(candidate, size, 0)) return MORE;
  if (!hasRoom(MEMBER_BYTES + size * (TOKENS_BYTES + NODE_BYTES))) return FULL;
  const member = changetype<Member>(take(MEMBER_BYTES + size * TOKENS_BYTES));
  memory.copy(markingOf(member), candidate, size * TOKENS_BYTES);
  member.size = size;
  member.successor = successor;
  member.rule = rule;
  member.priority = 0;
  let isInitial = true;
  for (let i: u32 = 0; i < size; i++) {
    const tokens = tokensAt(candidate, i);
    member.priority += f64(tokens.count) * f64(placeAt(tokens.place).cost);
    if (tokens.count > placeAt(tokens.place).initial) isInitial = false;
  }
  if (isInitial) {
    covered = changetype<usize>(member);
    return COVERED;
  }
  member.leaf = insert(candidate, size);
  enqueue(member);
  return MORE;
}
