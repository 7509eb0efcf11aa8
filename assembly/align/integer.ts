// Branch and bound over the simplex, for a program whose objective is whole at every whole solution.
import { columns, narrowColumn, restoreSnapshot, saveSnapshot, solve, valueOf } from "./simplex";

const TOLERANCE: f64 = 1e-5;
/** Past this many branchings a branch counts with its relaxed optimum, which is still a lower bound. */
const MOST_BRANCHINGS = 24;
const RELAXED_SNAPSHOT = 2;


@unmanaged
class Branch {
  lower: f64;
  upper: f64;
  column: i32;
}

const BRANCH_BYTES = 24;
const branches = memory.data(MOST_BRANCHINGS * BRANCH_BYTES, 8);
let branchings = 0;
let best: f64 = 0;

/** The relaxed optimum, rounded up. */
@inline
export function solveRelaxed(): f64 {
  return ceil(solve() - TOLERANCE);
}

/** The optimum in whole numbers. It leaves the relaxed solution in place. */
export function solveInIntegers(): f64 {
  const relaxed = solveRelaxed();
  if (relaxed == Infinity || fractionalColumn() < 0) return relaxed;
  saveSnapshot(RELAXED_SNAPSHOT);
  branchings = 0;
  best = Infinity;
  explore(0, relaxed);
  restoreSnapshot(RELAXED_SNAPSHOT);
  return best;
}

// The program is solved under the first `depth` branches, and has the optimum `bound`.
function explore(depth: i32, bound: f64): void {
  const column = fractionalColumn();
  if (column < 0 || branchings++ >= MOST_BRANCHINGS) {
    best = bound;
    return;
  }
  const below = floor(valueOf(column));
  const branch = branchAt(depth);
  branch.column = column;
  for (let side = 0; side < 2 && bound < best; side++) {
    branch.lower = side == 0 ? 0 : below + 1;
    branch.upper = side == 0 ? below : Infinity;
    restoreSnapshot(RELAXED_SNAPSHOT);
    for (let level = 0; level <= depth; level++) {
      narrowColumn(branchAt(level).column, branchAt(level).lower, branchAt(level).upper);
    }
    const narrowed = solveRelaxed();
    if (narrowed < best) explore(depth + 1, narrowed);
  }
}


@inline
function branchAt(depth: i32): Branch {
  return changetype<Branch>(branches + depth * BRANCH_BYTES);
}

function fractionalColumn(): i32 {
  for (let column = 0; column < columns; column++) {
    const value = valueOf(column);
    if (abs(value - nearest(value)) > TOLERANCE) return column;
  }
  return -1;
}
