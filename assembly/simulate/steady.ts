// Integrates each estimate's value over the time of one run. A state's value counts for as long as the state lasts.
// Each estimate has three f64 cells: the integral up to the latest step, and its value before and after that step.
import { advanceTo, ended, FINISHED, RESET, row, steps, time } from "./clocks";
import { DONE, frameAt, frameCount, restart, resume, valueOf } from "./frames";
import { selectRun } from "./seeds";

const AREA: usize = 0;
const BEFORE: usize = 8;
const AFTER: usize = 16;
const CELL_BYTES: usize = 24;

let cells: usize = 0;
let mustReset = false;
let countedSteps: f64 = 0;
let countedTime: f64 = 0;
let goalStep: f64 = 0;
let goalTime: f64 = 0;

export function startLongRun(newCells: usize, run: u32): void {
  cells = newCells;
  memory.fill(cells, 0, frameCount * CELL_BYTES);
  selectRun(run);
  mustReset = true;
  countedSteps = -1;
  countedTime = 0;
}

export function setGoal(step: f64, moment: f64): void {
  goalStep = step;
  goalTime = moment;
}

/** Takes in the row, and gives the next request. */
@inline
export function evaluateLongRun(): i32 {
  if (mustReset) {
    mustReset = false;
    return RESET;
  }
  if (steps() > countedSteps) integrate();
  if (steps() >= goalStep || time() >= goalTime) return FINISHED;
  return advanceTo(ended() ? goalStep : steps() + 1, goalTime, Infinity);
}

/** The integral up to the goal's time, which the latest step has reached or passed. */
export function areaOf(estimate: u32): f64 {
  const cell = cells + estimate * CELL_BYTES;
  return load<f64>(cell, AREA) - load<f64>(cell, BEFORE) * (countedTime - goalTime);
}


@inline
function integrate(): void {
  const duration = time() - countedTime;
  countedSteps = steps();
  countedTime = time();
  for (let estimate: u32 = 0; estimate < frameCount; estimate++) {
    const cell = cells + estimate * CELL_BYTES;
    const before = load<f64>(cell, AFTER);
    store<f64>(cell, load<f64>(cell, AREA) + before * duration, AREA);
    store<f64>(cell, before, BEFORE);
    restart(estimate);
    store<f64>(cell, resume(frameAt(estimate), row) == DONE ? valueOf(estimate) : NaN, AFTER);
  }
}
