// Evaluates MultiQuaTEx queries on runs. The evaluation says what it needs of the model by a request. For a chain the
// kernel serves that itself, and for any other simulator the host does.
import { enter, extendPath, observed, startPath } from "../chain-sampler/walk";
import { advanceChain, resetChain, WATCHED } from "./chain";
import { ADVANCE, CONTINUE, FINISHED, RESET, steps, untilStep, untilTime } from "./clocks";
import { runSeed } from "./seeds";
import { evaluateLongRun } from "./steady";
import { evaluateRuns, watching } from "./transient";

export { fillTable, layOutTable } from "../chain-sampler/table";
export { placeWalk } from "../chain-sampler/walk";
export { placeChain, placeStarts } from "../shared/chain";
export { startStream, uniform } from "../shared/random";
export { idleSteps, placeRow } from "./clocks";
export { placeFrames } from "./frames";
export { runSeed, setRootSeed } from "./seeds";
export { areaOf, setGoal, startLongRun } from "./steady";
export { startRuns } from "./transient";

/** The steps of the runs that `serveChain` has left behind. */
export let earlierSteps: f64 = 0;

/** Takes in the row, and gives the next request. */
export function nextRequest(longRun: bool): i32 {
  return longRun ? evaluateLongRun() : evaluateRuns(false);
}

/** Serves requests for about `work` steps, where an evaluation counts as `cost`. Gives FINISHED or CONTINUE. */
export function serveChain(longRun: bool, work: f64, cost: f64): i32 {
  for (; work > 0; work -= cost) {
    const request = longRun ? evaluateLongRun() : evaluateRuns(true);
    const before = steps();
    if (request == ADVANCE) {
      const wanted = ceil(untilStep() - before);
      advanceChain(watching ? WATCHED : 0, untilTime(), wanted < work ? wanted : ceil(work));
      work -= steps() - before;
    } else if (request == RESET) {
      earlierSteps += before;
      resetChain(runSeed());
    } else if (request == FINISHED) {
      return FINISHED;
    }
  }
  return CONTINUE;
}

// For a host that records each step of a chain.

export function beginChainRun(seed: f64): void {
  startPath(seed, 0);
}

/** Takes one step, and gives the time. */
export function stepChain(): f64 {
  extendPath(0, Infinity, 1);
  return enter;
}

export function observeChain(index: u32): f64 {
  return observed(index);
}
