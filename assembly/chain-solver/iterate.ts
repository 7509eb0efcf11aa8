// Solves the present system by Gauss-Seidel sweeps over pairs, which enclose the true values at every stage.
//
// In an open component a pair holds the value gained so far and the probability of having left. Every true value lies
// between the least and the greatest of their ratios (Quatmann and Katoen, "Sound Value Iteration", CAV 2018).
// In a closed one, the first sweep spreads reward and time, and later ones only average the pairs. That keeps the ratio of
// their stationary means, which is the long-run value, so it too lies between the least and the greatest ratio.
import { realAt, wholeAt } from "./matrix";
import { columns, isClosed, pairAt, pairs, plusScaled, setValue, size, starts, weights } from "./system";

/** Keeping some of the old pair stops a periodic component from oscillating. */
const DAMPING: f64 = 0.0625;
/** Values below this count as zero. */
const NEGLIGIBLE: f64 = 1e-290;

/** Sweeps from the last row to the first. `iterates` has a pair for each row, and is all zeros before the first sweep. */
export function sweep(iterates: usize, isFirst: bool): void {
  const kept = isClosed ? DAMPING : 0;
  const sourced = isFirst || !isClosed ? 1.0 : 0.0;
  const rowColumns = columns;
  const rowWeights = weights;
  let entry = wholeAt(starts, size);
  for (let row = i32(size) - 1; row >= 0; row--) {
    let sum = f64x2.splat(0);
    for (const first = wholeAt(starts, row); entry > first;) {
      entry--;
      sum = plusScaled(sum, realAt(rowWeights, entry), pairAt(iterates, wholeAt(rowColumns, entry)));
    }
    const own = plusScaled(f64x2.mul(f64x2.splat(kept), pairAt(iterates, row)), sourced, pairAt(pairs, row));
    v128.store(iterates + row * 16, plusScaled(own, 1 - kept, sum));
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
  for (let row: u32 = 0; row < size; row++) {
    const gained = isClosed ? 0 : load<f64>(iterates + row * 16);
    const staying = isClosed ? 1 : max(0, 1 - load<f64>(iterates + row * 16, 8));
    if (!(staying * (greatest - least) <= tolerance * (gained + staying * least) + NEGLIGIBLE)) return false;
    setValue(row, gained + (staying * (least + greatest)) / 2);
  }
  return true;
}
