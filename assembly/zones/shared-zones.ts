// Each distinct zone is kept once. The table has open addressing, and a slot is a hash and an address.
import { Arena } from "./arena";
import { allocate } from "./host";
import { zoneBytes } from "./lanes";
import { copyZone } from "./zone";

const FIRST_SLOTS: u32 = 256;
const MULTIPLIER: u64 = 0x9e3779b97f4a7c15;

let arena = changetype<Arena>(0);
let table: usize = 0;
let slots: u32 = 0;
let count: u32 = 0;

export function prepareSharedZones(): void {
  arena = Arena.create();
  slots = FIRST_SLOTS;
  table = allocate(8 * slots);
}

/** The lasting copy of a zone. */
export function share(zone: usize): usize {
  if (count * 2 >= slots) grow();
  const hash = hashOf(zone);
  let slot = hash;
  while (true) {
    const at = table + 8 * (slot++ & (slots - 1));
    const kept = load<usize>(at, 4);
    if (kept == 0) {
      const copy = arena.take(zoneBytes);
      copyZone(copy, zone);
      store<u32>(at, hash);
      store<usize>(at, copy, 4);
      count++;
      return copy;
    }
    if (load<u32>(at) == hash && equal(kept, zone)) return kept;
  }
}

function hashOf(zone: usize): u32 {
  let even: u64 = 0;
  let odd: u64 = 0;
  for (let at = zone, end = zone + zoneBytes; at < end; at += 16) {
    even = (rotl(even, 29) ^ load<u64>(at)) * MULTIPLIER;
    odd = (rotl(odd, 29) ^ load<u64>(at, 8)) * MULTIPLIER;
  }
  return u32(((even ^ rotl(odd, 32) ^ (even >> 29)) * MULTIPLIER) >> 32);
}


@inline
function equal(left: usize, right: usize): bool {
  for (let offset: u32 = 0; offset < zoneBytes; offset += 16) {
    if (v128.any_true(v128.xor(v128.load(left + offset), v128.load(right + offset)))) return false;
  }
  return true;
}

function grow(): void {
  const old = table;
  const end = old + 8 * slots;
  slots *= 4;
  table = allocate(8 * slots);
  for (let at = old; at < end; at += 8) {
    if (load<usize>(at, 4) == 0) continue;
    let slot = load<u32>(at) & (slots - 1);
    while (load<usize>(table + 8 * slot, 4) != 0) slot = (slot + 1) & (slots - 1);
    store<u64>(table + 8 * slot, load<u64>(at));
  }
}
