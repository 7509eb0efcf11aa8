// Solves value(s) = gain(s) + sum of p(s, t) value(t), one strongly connected component at a time, successors first.
//
// A component is copied into a system of its own, numbered from 0 and without self-loops. Each row has a pair of f64s on
// its right-hand side. In an open component they are the value gained in one move, exits included, and the probability
// of leaving the component. A closed one has the reward and the time of a stay; its value is their long-run ratio.
import { probabilities, rates, realAt, rowStarts, setReal, setWhole, targets, wholeAt } from "./matrix";

export let size: u32 = 0;
export let isClosed: bool = false;
/** The entries that elimination would store, and a bound on its multiplications. */
export let eliminationEntries: f64 = 0;
export let eliminationWork: f64 = 0;

// The system's rows, laid out like the matrix, and its pairs.
export let starts: usize = 0;
export let columns: usize = 0;
export let weights: usize = 0;
export let pairs: usize = 0;
/** Where each row of the eliminated system starts, as an f64 count of entries. Row r has the columns from r + 1 on. */
export let upperStarts: usize = 0;

let members: usize = 0;
let componentStarts: usize = 0;
let values: usize = 0;
let rewards: usize = 0;
let rewardsOnlyWhenClosed: bool = false;
/** Each state's place in `members`, plus one. */
let places: usize = 0;
let firstPlace: u32 = 0;

/** `newRewards` has each state's reward for a unit of time. For long-run averages only closed components earn it. */
export function placeEquations(
  newMembers: usize,
  newComponentStarts: usize,
  newValues: usize,
  newRewards: usize,
  longRun: bool,
  newPlaces: usize,
): void {
  members = newMembers;
  componentStarts = newComponentStarts;
  values = newValues;
  rewards = newRewards;
  rewardsOnlyWhenClosed = longRun;
  places = newPlaces;
}

/** Solves components of one state, from `first` on, and gives the number of the first that is larger, or `end`. */
export function solveSingles(first: u32, end: u32): u32 {
  for (let component = first; component < end; component++) {
    const place = wholeAt(componentStarts, component);
    if (wholeAt(componentStarts, component + 1) - place > 1) return component;
    const state = wholeAt(members, place);
    let gain = rewardsOnlyWhenClosed ? 0 : realAt(rewards, state) / realAt(rates, state);
    let leaving: f64 = 0;
    for (let edge = wholeAt(rowStarts, state); edge < wholeAt(rowStarts, state + 1); edge++) {
      const target = wholeAt(targets, edge);
      if (target == state) continue;
      leaving += realAt(probabilities, edge);
      gain += realAt(probabilities, edge) * realAt(values, target);
    }
    setReal(values, state, leaving > 0 ? gain / leaving : realAt(rewards, state));
  }
  return end;
}

/** Makes a component the present one, and gives the number of its edges. */
export function selectComponent(component: u32): u32 {
  firstPlace = wholeAt(componentStarts, component);
  size = wholeAt(componentStarts, component + 1) - firstPlace;
  let edges: u32 = 0;
  for (let row: u32 = 0; row < size; row++) {
    const state = stateOf(row);
    setWhole(places, state, firstPlace + row + 1);
    edges += wholeAt(rowStarts, state + 1) - wholeAt(rowStarts, state);
  }
  isClosed = true;
  for (let row: u32 = 0; row < size && isClosed; row++) {
    const state = stateOf(row);
    for (let edge = wholeAt(rowStarts, state); edge < wholeAt(rowStarts, state + 1); edge++) {
      if (rowOf(wholeAt(targets, edge)) >= size) isClosed = false;
    }
  }
  return edges;
}

/** Copies the present component into these arrays. */
export function extractSystem(
  newStarts: usize,
  newColumns: usize,
  newWeights: usize,
  newPairs: usize,
  newUpperStarts: usize,
): void {
  starts = newStarts;
  columns = newColumns;
  weights = newWeights;
  pairs = newPairs;
  upperStarts = newUpperStarts;
  eliminationEntries = eliminationWork = 0;
  let lastColumn: u32 = 0;
  for (let row: u32 = 0; row < size; row++) {
    extractRow(row);
    let firstColumn = row;
    for (let entry = wholeAt(starts, row); entry < wholeAt(starts, row + 1); entry++) {
      firstColumn = min(firstColumn, wholeAt(columns, entry));
      lastColumn = max(lastColumn, wholeAt(columns, entry));
    }
    eliminationWork += eliminationEntries - realAt(upperStarts, firstColumn);
    setReal(upperStarts, row + 1, (eliminationEntries += max(lastColumn, row) - row));
  }
}

function extractRow(row: u32): void {
  const state = stateOf(row);
  const stay = 1 / realAt(rates, state);
  const first = wholeAt(starts, row);
  let end = first;
  let gain = isClosed || !rewardsOnlyWhenClosed ? realAt(rewards, state) * stay : 0;
  let exits: f64 = 0;
  let moves: f64 = 0;
  for (let edge = wholeAt(rowStarts, state); edge < wholeAt(rowStarts, state + 1); edge++) {
    const target = wholeAt(targets, edge);
    const probability = realAt(probabilities, edge);
    if (target == state) continue;
    moves += probability;
    if (rowOf(target) < size) {
      setWhole(columns, end, rowOf(target));
      setReal(weights, end++, probability);
    } else {
      exits += probability;
      gain += probability * realAt(values, target);
    }
  }
  for (let entry = first; entry < end; entry++) setReal(weights, entry, realAt(weights, entry) / moves);
  setWhole(starts, row + 1, end);
  v128.store(pairs + row * 16, f64x2(gain / moves, (isClosed ? stay : exits) / moves));
}


@inline
function stateOf(row: u32): u32 {
  return wholeAt(members, firstPlace + row);
}

// At least `size` for a state outside the present component.
@inline
function rowOf(state: u32): u32 {
  return wholeAt(places, state) - 1 - firstPlace;
}


@inline
export function setValue(row: u32, value: f64): void {
  setReal(values, stateOf(row), value);
}


@inline
export function pairAt(array: usize, row: u32): v128 {
  return v128.load(array + row * 16);
}


@inline
export function plusScaled(sum: v128, factor: f64, pair: v128): v128 {
  return f64x2.add(sum, f64x2.mul(f64x2.splat(factor), pair));
}
