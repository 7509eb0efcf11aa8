// Steps a vector of values backwards in time. With a uniform rate of 0, a step is one jump of the chain itself.
import { probabilities, rates, realAt, rowStarts, setReal, targets, wholeAt } from "./matrix";

/**
 * For the `count` states listed in `moving`: adds `weight` times `from` to `sums`, and writes to `to` the expected value
 * of `from` after one step of the uniformised chain. With `signsOnly` every positive value becomes 1. Gives whether any
 * value changed.
 */
export function advance(
  moving: usize,
  count: u32,
  uniformRate: f64,
  from: usize,
  to: usize,
  sums: usize,
  weight: f64,
  signsOnly: bool,
): bool {
  const edgeTargets = targets;
  const edgeProbabilities = probabilities;
  let changed = false;
  for (let i: u32 = 0; i < count; i++) {
    const state = wholeAt(moving, i);
    let expected: f64 = 0;
    for (let edge = wholeAt(rowStarts, state), end = wholeAt(rowStarts, state + 1); edge < end; edge++) {
      expected += realAt(edgeProbabilities, edge) * realAt(from, wholeAt(edgeTargets, edge));
    }
    const old = realAt(from, state);
    const moves = uniformRate > 0 ? realAt(rates, state) / uniformRate : 1;
    let value = moves * expected + (1 - moves) * old;
    if (signsOnly && value > 0) value = 1;
    if (value != old) changed = true;
    setReal(to, state, value);
    if (weight != 0) setReal(sums, state, realAt(sums, state) + weight * old);
  }
  return changed;
}
