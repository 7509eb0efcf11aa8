// The chain that is being solved. Row s of the matrix has the edges from rowStarts[s] up to rowStarts[s + 1] (u32), each
// a target (u32) and a probability (f64). `rates` has each state's exit rate. A set of states is a byte for each, 0 or 1.

export let stateCount: u32 = 0;
export let rowStarts: usize = 0;
export let targets: usize = 0;
export let probabilities: usize = 0;
export let rates: usize = 0;

export function placeMatrix(
  states: u32,
  newRowStarts: usize,
  newTargets: usize,
  newProbabilities: usize,
  newRates: usize,
): void {
  stateCount = states;
  rowStarts = newRowStarts;
  targets = newTargets;
  probabilities = newProbabilities;
  rates = newRates;
}


@inline
export function wholeAt(array: usize, index: u32): u32 {
  return load<u32>(array + index * 4);
}


@inline
export function setWhole(array: usize, index: u32, value: u32): void {
  store<u32>(array + index * 4, value);
}


@inline
export function realAt(array: usize, index: u32): f64 {
  return load<f64>(array + index * 8);
}


@inline
export function setReal(array: usize, index: u32, value: f64): void {
  store<f64>(array + index * 8, value);
}


@inline
export function contains(set: usize, state: u32): bool {
  return load<u8>(set + state) != 0;
}
