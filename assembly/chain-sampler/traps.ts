// Proves, by a small search from the current state of a compiled chain, that a path can no longer reach its goal.
import { currentState, keyBytes, listSuccessors, NO_ROOM, visit } from "../shared/chain";
import { count, hasRoom, intern, placeStore, recordAt } from "../shared/store";

/** The most states of a search, and the most successors of one. */
let capacity: u32 = 0;
let records: usize = 0;
let table: usize = 0;
let successors: usize = 0;

/** `newCapacity` is a power of two. The table has twice as many slots, and a successor is a key and 8 more bytes. */
export function placeTrapSearch(newCapacity: u32, newRecords: usize, newTable: usize, newSuccessors: usize): void {
  capacity = newCapacity;
  records = newRecords;
  table = newTable;
  successors = newSuccessors;
}

/** Whether every transition of the current state leads back to it. */
export function isAbsorbing(): bool {
  const found = listSuccessors(successors, capacity, 0);
  for (let i = 0; i < found; i++) {
    if (memory.compare(successors + i * (keyBytes + 8), currentState, keyBytes) != 0) return false;
  }
  return found != NO_ROOM;
}

/** Whether at most `limit` states, none with the flag `goal`, are reachable without passing one with the flag `stop`. */
export function isTrapped(goal: u32, stop: u32, limit: u32): bool {
  const tableBits = 32 - clz(min(limit, capacity));
  memory.fill(table, 0, 4 << tableBits);
  placeStore(keyBytes / 8, keyBytes, records, 1 << (tableBits - 1), table, tableBits, 0);
  intern(currentState);
  const isClosed = search(goal, stop);
  visit(recordAt(0));
  return isClosed;
}

function search(goal: u32, stop: u32): bool {
  for (let next: u32 = 0; next < count; next++) {
    const flags = visit(recordAt(next));
    if (flags & goal) return false;
    if (flags & stop) continue;
    const found = listSuccessors(successors, capacity, 0);
    if (found == NO_ROOM) return false;
    for (let i = 0; i < found; i++) {
      if (!hasRoom(1)) return false;
      intern(successors + i * (keyBytes + 8));
    }
  }
  return true;
}
