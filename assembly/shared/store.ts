// The state store: a set of fixed-size keys, numbered in the order in which they were added.
//
// Records lie end to end at `records`, so that they also serve as a breadth-first queue. A record is `keyWords` 64-bit
// words of key, then payload up to `recordBytes`. The table has 2^bits slots of 32 bits. A slot is 0 if empty; otherwise
// its low `bits` bits are a record's number plus one and the others are bits of the key's hash, which spare most
// comparisons. Keys are always compared whole. Slots are probed a bucket of 8 at a time, which takes no branch for each
// slot; a bucket fills from its start, and spills into the next.
//
// The store never grows by itself: the caller stops when `hasRoom` fails, and the host calls `placeStore`.

export const NOT_FOUND: u32 = 0xffffffff;
/** How many keys are hashed, and their buckets loaded, before any is probed. */
export const BATCH: u32 = 256;

const MULTIPLIER: u64 = 0x9e3779b97f4a7c15;
const FINISHER: u64 = 0xd6e8feb86659fd93;
const BUCKET_SLOTS: u32 = 8;

const batchHashes = memory.data(BATCH * 8, 16);
/** Receives the sum of the slots that are loaded ahead, so that the loads are not optimised away. */
const loadedAhead = memory.data(4, 4);

export let keyWords: u32 = 0;
export let recordBytes: u32 = 0;
export let count: u32 = 0;
let records: usize = 0;
let capacity: u32 = 0;
let table: usize = 0;
let slotMask: u32 = 0;

/**
 * Tells the store where it lives and how many records are there already, which `indexRecords` must then enter. The table
 * must be all zeros, and have more slots than `newCapacity`.
 */
export function placeStore(
  newKeyWords: u32,
  newRecordBytes: u32,
  newRecords: usize,
  newCapacity: u32,
  newTable: usize,
  tableBits: u32,
  existing: u32,
): void {
  keyWords = newKeyWords;
  recordBytes = newRecordBytes;
  records = newRecords;
  capacity = newCapacity;
  table = newTable;
  slotMask = (1 << tableBits) - 1;
  count = existing;
}

/** Enters the records from `first` up to `end` in the table. Their keys are known to differ. */
export function indexRecords(first: u32, end: u32): void {
  const slots = table;
  const mask = slotMask;
  for (let start = first; start < end; start += BATCH) {
    const size = min(BATCH, end - start);
    hashAhead(recordAt(start), size);
    for (let i: u32 = 0; i < size; i++) {
      const hash = load<u64>(batchHashes + i * 8);
      let bucket = homeBucket(hash, mask);
      while (emptySlots(slots + bucket * 4) == 0) bucket = (bucket + BUCKET_SLOTS) & mask;
      store<u32>(slots + (bucket + ctz(emptySlots(slots + bucket * 4))) * 4, tagOf(hash, mask) | (start + i + 1));
    }
  }
}

export function storedCount(): u32 {
  return count;
}


@inline
export function hasRoom(keys: u32): bool {
  return capacity - count >= keys;
}


@inline
export function recordAt(index: u32): usize {
  return records + index * recordBytes;
}


@inline
export function hashOf(key: usize, words: u32 = keyWords): u64 {
  let hash = load<u64>(key) * MULTIPLIER;
  for (let word: u32 = 1; word < words; word++) hash = (rotl(hash, 29) ^ load<u64>(key + word * 8)) * MULTIPLIER;
  return (hash ^ (hash >> 32)) * FINISHER;
}


@inline
export function sameKey(left: usize, right: usize, words: u32 = keyWords): bool {
  let difference = load<u64>(left) ^ load<u64>(right);
  for (let word: u32 = 1; word < words; word++) difference |= load<u64>(left + word * 8) ^ load<u64>(right + word * 8);
  return difference == 0;
}

