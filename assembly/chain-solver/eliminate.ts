// Solves the present system by elimination, after Grassmann, Taksar and Heyman (1985). A pivot is the sum of what leaves
// a row, never one less what stays. Nothing is subtracted, so each result keeps its relative precision however slowly the
// chain mixes. Only the upper triangle is stored, each row up to the last column that any row so far has used.
import { realAt, setReal, wholeAt } from "./matrix";
import { columns, isClosed, pairAt, pairs, plusScaled, setValue, size, starts, upperStarts, weights } from "./system";

/** Below this, a pivot might be made of numbers that have lost digits to underflow. */
const SMALLEST_PIVOT: f64 = 1e-280;

let upper: usize = 0;
/** The row that is being reduced, spread out. It is all zeros between rows. */
let spread: usize = 0;
let reducedPairs: usize = 0;

export function placeElimination(newUpper: usize, newSpread: usize, newReducedPairs: usize): void {
  upper = newUpper;
  spread = newSpread;
  reducedPairs = newReducedPairs;
}

/** Reduces rows from `first` on, for about `work` multiplications. Gives the next row, or -1 if doubles do not suffice. */
export function eliminate(first: u32, work: f64): i32 {
  let row = first;
  for (; row < size && work > 0; row++) {
    let firstColumn = row;
    for (let entry = wholeAt(starts, row); entry < wholeAt(starts, row + 1); entry++) {
      setReal(spread, wholeAt(columns, entry), realAt(weights, entry));
      firstColumn = min(firstColumn, wholeAt(columns, entry));
    }
    let pair = pairAt(pairs, row);
    for (let column = firstColumn; column < row; column++) {
      const factor = realAt(spread, column);
      if (factor == 0) continue;
      setReal(spread, column, 0);
      pair = plusScaled(pair, factor, pairAt(reducedPairs, column));
      addScaled(spread + (column + 1) * 8, factor, upperRow(column), upperRow(column + 1));
    }
    if (!storeRow(row, pair)) return -1;
    work -= realAt(upperStarts, row + 1) - realAt(upperStarts, firstColumn) + 1;
  }
  return row;
}

/** Writes the values, once all rows are reduced. */
export function substitute(): void {
  const last = pairAt(reducedPairs, size - 1);
  for (let row = i32(size) - 1; row >= 0; row--) {
    let value = f64x2.extract_lane(last, 0) / f64x2.extract_lane(last, 1);
    if (!isClosed) {
      value = f64x2.extract_lane(pairAt(reducedPairs, row), 0);
      for (let entry = upperRow(row), end = upperRow(row + 1), column = row + 1; entry < end; entry += 8) {
        value += load<f64>(entry) * realAt(spread, column++);
      }
      setReal(spread, row, value);
    }
    setValue(row, value);
  }
}

function storeRow(row: u32, pair: v128): bool {
  const to = upperRow(row);
  const length = u32(upperRow(row + 1) - to) / 8;
  let pivot = !isClosed ? f64x2.extract_lane(pair, 1) : row == size - 1 ? 1.0 : 0.0;
  for (let i: u32 = 0; i < length; i++) pivot += realAt(spread, row + 1 + i);
  for (let i: u32 = 0; i < length; i++) {
    setReal(to, i, realAt(spread, row + 1 + i) / pivot);
    setReal(spread, row + 1 + i, 0);
  }
  setReal(spread, row, 0);
  const reduced = f64x2.div(pair, f64x2.splat(pivot));
  v128.store(reducedPairs + row * 16, reduced);
  return pivot >= SMALLEST_PIVOT && isFinite(f64x2.extract_lane(reduced, 0) + f64x2.extract_lane(reduced, 1));
}


@inline
function upperRow(row: u32): usize {
  return upper + usize(realAt(upperStarts, row)) * 8;
}

function addScaled(to: usize, factor: f64, from: usize, end: usize): void {
  for (; from + 16 <= end; from += 16, to += 16) v128.store(to, plusScaled(v128.load(to), factor, v128.load(from)));
  if (from < end) store<f64>(to, load<f64>(to) + factor * load<f64>(from));
}
