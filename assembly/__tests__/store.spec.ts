import { find, indexRecords, intern, NOT_FOUND, placeStore, storedCount } from "../shared/store";

const KEYS: u32 = 700;
const RECORD_BYTES: u32 = 18;
const records = heap.alloc(KEYS * RECORD_BYTES + 8);
const record = heap.alloc(24);

function emptyTable(bits: u32): usize {
  const table = heap.alloc(4 << bits);
  memory.fill(table, 0, 4 << bits);
  return table;
}

// Keys that differ only in their second word.
function keyNumber(n: u32): usize {
  store<u64>(record, 7);
  store<u64>(record + 8, u64(n) << 40);
  return record;
}

describe("the state store", () => {
  beforeEach(() => {
    placeStore(2, RECORD_BYTES, records, KEYS, emptyTable(10), 10, 0);
    for (let n: u32 = 0; n < KEYS; n++) intern(keyNumber(n));
  });

  it("numbers keys in the order in which they came, and adds none twice", () => {
    for (let n: u32 = 0; n < KEYS; n++) expect(intern(keyNumber(n))).toBe(n);
    expect(storedCount()).toBe(KEYS);
  });

  it("does not find a key that was never added", () => {
    expect(find(keyNumber(KEYS))).toBe(NOT_FOUND);
  });

  it("keeps every number in a larger table", () => {
    placeStore(2, RECORD_BYTES, records, KEYS, emptyTable(12), 12, KEYS);
    indexRecords(0, KEYS);
    for (let n: u32 = 0; n < KEYS; n++) expect(find(keyNumber(n))).toBe(n);
  });
});
