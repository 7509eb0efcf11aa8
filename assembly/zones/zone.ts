// Operations on zones, at the lane width that the host chose. A zone is the address of a canonical matrix that is not
// empty; after an operation that returns false, its content is undefined. lanes.ts has the layout.
import { allocate } from "./host";
import {
  assign,
  AT_MOST_ZERO,
  dimension,
  dominates,
  elapse,
  extrapolate,
  leastSimulating,
  noteOverflow,
  raise,
  rowBytes,
  shapeMatrices,
  sum,
  tighten,
  zoneBytes,
} from "./lanes";

let laneBytes: u32 = 0;
/** The entry that stands for no bound. */
export let noBound: i32 = 0;
let rowMask: usize = 0;

export function shapeZones(clocks: u32, newLaneBytes: u32): void {
  laneBytes = newLaneBytes;
  noBound = i32.MAX_VALUE >> (32 - 8 * laneBytes);
  shapeMatrices(clocks, laneBytes, allocate(4 * clocks));
  rowMask = allocate(rowBytes);
}


@inline
export function boundOf(zone: usize, left: u32, right: u32): i32 {
  const row = zone + left * rowBytes;
  if (laneBytes == 1) return load<i8>(row + right);
  return laneBytes == 2 ? load<i16>(row + 2 * right) : load<i32>(row + 4 * right);
}

export function setBound(zone: usize, left: u32, right: u32, bound: i32): void {
  const row = zone + left * rowBytes;
  if (laneBytes == 1) store<i8>(row + right, bound);
  else if (laneBytes == 2) store<i16>(row + 2 * right, bound);
  else store<i32>(row + 4 * right, bound);
}

/** The bound on the opposite difference that holds exactly where this one fails. */
@inline
export function negated(bound: i32): i32 {
  return 1 - bound;
}

/** The bound itself if the lanes can hold it. Otherwise the search is void. */
@inline
export function fitted(bound: i32): i32 {
  if (abs(bound) <= noBound >> 1) return bound;
  noteOverflow();
  return AT_MOST_ZERO;
}

/** Copies whole vectors, which for a few of them is faster than `memory.copy`. */
@inline
export function copyVectors(to: usize, from: usize, bytes: u32): void {
  for (let offset: u32 = 0; offset < bytes; offset += 16) v128.store(to + offset, v128.load(from + offset));
}

export function copyZone(to: usize, from: usize): void {
  copyVectors(to, from, zoneBytes);
}

/** Makes the zone in which all clocks are zero. */
export function setToOrigin(zone: usize): void {
  for (let left: u32 = 0; left < dimension; left++) {
    for (let right: u32 = 0; right < rowBytes / laneBytes; right++) {
      setBound(zone, left, right, right < dimension ? AT_MOST_ZERO : noBound);
    }
  }
}

/** Whether some valuation of the zone meets the constraint. */
@inline
export function admits(zone: usize, left: u32, right: u32, bound: i32): bool {
  const back = boundOf(zone, right, left);
  return back == noBound || sum(back, bound) >= AT_MOST_ZERO;
}

export function constrain(zone: usize, left: u32, right: u32, bound: i32): bool {
  if (bound >= boundOf(zone, left, right)) return true;
  if (!admits(zone, left, right, bound)) return false;
  if (laneBytes == 1) tighten<i8>(zone, left, right, bound);
  else if (laneBytes == 2) tighten<i16>(zone, left, right, bound);
  else tighten<i32>(zone, left, right, bound);
  return true;
}

export function intersect(zone: usize, other: usize): bool {
  for (let left: u32 = 0; left < dimension; left++) {
    for (let right: u32 = 0; right < dimension; right++) {
      if (!constrain(zone, left, right, boundOf(other, left, right))) return false;
    }
  }
  return true;
}

export function letTimePass(zone: usize, ceilings: usize, count: u32): bool {
  if (laneBytes == 1) return elapse<i8>(zone, ceilings, count);
  return laneBytes == 2 ? elapse<i16>(zone, ceilings, count) : elapse<i32>(zone, ceilings, count);
}

/** Adds the valuations from which a delay leads into the zone. */
export function addPast(zone: usize): void {
  for (let clock: u32 = 1; clock < dimension; clock++) {
    let floor = AT_MOST_ZERO;
    for (let other: u32 = 1; other < dimension; other++) floor = min(floor, boundOf(zone, other, clock));
    setBound(zone, 0, clock, floor);
  }
}

export function setClock(zone: usize, clock: u32, value: i32): void {
  const fitting = fitted(2 * value + 1) >> 1;
  if (laneBytes == 1) assign<i8>(zone, clock, fitting);
  else if (laneBytes == 2) assign<i16>(zone, clock, fitting);
  else assign<i32>(zone, clock, fitting);
  if (value != 0) for (let other: u32 = 0; other < dimension; other++) checkEntry(boundOf(zone, other, clock));
}

function checkEntry(bound: i32): void {
  if (bound != noBound) fitted(bound);
}


@inline
export function raiseLimits(limits: usize, others: usize): void {
  if (laneBytes == 1) raise<i8>(limits, others);
  else if (laneBytes == 2) raise<i16>(limits, others);
  else raise<i32>(limits, others);
}

export function widen(zone: usize, limits: usize): void {
  if (laneBytes == 1) extrapolate<i8>(zone, limits, rowMask);
  else if (laneBytes == 2) extrapolate<i16>(zone, limits, rowMask);
  else extrapolate<i32>(zone, limits, rowMask);
}

/** Afterwards `includes(other, least)` tells whether each valuation of `zone` is simulated by one of `other`. */
export function prepareSimulation(least: usize, zone: usize, limits: usize): void {
  if (laneBytes == 1) leastSimulating<i8>(least, zone, limits);
  else if (laneBytes == 2) leastSimulating<i16>(least, zone, limits);
  else leastSimulating<i32>(least, zone, limits);
}


@inline
export function includes(larger: usize, smaller: usize): bool {
  if (laneBytes == 1) return dominates<i8>(larger, smaller);
  return laneBytes == 2 ? dominates<i16>(larger, smaller) : dominates<i32>(larger, smaller);
}
