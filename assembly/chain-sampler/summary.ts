// Sums up the outcomes of a block. Paths that are undecided or infinite count as 0, and are also counted apart.
import { BLOCK, outcomes } from "./monitors";

export let sum: f64 = 0;
/** The sum of squared deviations from the mean. */
export let squares: f64 = 0;
export let undecided: u32 = 0;
export let infinite: u32 = 0;

export function summarise(monitor: u32, paths: u32): void {
  const first = outcomes + monitor * BLOCK * 8;
  const end = first + paths * 8;
  let total: f64 = 0;
  undecided = infinite = 0;
  for (let at = first; at < end; at += 8) {
    const outcome = load<f64>(at);
    if (outcome < Infinity) total += outcome;
    else if (isNaN(outcome)) undecided++;
    else infinite++;
  }
  const mean = total / paths;
  let deviations: f64 = 0;
  for (let at = first; at < end; at += 8) {
    const deviation = (load<f64>(at) < Infinity ? load<f64>(at) : 0) - mean;
    deviations += deviation * deviation;
  }
  sum = total;
  squares = deviations;
}

/** Adds the outcomes, which range from 0 to `highest`, to the f64 counts of `bins` bins of equal width. */
export function addToHistogram(monitor: u32, paths: u32, counts: usize, bins: u32, highest: f64): void {
  for (let path: u32 = 0; path < paths; path++) {
    const share = highest > 0 ? load<f64>(outcomes + (monitor * BLOCK + path) * 8) / highest : 0;
    const bin = counts + min(u32(share * bins), bins - 1) * 8;
    store<f64>(bin, load<f64>(bin) + 1);
  }
}
