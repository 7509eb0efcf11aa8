// Tests many conjunctions of ranges at once. A few neighbouring bits of a state index a table, whose entry has a 0 for each
// conjunction that those bits refute; the AND of all such entries has a 1 for each conjunction that holds.
import type { Range } from "../ranges.js";
import type { Field, Layout } from "./layout.js";

/** The most bits that index one table. */
const INDEX_BITS = 8;
/** A quick layout joins fields only up to this, since smaller tables are sooner filled. */
const QUICK_INDEX_BITS = 4;

/** AND word `maskWord` of the masks with the entry of `table` that `bits` bits of the state pick. */
export interface Lookup {
  word: number;
  shift: number;
  bits: number;
  maskWord: number;
  /** 64-bit entries, in halves. */
  table: Int32Array;
}

/** Clear `refuted` in word `maskWord` of the masks unless the range holds. It serves places that no table can. */
export interface RangeTest {
  range: Range;
  maskWord: number;
  refuted: bigint;
}

/** `rows[N]` holds the ranges that bit N of the masks stands for. */
export function tabulate(rows: (Range[] | undefined)[], layout: Layout): { lookups: Lookup[]; tests: RangeTest[] } {
  const refutations = new Map<Field, Map<number, Int32Array>>();
  const tests = new Map<string, RangeTest>();
  rows.forEach((ranges = [], bit) => {
    const maskWord = bit >> 6;
    for (const range of ranges) {
      const home = layout.homeOf(range.place);
      if (home && home.field.bits <= INDEX_BITS) {
        const { field, code } = home;
        const byWord = ensure(refutations, field, () => new Map<number, Int32Array>());
        refute(
          ensure(byWord, maskWord, () => new Int32Array(2 << field.bits)),
          bit & 63,
          range,
          code,
        );
      } else {
        const key = `${range.place} ${range.low} ${range.high} ${maskWord}`;
        ensure(tests, key, () => ({ range, maskWord, refuted: 0n })).refuted |= 1n << BigInt(bit & 63);
      }
    }
  });
  const tested = layout.fields.filter((field) => refutations.has(field));
  return {
    lookups: neighbours(tested, layout.data.isQuick ? QUICK_INDEX_BITS : INDEX_BITS).flatMap((fields) =>
      lookupsFor(fields, refutations),
    ),
    tests: [...tests.values()],
  };
}

function ensure<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}

// Sets `bit` in the entry of each value of a field that puts the place outside the range.
function refute(entries: Int32Array, bit: number, { low, high }: Range, code: number | undefined): void {
  for (let value = 0; value < entries.length / 2; value++) {
    const tokens = code === undefined ? value : Number(value === code);
    if (tokens < low || tokens > high) entries[2 * value + (bit >> 5)] |= 1 << bit;
  }
}

// Runs of fields that together span no more than one index.
function neighbours(fields: Field[], indexBits: number): Field[][] {
  const runs: Field[][] = [];
  for (const field of fields) {
    const first = runs.at(-1)?.[0];
    if (first?.word === field.word && field.shift + field.bits - first.shift <= indexBits) runs.at(-1)!.push(field);
    else runs.push([field]);
  }
  return runs;
}

function lookupsFor(fields: Field[], refutations: Map<Field, Map<number, Int32Array>>): Lookup[] {
  const { word, shift } = fields[0];
  const bits = fields.at(-1)!.shift + fields.at(-1)!.bits - shift;
  const tables = new Map<number, Int32Array>();
  for (const field of fields) {
    const [offset, valueMask] = [field.shift - shift, (1 << field.bits) - 1];
    for (const [maskWord, refuted] of refutations.get(field)!) {
      const table = ensure(tables, maskWord, () => new Int32Array(2 << bits).fill(-1));
      for (let half = 0; half < table.length; half++)
        table[half] &= ~refuted[2 * ((half >> (offset + 1)) & valueMask) + (half & 1)];
    }
  }
  return Array.from(tables, ([maskWord, table]) => ({ word, shift, bits, maskWord, table }));
}
