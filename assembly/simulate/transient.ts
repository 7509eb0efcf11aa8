// Evaluates all estimates on the same runs. Within a run each open estimate is in one of three places: the list of those
// that look at every step or watch for certain states, or the heap of those asleep until a step, or until a time. So a curve of many points costs
// little more than its last point.
import { advanceTo, ended, FINISHED, RESET, row, steps, time } from "./clocks";
import { DONE, frameAt, frameCount, restart, resume, SLEEPS_UNTIL_STEP, SLEEPS_UNTIL_TIME, SPINS } from "./frames";
import { valueOf, WATCHES_UNTIL_STEP, WATCHES_UNTIL_TIME } from "./frames";
import { runSeed, selectRun } from "./seeds";
import { firstWaking, isEmpty, putToSleep, wakeFirst } from "./sleepers";

// A tally is these f64 cells. An estimate that fails in one run takes no part in later ones.
const COUNT: usize = 0;
const MEAN: usize = 8;
const SQUARES: usize = 16;
const LEAST: usize = 24;
const GREATEST: usize = 32;
/** Not zero once a result was neither 0 nor 1. */
const GENERAL: usize = 40;
const FAILURE: usize = 48;
const FAILED_SEED: usize = 56;
const TALLY_BYTES: usize = 64;

const TOO_LONG: f64 = 1;
const NEVER_STEPS: f64 = 2;
const NOT_FINITE: f64 = 3;

let tallies: usize = 0;
let awake: usize = 0;
let awakeCount: u32 = 0;
let byStep: usize = 0;
let byTime: usize = 0;
let nextRun: u32 = 0;
let endRun: u32 = 0;
let mostSteps: f64 = 0;
let inRun = false;
/** The first step and time that an awake estimate must see, and whether any must see the watched states before. */
let dueStep: f64 = 0;
let dueTime: f64 = 0;
export let watching = false;

/** `lists` has room for three times one more u32 than there are estimates. All memory starts as zeros. */
export function startRuns(newTallies: usize, lists: usize, first: u32, count: u32, stepLimit: f64): void {
  tallies = newTallies;
  awake = lists;
  byStep = lists + (frameCount + 1) * 4;
  byTime = lists + (frameCount + 1) * 8;
  nextRun = first;
  endRun = first + count;
  mostSteps = stepLimit;
}

/** Takes in the row, and gives the next request. `canWatch` tells that the model itself stops in watched states. */
@inline
export function evaluateRuns(canWatch: bool): i32 {
  if (inRun) {
    resumeAll();
    if (awakeCount > 0 || !isEmpty(byStep) || !isEmpty(byTime)) {
      const step = watching && !canWatch && !ended() ? steps() + 1 : earlier(dueStep, firstWaking(byStep));
      if (steps() < mostSteps) return advanceTo(step, earlier(dueTime, firstWaking(byTime)), mostSteps);
      giveUp();
    }
  }
  return beginRun();
}

function beginRun(): i32 {
  awakeCount = 0;
  for (let estimate: u32 = 0; estimate < frameCount; estimate++) {
    if (load<f64>(tallies + estimate * TALLY_BYTES, FAILURE) != 0) continue;
    restart(estimate);
    store<u32>(awake + awakeCount++ * 4, estimate);
  }
  inRun = nextRun < endRun && awakeCount > 0;
  if (!inRun) return FINISHED;
  selectRun(nextRun++);
  return RESET;
}


@inline
function resumeAll(): void {
  let due = awakeCount;
  while (!isEmpty(byStep) && firstWaking(byStep) <= steps()) store<u32>(awake + due++ * 4, wakeFirst(byStep));
  while (!isEmpty(byTime) && firstWaking(byTime) <= time()) store<u32>(awake + due++ * 4, wakeFirst(byTime));
  let kept: u32 = 0;
  dueStep = dueTime = Infinity;
  watching = false;
  for (let index: u32 = 0; index < due; index++) {
    const estimate = load<u32>(awake + index * 4);
    const status = resume(frameAt(estimate), row);
    if (status == DONE) record(estimate, valueOf(estimate));
    else if (status == SPINS) fail(estimate, NEVER_STEPS);
    else if (status == SLEEPS_UNTIL_STEP && valueOf(estimate) > steps()) putToSleep(byStep, estimate);
    else if (status == SLEEPS_UNTIL_TIME && valueOf(estimate) > time()) putToSleep(byTime, estimate);
    else store<u32>(awake + kept++ * 4, stayAwake(estimate, status));
  }
  awakeCount = kept;
}


@inline
function stayAwake(estimate: u32, status: i32): u32 {
  const moment = valueOf(estimate);
  if (status == WATCHES_UNTIL_STEP && moment > steps()) dueStep = earlier(dueStep, moment);
  else if (status == WATCHES_UNTIL_TIME && moment > time()) dueTime = earlier(dueTime, moment);
  else dueStep = steps() + 1;
  if (status >= WATCHES_UNTIL_STEP) watching = true;
  return estimate;
}

// Cheaper than `min`, which must care about NaN and the sign of zero.
@inline
function earlier(one: f64, other: f64): f64 {
  return one < other ? one : other;
}

// Welford's update.
function record(estimate: u32, value: f64): void {
  if (!isFinite(value)) return fail(estimate, NOT_FINITE);
  const tally = tallies + estimate * TALLY_BYTES;
  const count = load<f64>(tally, COUNT) + 1;
  const gap = value - load<f64>(tally, MEAN);
  const mean = load<f64>(tally, MEAN) + gap / count;
  store<f64>(tally, count, COUNT);
  store<f64>(tally, mean, MEAN);
  store<f64>(tally, load<f64>(tally, SQUARES) + gap * (value - mean), SQUARES);
  if (count == 1 || value < load<f64>(tally, LEAST)) store<f64>(tally, value, LEAST);
  if (count == 1 || value > load<f64>(tally, GREATEST)) store<f64>(tally, value, GREATEST);
  if (value * value != value) store<f64>(tally, 1, GENERAL);
}

function giveUp(): void {
  for (let index: u32 = 0; index < awakeCount; index++) fail(load<u32>(awake + index * 4), TOO_LONG);
  while (!isEmpty(byStep)) fail(wakeFirst(byStep), TOO_LONG);
  while (!isEmpty(byTime)) fail(wakeFirst(byTime), TOO_LONG);
}

function fail(estimate: u32, failure: f64): void {
  store<f64>(tallies + estimate * TALLY_BYTES, failure, FAILURE);
  store<f64>(tallies + estimate * TALLY_BYTES, runSeed(), FAILED_SEED);
}
