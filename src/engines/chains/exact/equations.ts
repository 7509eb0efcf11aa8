// Solves a chain's linear equations, one strongly connected component at a time.
import type { Matrix } from "./matrix.js";
import type { StateSet, Values } from "./sets.js";

/** The relative error that iteration may add to any value, over all components together. */
export const TOLERANCE = 1e-7;
/** Elimination is the first choice up to this many multiplications. */
const CHEAP_ELIMINATION = 3e7;
/** Beyond that, iteration may first use this share of elimination's work. An entry costs it several times as much. */
const ITERATION_SHARE = 0.05;
const WORK_IN_A_SLICE = 1e6;
const SWEEPS_BETWEEN_TESTS = 8;

export interface Equations {
  /** The states whose values are sought. */
  unknown: StateSet;
  /** The values of the others. */
  values: Values;
  /** What each state earns in a unit of time. */
  rewards?: Values;
  /** Seeks the long-run average of the rewards. Otherwise every unknown state must be able to leave the unknown ones. */
  longRun?: boolean;
}

/** The expected reward until a state with a known value is reached, plus that value. */
export function solve(matrix: Matrix, { unknown, values, rewards, longRun = false }: Equations): Promise<Values> {
  const { workspace, kernel, states, budget } = matrix;
  if (!unknown.includes(1)) return Promise.resolve(values);
  matrix.denominator.includeEquations(matrix.rows, unknown, longRun);
  return matrix.withScratch(async () => {
    const [members, starts] = [workspace.allocate(states * 4), workspace.allocate((states + 2) * 4)];
    const region = workspace.put(unknown);
    const count = kernel.findComponents(
      region,
      members,
      starts,
      workspace.allocate(states * 4),
      workspace.allocate(states * 12),
    );
    workspace.freeFrom(region);
    const solution = workspace.put(values);
    const earnings = rewards ? workspace.put(rewards) : workspace.allocate(states * 8);
    kernel.placeEquations(members, starts, solution, earnings, longRun, workspace.allocate(states * 4));

    const bounds = workspace.view(Uint32Array, starts, count + 1).slice();
    const sizeOf = (component: number): number => bounds[component + 1] - bounds[component];
    // Errors add up along a path of components, and only large ones are iterated.
    let large = 1;
    for (let component = 0; component < count; component++) if (sizeOf(component) ** 3 > CHEAP_ELIMINATION) large++;

    matrix.methods.add("elimination");
    for (let next = kernel.solveSingles(0, count); next < count; next = kernel.solveSingles(next + 1, count)) {
      await matrix.withScratch(() => solveComponent(matrix, next, sizeOf(next), TOLERANCE / large));
      await budget.pause({ activity: "solving", done: bounds[next], total: bounds[count], unit: "states" });
    }
    return workspace.view(Float64Array, solution, states).slice();
  });
}

async function solveComponent(matrix: Matrix, component: number, size: number, tolerance: number): Promise<void> {
  const { workspace, kernel } = matrix;
  const edges = kernel.selectComponent(component);
  const [starts, columns, weights, pairs, upperStarts] = [
    (size + 1) * 4,
    edges * 4,
    edges * 8,
    size * 16,
    (size + 1) * 8,
  ].map((bytes) => workspace.allocate(bytes));
  kernel.extractSystem(starts, columns, weights, pairs, upperStarts);
  const iterates = workspace.allocate(size * 32);
  let sweeps = 0;
  const iterateUpTo = async (mostSweeps: number): Promise<boolean> => {
    while (sweeps < mostSweeps) {
      kernel.sweep(iterates, sweeps++ === 0);
      if (sweeps % SWEEPS_BETWEEN_TESTS !== 0) continue;
      if (kernel.conclude(iterates, tolerance)) {
        matrix.methods.add("sound value iteration");
        matrix.relativeError += tolerance;
        return true;
      }
      await matrix.budget.pause({ activity: "solving", done: sweeps, unit: "sweeps" });
    }
    return false;
  };

  const work: number = kernel.eliminationWork.value;
  if (work > CHEAP_ELIMINATION && (await iterateUpTo((work * ITERATION_SHARE) / edges))) return;
  if (!(await eliminate(matrix, size))) await iterateUpTo(Infinity);
}

// Gives false if there is too little memory, or the numbers leave the range of doubles.
async function eliminate({ workspace, kernel, budget }: Matrix, size: number): Promise<boolean> {
  const upperBytes = kernel.eliminationEntries.value * 8;
  if (upperBytes + size * 32 > workspace.bytesLeft) return false;
  kernel.placeElimination(workspace.allocate(upperBytes), workspace.allocate(size * 8), workspace.allocate(size * 16));
  for (let row = kernel.eliminate(0, WORK_IN_A_SLICE); row < size; row = kernel.eliminate(row, WORK_IN_A_SLICE)) {
    if (row < 0) return false;
    await budget.pause({ activity: "eliminating", done: row, total: size, unit: "states" });
  }
  kernel.substitute();
  return true;
}
