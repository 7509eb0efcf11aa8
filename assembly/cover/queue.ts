// The members that await expansion, least priority first and then oldest first. It is a skew heap (Sleator and Tarjan,
// 1986) linked through the members themselves, so it needs no memory of its own.
import { Member } from "./layout";

const root = memory.data(4, 4);

export function clearQueue(): void {
  store<usize>(root, 0);
}

/** The first member, or 0. */
@inline
export function front(): usize {
  return load<usize>(root);
}

export function enqueue(member: Member): void {
  member.left = 0;
  member.right = 0;
  meld(front(), changetype<usize>(member));
}

export function dequeue(): Member {
  const member = changetype<Member>(front());
  meld(member.left, member.right);
  return member;
}

function meld(one: usize, other: usize): void {
  let link = root;
  while (one != 0 && other != 0) {
    const first = precedes(one, other) ? one : other;
    const member = changetype<Member>(first);
    other = one ^ other ^ first;
    one = member.right;
    member.right = member.left;
    store<usize>(link, first);
    link = first + offsetof<Member>("left");
  }
  store<usize>(link, one | other);
}


@inline
function precedes(one: usize, other: usize): bool {
  const difference = changetype<Member>(one).priority - changetype<Member>(other).priority;
  return difference < 0 || (difference == 0 && one < other);
}
