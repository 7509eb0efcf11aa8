import type { Budget, Passes } from "../base/budget.js";
import type { Workspace } from "./workspace.js";

/** What a kernel re-exports from assembly/shared/store.ts. */
export interface StoreExports {
  placeStore(
    keyWords: number,
    recordBytes: number,
    records: number,
    capacity: number,
    table: number,
    tableBits: number,
    existing: number,
  ): void;
  indexRecords(first: number, end: number): void;
  storedCount(): number;
}

const SLOT_BYTES = 4;
/** Records are copied in whole words, so the last one needs a word to spare. */
const PADDING = 8;
/** So that no bucket of the table straddles two cache lines. */
const TABLE_ALIGNMENT = 64;
const USUAL_LOAD = 0.8125;
/** When a larger table does not fit, the present one is filled this far. */
const HIGHEST_LOAD = 0.9;
const FIRST_TABLE_BITS = 10;
/** A table below this size grows fourfold, since its memory matters less than the time to fill it anew. */
const SMALL_TABLE_BITS = 22;
const BYTES_CLEARED_AT_ONCE = 1 << 23;
const BYTES_INDEXED_AT_ONCE = 1 << 20;

/**
 * The host's side of the state store: one region of records followed by their table. Allocate it last. It then grows in
 * place, the records spreading over the old table, and no memory is left behind.
 */
export class StateStore {
  records = 0;
  capacity = 0;
  private regionBytes = 0;
  private tableBits = 0;

  constructor(
    private readonly kernel: StoreExports,
    private readonly workspace: Workspace,
    readonly keyWords: number,
    readonly recordBytes: number,
  ) {
    this.records = workspace.allocate(0);
    this.place(FIRST_TABLE_BITS, 2 ** FIRST_TABLE_BITS * USUAL_LOAD, 0);
  }

  get count(): number {
    return this.kernel.storedCount();
  }

  /** The memory in use, table included. */
  get bytes(): number {
    return this.count * this.recordBytes + SLOT_BYTES * 2 ** this.tableBits;
  }

  /**
   * Makes room for more records, or throws LimitReached. `records` may change. A memory limit leaves the store as it was,
   * whereas any other leaves it of no use.
   */
  grow(budget: Budget): void {
    for (const passes = this.growing(); !passes.next().done;) budget.check();
  }

  /** The same in passes. The store is of no use until the last is done. */
  *growing(): Passes {
    const { count } = this;
    const room = this.regionBytes + this.workspace.bytesLeft - PADDING - TABLE_ALIGNMENT;
    const fitting = (bits: number, load: number): number =>
      Math.floor(Math.min(2 ** bits * load, (room - SLOT_BYTES * 2 ** bits) / this.recordBytes));
    const larger = this.tableBits + (this.tableBits < SMALL_TABLE_BITS ? 2 : 1);
    const [bits, capacity] = [
      [larger, fitting(larger, USUAL_LOAD)],
      [this.tableBits + 1, fitting(this.tableBits + 1, USUAL_LOAD)],
      [this.tableBits, fitting(this.tableBits, HIGHEST_LOAD)],
    ].reduce((best, choice) => (choice[1] > best[1] ? choice : best));
    // With no choice that gains anything, asking for the usual size raises the right error.
    if (capacity <= this.capacity) this.place(larger, 2 ** larger * USUAL_LOAD, count);
    else this.place(bits, capacity, count);
    // Writing the whole table now costs one page fault a page, where reading it first would cost two.
    const tableOffset = this.regionBytes - SLOT_BYTES * 2 ** this.tableBits;
    for (let start = tableOffset; start < this.regionBytes; start += BYTES_CLEARED_AT_ONCE) {
      yield;
      this.workspace.view(Uint8Array, this.records, this.regionBytes).fill(0, start, start + BYTES_CLEARED_AT_ONCE);
    }
    const atOnce = Math.ceil(BYTES_INDEXED_AT_ONCE / this.recordBytes);
    for (let first = 0; first < count; first += atOnce) {
      yield;
      this.kernel.indexRecords(first, Math.min(count, first + atOnce));
    }
  }

  private place(tableBits: number, capacity: number, existing: number): void {
    const tableOffset = Math.ceil((capacity * this.recordBytes + PADDING) / TABLE_ALIGNMENT) * TABLE_ALIGNMENT;
    const regionBytes = tableOffset + SLOT_BYTES * 2 ** tableBits;
    this.records = this.workspace.grow(this.records, this.regionBytes, regionBytes);
    this.regionBytes = regionBytes;
    this.capacity = capacity;
    this.tableBits = tableBits;
    const table = this.records + tableOffset;
    this.kernel.placeStore(this.keyWords, this.recordBytes, this.records, capacity, table, tableBits, existing);
  }
}
