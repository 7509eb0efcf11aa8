// Solves the present system by Gauss-Seidel sweeps over pairs, which enclose the true values at every stage.
//
// The first sweep spreads the right-hand sides, and each later one averages the pairs of the one before. So the ratio
// within any later pair, or sum of pairs, lies between the least and the greatest ratio of now. In a closed component
// that bounds the long-run value. In an open one the sweeps add up to the value gained and the probability of having
// left, and it bounds what the rest of that probability will gain (compare Quatmann and Katoen, "Sound Value Iteration").
//
// `iterates` has two pairs for each row: that of the latest sweep, and `size` pairs further on the sum of all sweeps.
import { realAt, wholeAt } from "./matrix";
import { columns, isClosed, pairAt, pairs, plusScaled, setValue, size, starts, weights } from "./system";

/** Keeping some of the old pair stops a periodic component from oscillating. */
const DAMPING: f64 = 0.0625;
/** Values below this count as zero. */
const NEGLIGIBLE: f64 = 1e-290;

/** Sweeps from the last row to the first. `iterates` is all zeros before the first sweep. */
export function sweep(iterates: usize, isFirst: bool): void {
  const sums = iterates + size * 16;
  const rowColumns = columns;
  const rowWeights = weights;
  let entry = wholeAt(starts, size);
  for (let row = i32(size) - 1; row >= 0; row--) {
    let average = isFirst ? pairAt(pairs, row) : f64x2.splat(0);
    for (const first = wholeAt(starts, row); entry > first;) {
      entry--;
      average = plusScaled(average, realAt(rowWeights, entry), pairAt(iterates, wholeAt(rowColumns, entry)));
    }
    const pair = plusScaled(f64x2.mul(f64x2.splat(DAMPING), pairAt(iterates, row)), 1 - DAMPING, average);
    v128.store(iterates + row * 16, pair);
    v128.store(sums + row * 16, f64x2.add(pairAt(sums, row), pair));
  }
}

/** If the bounds on every value are within the relative `tolerance`, writes the values and gives true. */
export function conclude(iterates: usize, tolerance: f64): bool {
  let least = Infinity;
  let greatest: f64 = 0;
  for (let row: u32 = 0; row < size; row++) {
    if (load<f64>(iterates + row * 16, 8) < NEGLIGIBLE) return false;
    const ratio = load<f64>(iterates + row * 16) / load<f64>(iterates + row * 16, 8);
    least = min(least, ratio);
    greatest = max(greatest, ratio);
  }
  const sums = iterates + size * 16;
  for (let row: u32 = 0; row < size; row++) {
    const gained = isClosed ? 0 : load<f64>(sums + row * 16);
    const staying = isClosed ? 1 : max(0, 1 - load<f64>(sums + row * 16, 8));
    if (!(staying * (greatest - least) <= tolerance * (gained + staying * least) + NEGLIGIBLE)) return false;
    setValue(row, gained + (staying * (least + greatest)) / 2);
  }
  return true;
}
