// Admits new members to the antichain and the queue.
import { hasBelow, insert, NODE_BYTES, visits } from "./antichain";
import { additions, exceedsBound } from "./bounds";
import { hasRoom, markingOf, Member, MEMBER_BYTES, take, TOKENS_BYTES, tokensAt } from "./layout";
import { Arc, ARC_BYTES, firstArcOf, placeAt, Rule } from "./net";
import { enqueue } from "./queue";

export const MORE = 0;
export const EXHAUSTED = 1;
export const COVERED = 2;
export const FULL = 3;
/** A count passed 2^31 - 1, or one transfer has too many predecessors. */
export const TOO_LARGE = 4;
/** An expansion has used up its slice. The host never sees this. */
export const PAUSED = 5;

const MOST_TOKENS: u32 = 0x7fffffff;

/** Where the marking to be offered is put together. */
let candidate: usize = 0;
/** The member that ended the search as COVERED. */
let covered: usize = 0;
/** Counts what is done outside the antichain and the bounds, as a measure of work. */
let steps: u32 = 0;

/** The steps taken so far, modulo 2^32. */
export function work(): u32 {
  return visits + additions + steps;
}

export function placeCandidate(region: usize): void {
  candidate = region;
}

export function coveredMember(): usize {
  return covered;
}

export function endWith(member: Member): i32 {
  covered = changetype<usize>(member);
  return COVERED;
}


@inline
export function countSteps(count: u32): void {
  steps += count;
}

/** Offers the member with the `count` of each of the rule's arcs in place of its own. */
export function offerChanged(member: Member, rule: Rule): i32 {
  let from = markingOf(member);
  const end = from + member.size * TOKENS_BYTES;
  let size: u32 = 0;
  for (let at = firstArcOf(rule); at < rule.end; at += ARC_BYTES) {
    const arc = changetype<Arc>(at);
    for (; from < end && tokensAt(from, 0).place <= arc.place; from += TOKENS_BYTES) {
      if (tokensAt(from, 0).place < arc.place) store<u64>(candidate + size++ * TOKENS_BYTES, load<u64>(from));
    }
    const count = arc.count;
    if (count > MOST_TOKENS) return TOO_LARGE;
    if (count == 0) continue;
    const tokens = tokensAt(candidate, size++);
    tokens.place = arc.place;
    tokens.count = count;
  }
  for (; from < end; from += TOKENS_BYTES) store<u64>(candidate + size++ * TOKENS_BYTES, load<u64>(from));
  return offer(size, changetype<usize>(member), rule.number);
}

/** Offers the first `size` Tokens of the candidate. */
export function offer(size: u32, parent: usize, rule: u32): i32 {
  steps += 8 + 4 * size;
  if (exceedsBound(candidate, size) || hasBelow(candidate, size, 0)) return MORE;
  if (!hasRoom(MEMBER_BYTES + size * (TOKENS_BYTES + NODE_BYTES))) return FULL;
  const member = changetype<Member>(take(MEMBER_BYTES + size * TOKENS_BYTES));
  memory.copy(markingOf(member), candidate, size * TOKENS_BYTES);
  member.size = size;
  member.parent = parent;
  member.rule = rule;
  member.priority = 0;
  let isInitial = true;
  for (let i: u32 = 0; i < size; i++) {
    const tokens = tokensAt(candidate, i);
    member.priority += f64(tokens.count) * f64(placeAt(tokens.place).cost);
    if (tokens.count > placeAt(tokens.place).initial) isInitial = false;
  }
  if (isInitial) return endWith(member);
  member.leaf = insert(candidate, size);
  enqueue(member);
  return MORE;
}
