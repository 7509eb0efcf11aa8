// The row that host, model and queries share: f64 cells as below, then one for each observation.

const STEPS: usize = 0;
const TIME: usize = 8;
/** Not zero once the run cannot go on. */
const ENDED: usize = 16;
/** A request to advance is served once either of these is reached. It takes at least one step, and may stop early. */
const UNTIL_STEP: usize = 24;
const UNTIL_TIME: usize = 32;
export const OBSERVATIONS: usize = 40;

// What the kernel asks of whoever runs the model.
export const FINISHED: i32 = 0;
export const RESET: i32 = 1;
export const ADVANCE: i32 = 2;
/** Nothing: just call again. */
export const CONTINUE: i32 = 3;

export let row: usize = 0;
export let observationCount: i32 = 0;
/** The steps of all runs so far that were only counted, since the run had ended. */
export let idleSteps: f64 = 0;

export function placeRow(address: usize, observations: i32): void {
  row = address;
  observationCount = observations;
}


@inline
export function steps(): f64 {
  return load<f64>(row, STEPS);
}


@inline
export function time(): f64 {
  return load<f64>(row, TIME);
}


@inline
export function ended(): bool {
  return load<f64>(row, ENDED) != 0;
}


@inline
export function untilStep(): f64 {
  return load<f64>(row, UNTIL_STEP);
}


@inline
export function untilTime(): f64 {
  return load<f64>(row, UNTIL_TIME);
}


@inline
export function setClocks(newSteps: f64, newTime: f64): void {
  store<f64>(row, newSteps, STEPS);
  store<f64>(row, newTime, TIME);
}


@inline
export function setEnded(hasEnded: bool): void {
  store<f64>(row, f64(hasEnded), ENDED);
}

/** Makes the latest step, which found nothing to do, the first of the rest. It began at `moment`. */
export function restSince(moment: f64): void {
  setClocks(steps(), moment + 1);
  setEnded(true);
  if (steps() > 1) idleSteps++;
}

/** Asks for steps, but none past `lastStep`. A run that has ended rests in its state, a unit of time for each step. */
@inline
export function advanceTo(step: f64, moment: f64, lastStep: f64): i32 {
  if (ended()) {
    const wanted = max(1, min(ceil(step - steps()), ceil(moment - time())));
    const idle = wanted < Infinity ? wanted : lastStep - steps();
    setClocks(steps() + idle, time() + idle);
    idleSteps += idle;
    return CONTINUE;
  }
  store<f64>(row, step < lastStep ? step : lastStep, UNTIL_STEP);
  store<f64>(row, moment, UNTIL_TIME);
  return ADVANCE;
}