/** Copies a record, rounded up to whole words: up to 7 bytes past its end are read and written. */
@inline
export function copyRecord(to: usize, from: usize): void {
  for (let offset: u32 = 0; offset < recordBytes; offset += 8) store<u64>(to + offset, load<u64>(from + offset));
}

/** The number of the record with this key, or NOT_FOUND. */
export function find(key: usize): u32 {
  return (load<u32>(slotFor(key, hashOf(key), keyWords)) & slotMask) - 1;
}

/** The number of the record with this one's key. If there is none, this one is added. Needs room for one. */
export function intern(record: usize): u32 {
  return internHashed(record, hashOf(record), keyWords);
}

/** Interns up to BATCH records that lie end to end, and writes their numbers to `numbers`. Needs room for all. */
export function internBatch(first: usize, size: u32, numbers: usize): void {
  hashAhead(first, size);
  // Keys of one word are the usual case, and a constant there removes the inner loops.
  if (keyWords == 1) internAll(first, size, numbers, 1);
  else internAll(first, size, numbers, keyWords);
}


@inline
function internAll(first: usize, size: u32, numbers: usize, words: u32): void {
  for (let i: u32 = 0, record = first; i < size; i++, record += recordBytes) {
    store<u32>(numbers + i * 4, internHashed(record, load<u64>(batchHashes + i * 8), words));
  }
}

// Loading every bucket before probing any lets the cache misses overlap.
function hashAhead(first: usize, size: u32): void {
  const words = keyWords;
  const stride = recordBytes;
  const slots = table;
  const mask = slotMask;
  for (let i: u32 = 0; i < size; i++) store<u64>(batchHashes + i * 8, hashOf(first + i * stride, words));
  let sum: u32 = 0;
  for (let i: u32 = 0; i < size; i++) sum += load<u32>(slots + homeBucket(load<u64>(batchHashes + i * 8), mask) * 4);
  store<u32>(loadedAhead, sum);
}


@inline
function internHashed(record: usize, hash: u64, words: u32): u32 {
  const slot = slotFor(record, hash, words);
  const entry = load<u32>(slot);
  if (entry != 0) return (entry & slotMask) - 1;
  copyRecord(recordAt(count), record);
  store<u32>(slot, tagOf(hash, slotMask) | ++count);
  return count - 1;
}

// The address of the slot that holds this key, or of the empty one where it belongs.
@inline
function slotFor(key: usize, hash: u64, words: u32): usize {
  const mask = slotMask;
  const tags = i32x4.splat(tagOf(hash, mask));
  const numberBits = i32x4.splat(mask);
  let bucket = homeBucket(hash, mask);
  while (true) {
    const slots = table + bucket * 4;
    const empty = emptySlots(slots);
    const low = i32x4.eq(v128.andnot(v128.load(slots), numberBits), tags);
    const high = i32x4.eq(v128.andnot(v128.load(slots, 16), numberBits), tags);
    for (let alike = bitsOf(low, high) & ~empty; alike != 0; alike &= alike - 1) {
      const slot = slots + ctz(alike) * 4;
      if (sameKey(key, recordAt((load<u32>(slot) & mask) - 1), words)) return slot;
    }
    if (empty != 0) return slots + ctz(empty) * 4;
    bucket = (bucket + BUCKET_SLOTS) & mask;
  }
}


@inline
function emptySlots(slots: usize): u32 {
  const zeros = i32x4.splat(0);
  return bitsOf(i32x4.eq(v128.load(slots), zeros), i32x4.eq(v128.load(slots, 16), zeros));
}


@inline
function bitsOf(low: v128, high: v128): u32 {
  return i32x4.bitmask(low) | (i32x4.bitmask(high) << 4);
}


@inline
function homeBucket(hash: u64, mask: u32): u32 {
  return u32(hash >> 32) & mask & ~(BUCKET_SLOTS - 1);
}


@inline
function tagOf(hash: u64, mask: u32): u32 {
  return u32(hash) & ~mask;
}
