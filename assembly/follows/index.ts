// Finds which activity can directly follow which in a chain, by a breadth-first search over pairs of a state and the
// latest activity. A record of the store is the state's key, and then that activity in a word of its own.
//
// Activities are numbered from 3. The relation is a square matrix of bytes, with a row for the earlier activity. The
// model's first condition tells whether a run may end in a state.
import { copyKey, keyBytes, listSuccessors, NO_ROOM, startCount, startKey, visit } from "../shared/chain";
import { count, hasRoom, intern, recordAt, recordBytes } from "../shared/store";

export { placeChain, placeStarts } from "../shared/chain";
export { indexRecords, placeStore, storedCount } from "../shared/store";

const START: u32 = 0;
const END: u32 = 1;
const DEADLOCK: u32 = 2;
/** The activity of a command that leaves no event. */
const SILENT: u32 = 0;

enum Status {
  More,
  Done,
  StoreFull,
  TooManySuccessors,
}

let relation: usize = 0;
let size: u32 = 0;
let activities: usize = 0;
let successors: usize = 0;
let commands: usize = 0;
let room: u32 = 0;
let startsAdded: u32 = 0;
let expanded: u32 = 0;

/** `newActivities` has a u32 for each command. `newSuccessors` has `newRoom` records, and `newCommands` as many i32. */
export function placeSearch(
  newRelation: usize,
  newSize: u32,
  newActivities: usize,
  newSuccessors: usize,
  newCommands: usize,
  newRoom: u32,
): void {
  relation = newRelation;
  size = newSize;
  activities = newActivities;
  successors = newSuccessors;
  commands = newCommands;
  room = newRoom;
}

export function search(mostRecords: u32): Status {
  for (; startsAdded < startCount; startsAdded++) {
    if (!hasRoom(1)) return Status.StoreFull;
    copyKey(successors, startKey(startsAdded));
    add(successors, START);
  }
  for (const end = expanded + mostRecords; expanded < count; expanded++) {
    if (expanded == end) return Status.More;
    const latest = load<u32>(recordAt(expanded) + keyBytes);
    const mayEnd = (visit(recordAt(expanded)) & 1) != 0;
    const found = listSuccessors(successors, room, commands);
    if (found == NO_ROOM) return Status.TooManySuccessors;
    if (!hasRoom(found)) return Status.StoreFull;
    if (mayEnd || found == 0) relate(latest, mayEnd ? END : DEADLOCK);
    for (let index = 0; index < found; index++) {
      const activity = load<u32>(activities + load<u32>(commands + index * 4) * 4);
      if (activity != SILENT) relate(latest, activity);
      add(successors + index * recordBytes, activity == SILENT ? latest : activity);
    }
  }
  return Status.Done;
}

function add(record: usize, latest: u32): void {
  store<u64>(record + keyBytes, latest);
  intern(record);
}

function relate(earlier: u32, later: u32): void {
  store<u8>(relation + earlier * size + later, 1);
}
