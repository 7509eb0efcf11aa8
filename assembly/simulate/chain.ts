// Serves requests from a compiled or tabled chain, by the walk of the chain sampler.
import {
  enter,
  extendPath,
  flags,
  isTabled,
  isTimed,
  observed,
  startPath,
  steps as pathSteps,
} from "../chain-sampler/walk";
import { firedCommand, UNCHANGED } from "../shared/chain";
import { observationCount, OBSERVATIONS, row, setClocks, setEnded } from "./clocks";

// The flags of a state. A compiled chain has no STUCK, but tells after a step that the state has not changed.
export const WATCHED: u32 = 1;
const STUCK: u32 = 2;


@inline
export function resetChain(seed: f64): void {
  startPath(seed, 0);
  setClocks(0, 0);
  setEnded(false);
  observeAll();
}

/** Takes from 1 to `mostSteps` steps. It stops in a state with a `watched` flag, and at the latest after `moment`. */
@inline
export function advanceChain(watched: u32, moment: f64, mostSteps: f64): void {
  extendPath(watched | (isTabled ? STUCK : UNCHANGED), isTimed ? moment : ceil(moment), mostSteps);
  setClocks(pathSteps, enter);
  setEnded(isTabled ? (flags & STUCK) != 0 : firedCommand() < 0);
  observeAll();
}


@inline
function observeAll(): void {
  for (let index = 0; index < observationCount; index++) store<f64>(row + index * 8, observed(index), OBSERVATIONS);
}
