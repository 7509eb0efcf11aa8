// Evaluates MultiQuaTEx queries on runs. The evaluation says what it needs of the model by a request. For a chain the
// kernel serves that itself, and for any other simulator the host does.
import { advanceChain, resetChain, WATCHED } from "./chain";
import { ADVANCE, CONTINUE, FINISHED, RESET, steps, untilStep, untilTime } from "./clocks";
import { runSeed } from "./seeds";
import { evaluateLongRun } from "./steady";
import { evaluateRuns, watching } from "./transient";

export { fillTable, layOutTable } from "../chain-sampler/table";
export { placeWalk, tabledState } from "../chain-sampler/walk";
export { listSuccessors, placeChain, placeStarts, visit } from "../shared/chain";
export { startStream, uniform } from "../shared/random";
export { idleSteps, placeRow } from "./clocks";
export { placeFrames } from "./frames";
export { beginChainRun, followTo, observeChain, stepChain } from "./recording";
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
