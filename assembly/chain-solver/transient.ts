// Steps a vector of values backwards in time.
//
// The states have places in these vectors, those that move first. Four of them in a row are a slice, whose edges are
// stored side by side, so that their sums do not wait for each other. The places that fill up the last slice hold 0.
// A slice is a head and then its columns. The head has the share of steps that move each state (4 f64) and the number of
// columns (u32, in 16 bytes). A column has an edge of each state: 4 offsets in a vector (u32), then 4 probabilities (f64).
// A short row is filled up with edges of probability 0.
import { probabilities, rates, realAt, rowStarts, setReal, setWhole, targets, wholeAt } from "./matrix";

const ROWS: u32 = 4;
const HEAD_BYTES: usize = 48;
const COLUMN_BYTES: usize = 48;

/**
 * Writes the slices of the `count` states listed in `moving` to `slices`, which is all zeros. `places` has each state's
 * place. With a uniform rate of 0, a step is one jump of the chain itself.
 */
export function packSlices(moving: usize, count: u32, places: usize, uniformRate: f64, slices: usize): void {
  for (let first: u32 = 0; first < count; first += ROWS) {
    let columns: u32 = 0;
    for (let row: u32 = 0; row < min(ROWS, count - first); row++) {
      const state = wholeAt(moving, first + row);
      setReal(slices, row, uniformRate > 0 ? realAt(rates, state) / uniformRate : 1);
      let column = slices + HEAD_BYTES;
      for (let edge = wholeAt(rowStarts, state); edge < wholeAt(rowStarts, state + 1); edge++, column += COLUMN_BYTES) {
        setWhole(column, row, wholeAt(places, wholeAt(targets, edge)) * 8);
        setReal(column + 16, row, realAt(probabilities, edge));
      }
      columns = max(columns, wholeAt(rowStarts, state + 1) - wholeAt(rowStarts, state));
    }
    store<u32>(slices, columns, 32);
    slices += HEAD_BYTES + columns * COLUMN_BYTES;
  }
}

/**
 * For the first `count` places: adds `weight` times `from` to `sums`, and writes to `to` the expected value of `from`
 * after one step. With `signsOnly` every positive value becomes 1. Gives whether any value changed.
 */
export function advance(
  slices: usize,
  count: u32,
  from: usize,
  to: usize,
  sums: usize,
  weight: f64,
  signsOnly: bool,
): bool {
  let changed = i64x2.splat(0);
  for (let at: usize = 0; at < count * 8; at += ROWS * 8) {
    const head = slices;
    const end = head + HEAD_BYTES + load<u32>(head, 32) * COLUMN_BYTES;
    let low = f64x2.splat(0);
    let high = low;
    for (slices += HEAD_BYTES; slices < end; slices += COLUMN_BYTES) {
      low = f64x2.add(low, f64x2.mul(v128.load(slices, 16), pairAt(from, load<u64>(slices))));
      high = f64x2.add(high, f64x2.mul(v128.load(slices, 32), pairAt(from, load<u64>(slices, 8))));
    }
    changed = v128.or(changed, finishPair(low, v128.load(head), at, from, to, sums, weight, signsOnly));
    changed = v128.or(changed, finishPair(high, v128.load(head, 16), at + 16, from, to, sums, weight, signsOnly));
  }
  return v128.any_true(changed);
}


@inline
function pairAt(vector: usize, offsets: u64): v128 {
  return v128.load64_lane(vector + u32(offsets >> 32), v128.load64_zero(vector + u32(offsets)), 1);
}

/** Gives the bits that change in two values, from what they expect after a jump. */
@inline
function finishPair(
  expected: v128,
  moves: v128,
  at: usize,
  from: usize,
  to: usize,
  sums: usize,
  weight: f64,
  signsOnly: bool,
): v128 {
  const one = f64x2.splat(1);
  const old = v128.load(from + at);
  let value = f64x2.add(f64x2.mul(moves, expected), f64x2.mul(f64x2.sub(one, moves), old));
  if (signsOnly) value = v128.and(one, f64x2.gt(value, f64x2.splat(0)));
  v128.store(to + at, value);
  if (weight != 0) v128.store(sums + at, f64x2.add(v128.load(sums + at), f64x2.mul(f64x2.splat(weight), old)));
  return v128.xor(value, old);
}
