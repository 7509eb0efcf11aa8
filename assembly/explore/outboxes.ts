// When several explorers share a state space, a state's hash tells which of them stores it. Each puts the successors
// that it finds in one outbox for each owner, itself included, and the host delivers them.
//
// `ends` holds, for each outbox, the address at which its next record goes. The host empties the outboxes after each
// slice, and makes them large enough for one.
import { copyRecord, hashOf, recordBytes } from "../shared/store";

/** 0 if this explorer is alone. */
export let shards: u32 = 0;
let ends: usize = 0;

export function placeOutboxes(newShards: u32, newEnds: usize): void {
  shards = newShards;
  ends = newEnds;
}

export function post(first: usize, size: u32): void {
  const stride = recordBytes;
  for (let i: u32 = 0, record = first; i < size; i++, record += stride) {
    // The store makes no use of these bits of the hash, once its table is large.
    const owner = ((u32(hashOf(record)) & 0xffff) * shards) >> 16;
    const end = load<usize>(ends + owner * 4);
    copyRecord(end, record);
    store<usize>(ends + owner * 4, end + stride);
  }
}
