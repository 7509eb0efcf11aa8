// The discrete state in hand, a vector of 32-bit slots, and what it demands of the clocks.
import { keyWords } from "../shared/store";
import { allocate } from "./host";
import { rowBytes } from "./lanes";
import { Guard, holds, Side, tables, Threshold, WAIVED } from "./tables";
import { admits, constrain, copyVectors, fitted, letTimePass, negated, raiseLimits, setBound } from "./zone";

/** A stack of constraints with their bounds worked out, each three words: left, right and bound. */
@unmanaged
export class Conjunction {
  length: u32;

  static create(): Conjunction {
    return changetype<Conjunction>(allocate(4 + 12 * tables.mostConstraints));
  }


  @inline left(index: u32): u32 {
    return load<u32>(changetype<usize>(this) + 12 * index, 4);
  }


  @inline right(index: u32): u32 {
    return load<u32>(changetype<usize>(this) + 12 * index, 8);
  }


  @inline bound(index: u32): i32 {
    return load<i32>(changetype<usize>(this) + 12 * index, 12);
  }


  @inline push(left: u32, right: u32, bound: i32): void {
    const at = changetype<usize>(this) + 12 * this.length++;
    store<u32>(at, left, 4);
    store<u32>(at, right, 8);
    store<i32>(at, fitted(bound), 12);
  }

  /** Adds a guard's constraints. Returns false if its condition fails. */
  @inline add(guard: Guard): bool {
    if (!holds(guard.condition)) return false;
    const constraints = guard.constraints;
    for (let index: u32 = 0; index < constraints.length; index++) {
      const constraint = constraints.at(index);
      const bound = constraint.bound;
      if (bound != WAIVED) this.push(constraint.left, constraint.right, bound);
    }
    return true;
  }

  addSide(threshold: Threshold, side: Side): void {
    const constraint = threshold.constraint;
    const atMost = constraint.bound;
    if (side != Side.Above) this.push(constraint.left, constraint.right, side == Side.At ? atMost : atMost - 1);
    if (side != Side.Below)
      this.push(constraint.right, constraint.left, negated(side == Side.At ? atMost - 1 : atMost));
  }

  /** Whether each constraint from `first` on, taken alone, leaves something of the zone. */
  @inline mayMeet(zone: usize, first: u32): bool {
    for (let index = first; index < this.length; index++) {
      if (!admits(zone, this.left(index), this.right(index), this.bound(index))) return false;
    }
    return true;
  }

  restrict(zone: usize, first: u32 = 0): bool {
    for (let index = first; index < this.length; index++) {
      if (!constrain(zone, this.left(index), this.right(index), this.bound(index))) return false;
    }
    return true;
  }
}

/** The invariants of the locations, perhaps followed by the sides of the thresholds. */
export let invariant = changetype<Conjunction>(0);
/** The rows L and U of the state, as `readLimits` leaves them. */
export let limits: usize = 0;
let ceilings: usize = 0;
let saved: usize = 0;

export function prepareState(): void {
  invariant = Conjunction.create();
  limits = allocate(2 * rowBytes);
  ceilings = allocate(8 * tables.mostConstraints);
  saved = allocate(tables.stateBytes);
}

export function pack(key: usize): void {
  const fields = tables.fields;
  let word: u64 = 0;
  let offset: u32 = 0;
  for (let index: u32 = 0; index < fields.length; index++) {
    const field = fields.at(index);
    if (field.wordOffset != offset) {
      store<u64>(key + offset, word);
      word = 0;
      offset = field.wordOffset;
    }
    word |= u64(u32(load<i32>(field.slot) - field.least)) << field.shift;
  }
  store<u64>(key + 8 * (keyWords - 1), word);
}

/** Makes a key the state in hand, and the one that `restore` returns to. */
export function unpack(key: usize): void {
  const fields = tables.fields;
  for (let index: u32 = 0; index < fields.length; index++) {
    const field = fields.at(index);
    store<i32>(field.slot, (u32(load<u64>(key + field.wordOffset) >> field.shift) & field.mask) + field.least);
  }
  copyVectors(saved, tables.state, tables.stateBytes);
}


@inline
export function restore(): void {
  copyVectors(tables.state, saved, tables.stateBytes);
}

/** Fills `invariant` from the locations. Returns false if the variables break one. */
export function readInvariant(): bool {
  invariant.length = 0;
  const processes = tables.processes;
  for (let index: u32 = 0; index < processes.length; index++) {
    if (!invariant.add(processes.at(index).location.invariant)) return false;
  }
  return true;
}

/** Confines `invariant` to the recorded side of each threshold. */
export function readSides(): void {
  for (let index: u32 = 0; index < tables.thresholds.length; index++) {
    const threshold = tables.thresholds.at(index);
    invariant.addSide(threshold, load<Side>(threshold.slot));
  }
}

export function readLimits(): void {
  copyVectors(limits, tables.limits, 2 * rowBytes);
  const processes = tables.processes;
  for (let index: u32 = 0; index < processes.length; index++) raiseLimits(limits, processes.at(index).location.limits);
  for (let index: u32 = 0; index < tables.lifetimes.length; index++) {
    const lifetime = tables.lifetimes.at(index);
    if (holds(lifetime.term)) continue;
    setBound(limits, 0, lifetime.clock, -1);
    setBound(limits, 1, lifetime.clock, -1);
  }
}

export function mayDelay(): bool {
  const processes = tables.processes;
  for (let index: u32 = 0; index < processes.length; index++) {
    if (holds(processes.at(index).location.urgent)) return false;
  }
  return true;
}

/** Cuts a zone down to `invariant`, and adds what a delay within it reaches. */
export function delay(zone: usize): bool {
  let count: u32 = 0;
  for (let index: u32 = 0; index < invariant.length; index++) {
    const left = invariant.left(index);
    if (left != 0 && invariant.right(index) == 0) {
      store<u32>(ceilings + 8 * count, left);
      store<i32>(ceilings + 8 * count++, invariant.bound(index), 4);
    } else if (!constrain(zone, left, invariant.right(index), invariant.bound(index))) {
      return false;
    }
  }
  return letTimePass(zone, ceilings, count);
}
