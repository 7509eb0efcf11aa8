// Serves requests from a compiled or tabled chain, by the walk of the chain sampler.
import {
  enter,
  extendPath,
  flags,
  isTabled,
  isTimed,
  leave,
  observed,
  startPath,
  steps as pathSteps,
} from "../chain-sampler/walk";
import { firedCommand, UNCHANGED } from "../shared/chain";
import { observationCount, OBSERVATIONS, restSince, row, setClocks, setEnded } from "./clocks";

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

/**
 * Takes from 1 to `mostSteps` steps. It stops in a state with a `watched` flag, and at the latest after `moment`.
 * The clocks are those of a host that takes the same steps one by one.
 */
@inline
export function advanceChain(watched: u32, moment: f64, mostSteps: f64): void {
  const wasStuck = (flags & STUCK) != 0;
  const stops = watched | (isTabled ? STUCK : UNCHANGED);
  let began = enter;
  if (isTabled || !isTimed) {
    extendPath(stops, isTimed ? moment : ceil(moment), mostSteps);
    if (!isTimed) began = enter - 1;
  } else {
    do {
      began = enter;
      extendPath(0, Infinity, 1);
    } while (--mostSteps > 0 && (flags & stops) == 0 && leave <= moment);
  }
  setClocks(pathSteps, enter);
  if (isTabled ? wasStuck : firedCommand() < 0) restSince(began);
  else setEnded((flags & STUCK) != 0);
  observeAll();
}


@inline
function observeAll(): void {
  for (let index = 0; index < observationCount; index++) store<f64>(row + index * 8, observed(index), OBSERVATIONS);
}
