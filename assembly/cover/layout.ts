// The data that the parts of the kernel share. The classes are views of memory that the host has handed out.

/** Tokens on one place. A marking is a run of these, sorted by place, with no zeros. */
@unmanaged
export class Tokens {
  place: u32;
  count: u32;
}

export const TOKENS_BYTES: u32 = 8;

/** A marking that the search has kept. Its `size` Tokens follow it. */
@unmanaged
export class Member {
  priority: f64;
  /** Its children in the queue. */
  left: usize;
  right: usize;
  /** The member whose expansion by `rule` gave this one, or 0. */
  parent: usize;
  rule: u32;
  /** Where its path ends in the antichain. */
  leaf: usize;
  size: u32;
}

export const MEMBER_BYTES: u32 = 32;


@inline
export function tokensAt(marking: usize, index: u32): Tokens {
  return changetype<Tokens>(marking + index * TOKENS_BYTES);
}


@inline
export function markingOf(member: Member): usize {
  return changetype<usize>(member) + MEMBER_BYTES;
}

// Members and the antichain's nodes are cut from one arena, which the host enlarges in place.
let arenaTop: usize = 0;
let arenaEnd: usize = 0;

export function startArena(start: usize): void {
  arenaTop = start;
}

export function endArena(end: usize): void {
  arenaEnd = end;
}


@inline
export function hasRoom(bytes: u32): bool {
  return arenaEnd - arenaTop >= bytes;
}


@inline
export function take(bytes: u32): usize {
  arenaTop += bytes;
  return arenaTop - bytes;
}
