// Branch and bound over the simplex, for a program whose objective is whole at every whole solution.
import { columns, narrowColumn, restoreSnapshot, saveSnapshot, solve, valueOf } from "./simplex";

const TOLERANCE: f64 = 1e-5;
/** Past this many branchings a whole solution is taken to exist, which keeps the bound a lower one. */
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

/** Both solvers give a whole lower bound, and work only until they know whether the optimum is above `cutoff`. */
@inline
export function solveRelaxed(cutoff: f64): f64 {
  return ceil(solve(cutoff + TOLERANCE) - TOLERANCE);
}

/** It leaves the relaxed solution in place. */
export function solveInIntegers(cutoff: f64): f64 {
  const relaxed = solveRelaxed(cutoff);
  if (relaxed > cutoff || fractionalColumn() < 0) return relaxed;
  saveSnapshot(RELAXED_SNAPSHOT);
  branchings = 0;
  const bound = explore(0, cutoff);
  restoreSnapshot(RELAXED_SNAPSHOT);
  return bound;
}

// The program is solved within the cutoff under the first `depth` branches. The search ends with the first whole solution.
function explore(depth: i32, cutoff: f64): f64 {
  const column = fractionalColumn();
  if (column < 0 || branchings++ >= MOST_BRANCHINGS) return cutoff;
  const below = floor(valueOf(column));
  const branch = branchAt(depth);
  branch.column = column;
  let least: f64 = Infinity;
  for (let side = 0; side < 2 && least > cutoff; side++) {
    branch.lower = side == 0 ? 0 : below + 1;
    branch.upper = side == 0 ? below : Infinity;
    // The first side goes on from the solution in hand.
    if (side > 0) restoreSnapshot(RELAXED_SNAPSHOT);
    for (let level = side > 0 ? 0 : depth; level <= depth; level++) {
      narrowColumn(branchAt(level).column, branchAt(level).lower, branchAt(level).upper);
    }
    const bound = solveRelaxed(cutoff);
    least = min(least, bound > cutoff ? bound : explore(depth + 1, cutoff));
  }
  return least;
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
