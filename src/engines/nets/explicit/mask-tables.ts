// Tests many conjunctions of ranges at once. A few neighbouring bits of a state index a table, whose entry has a 0 for each
// conjunction that those bits refute; the AND of all such entries has a 1 for each conjunction that holds.
import type { Passes } from "../../../base/budget.js";
import type { Range } from "../ranges.js";
import type { Field, Home, Layout } from "./layout.js";

/** The most bits that index one table. */
const INDEX_BITS = 8;
/** A quick layout joins fields only up to this, since smaller tables are sooner filled. */
const QUICK_INDEX_BITS = 4;
const FIRST_HALVES = 1024;
const ROWS_IN_A_PASS = 4096;

/** AND word `maskWord` of the masks with the entry of `table` that `bits` bits of the state pick. */
export interface Lookup {
  word: number;
  shift: number;
  bits: number;
  maskWord: number;
  /** Where its entries begin in `halves`. */
  table: number;
}

/** Clear `refuted` in word `maskWord` of the masks unless the range holds. It serves places that no table can. */
export interface RangeTest {
  range: Range;
  maskWord: number;
  refuted: bigint;
}

export interface Tables {
  lookups: Lookup[];
  /** The 64-bit entries of all tables, in halves. */
  halves: Int32Array;
  tests: RangeTest[];
}

/** Neighbouring fields that together index tables: one for each word of the masks that they bear on. */
interface Run {
  word: number;
  shift: number;
  bits: number;
  lookups: Lookup[];
}

/** `rows[N]` holds the ranges that bit N of the masks stands for. */
export function* tabulate(rows: (Range[] | undefined)[], layout: Layout): Passes<Tables> {
  const tabulator = new Tabulator(runsOf(rows, layout), layout);
  for (let first = 0; first < rows.length; first += ROWS_IN_A_PASS) {
    rows.slice(first, first + ROWS_IN_A_PASS).forEach((ranges, row) => ranges && tabulator.addRow(first + row, ranges));
    yield;
  }
  return tabulator.tables;
}

// The run of each field that some row tests, and that is narrow enough for a table.
function runsOf(rows: (Range[] | undefined)[], layout: Layout): Map<Field, Run> {
  const tested = new Set<Field | undefined>();
  for (const ranges of rows) if (ranges) for (const { place } of ranges) tested.add(layout.homeOf(place)?.field);
  const indexBits = layout.data.isQuick ? QUICK_INDEX_BITS : INDEX_BITS;
  const runs = new Map<Field, Run>();
  let run: Run | undefined;
  for (const field of layout.fields) {
    const { word, shift, bits } = field;
    if (bits > INDEX_BITS || !tested.has(field)) continue;
    if (run?.word === word && shift + bits - run.shift <= indexBits) run.bits = shift + bits - run.shift;
    else run = { word, shift, bits, lookups: [] };
    runs.set(field, run);
  }
  return runs;
}

class Tabulator {
  private halves = new Int32Array(FIRST_HALVES);
  private used = 0;
  private readonly tests = new Map<string, RangeTest>();

  constructor(
    private readonly runs: Map<Field, Run>,
    private readonly layout: Layout,
  ) {}

  get tables(): Tables {
    const lookups = [...new Set(this.runs.values())].flatMap((run) => run.lookups);
    return { lookups, halves: this.halves.subarray(0, this.used), tests: [...this.tests.values()] };
  }

  /** Rows are added in the order of their bits. */
  addRow(bit: number, ranges: Range[]): void {
    for (const range of ranges) {
      const home = this.layout.homeOf(range.place);
      const run = home && this.runs.get(home.field);
      if (run) this.refute(run, home, bit, range);
      else this.addTest(bit, range);
    }
  }

  // Clears the bit in the entry of each index that puts the place outside the range.
  private refute(run: Run, { field, code }: Home, bit: number, { low, high }: Range): void {
    const first = this.tableOf(run, bit >> 6) + ((bit >> 5) & 1);
    const { halves } = this;
    const offset = field.shift - run.shift;
    const valueMask = (1 << field.bits) - 1;
    for (let index = 0; index < 1 << run.bits; index++) {
      const value = (index >> offset) & valueMask;
      const tokens = code === undefined ? value : value === code ? 1 : 0;
      if (tokens < low || tokens > high) halves[first + 2 * index] &= ~(1 << bit);
    }
  }

  private tableOf({ word, shift, bits, lookups }: Run, maskWord: number): number {
    const last = lookups.at(-1);
    if (last?.maskWord === maskWord) return last.table;
    const table = this.used;
    this.used += 2 << bits;
    if (this.used > this.halves.length) {
      const { halves } = this;
      (this.halves = new Int32Array(2 * this.used)).set(halves);
    }
    this.halves.fill(-1, table, this.used);
    lookups.push({ word, shift, bits, maskWord, table });
    return table;
  }

  private addTest(bit: number, range: Range): void {
    const maskWord = bit >> 6;
    const key = `${range.place} ${range.low} ${range.high} ${maskWord}`;
    if (!this.tests.has(key)) this.tests.set(key, { range, maskWord, refuted: 0n });
    this.tests.get(key)!.refuted |= 1n << BigInt(bit & 63);
  }
}
