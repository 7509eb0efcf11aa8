// The successors of a node: by a move, or by a delay that reaches or leaves a threshold.
import { recordAt } from "../shared/store";
import { allocate, showMove } from "./host";
import { zoneBytes } from "./lanes";
import { clearMove, forEachMove } from "./moves";
import { insert, Node } from "./nodes";
import { delay, invariant, limits, mayDelay, readInvariant, readLimits, restore, unpack } from "./state";
import { holds, NEVER, Side, tables, UNCHANGED } from "./tables";
import { constrain, copyZone, negated, setClock, setToOrigin, widen } from "./zone";

/** One zone for each threshold, and one to start from. */
let pieces: usize = 0;
let parent: Node | null = null;
let ordinal: u32 = 0;
let shows = false;
let stores = true;
let crosses = false;

export function prepareSuccessors(): void {
  pieces = allocate((tables.thresholds.length + 1) * zoneBytes);
}

/** Adds the nodes of the discrete state in hand at time zero. */
export function addInitial(): void {
  parent = null;
  shows = tables.shown != NEVER;
  setToOrigin(pieces);
  if (readInvariant()) split(pieces, 0, false);
}

export function enter(node: Node): void {
  unpack(recordAt(node.record));
}

/** Finds the successors of the node that was entered last. A replay shows them all, and stores none. */
export function expand(node: Node, replay: bool): void {
  parent = node;
  ordinal = 0;
  stores = !replay;
  shows = replay || holds(tables.shown);
  forEachMove(node.zone, arrive);
  if (tables.thresholds.length == 0 || !mayDelay()) return;
  clearMove();
  copyZone(pieces, node.zone);
  crosses = true;
  if (delayToThreshold(pieces)) split(pieces, 0, false);
  crosses = false;
  restore();
}

/**
 * Lets time pass just beyond the thresholds that clocks are at or, if there are none, up to the next ones. It leaves
 * the invariant of the locations in `invariant`.
 */
export function delayToThreshold(zone: usize): bool {
  const thresholds = tables.thresholds;
  readInvariant();
  if (!delay(zone)) return false;
  let leaves = false;
  for (let index: u32 = 0; index < thresholds.length; index++) {
    const threshold = thresholds.at(index);
    if (threshold.constraint.right == 0 && load<Side>(threshold.slot) == Side.At) leaves = true;
  }
  for (let index: u32 = 0; index < thresholds.length; index++) {
    const constraint = thresholds.at(index).constraint;
    const side = load<Side>(thresholds.at(index).slot);
    if (constraint.right != 0 || side == Side.Above) continue;
    const atMost = constraint.bound;
    const possible =
      side == Side.At
        ? constrain(zone, 0, constraint.left, negated(atMost))
        : constrain(zone, constraint.left, 0, leaves ? atMost - 1 : atMost);
    if (!possible) return false;
  }
  return true;
}

function arrive(zone: usize): bool {
  const slots = tables.clockSlots;
  for (let index: u32 = 0; index < slots.length; index++) {
    const value = load<i32>(slots.at(index));
    if (value != UNCHANGED) setClock(zone, index + 1, value);
  }
  split(zone, 0, false);
  return true;
}

// Settles each part of the zone that lies on one side of every threshold from `next` on.
function split(zone: usize, next: u32, sidesChanged: bool): void {
  if (next == tables.thresholds.length) {
    if (sidesChanged || !crosses) settle(zone);
    return;
  }
  const threshold = tables.thresholds.at(next);
  const piece = pieces + (next + 1) * zoneBytes;
  const before = load<Side>(threshold.slot);
  const constraints = invariant.length;
  for (let side = Side.Below; side <= Side.Above; side++) {
    copyZone(piece, zone);
    invariant.addSide(threshold, side);
    store<Side>(threshold.slot, side);
    if (invariant.restrict(piece, constraints)) split(piece, next + 1, sidesChanged || side != before);
    invariant.length = constraints;
  }
  store<Side>(threshold.slot, before);
}

function settle(zone: usize): void {
  if (!(mayDelay() ? delay(zone) : invariant.restrict(zone))) return;
  let node: Node | null = null;
  if (stores && !holds(tables.dropped)) {
    readLimits();
    widen(zone, limits);
    if (tables.thresholds.length > 0) keepDifferences(zone);
    node = insert(zone, parent, ordinal);
  }
  if (shows) showMove(changetype<usize>(parent), changetype<usize>(node), ordinal);
  ordinal++;
}

// Extrapolation is sound for guards on differences only if it does not carry a zone across one (Bengtsson and Yi, 2003).
function keepDifferences(zone: usize): void {
  for (let index: u32 = 0; index < invariant.length; index++) {
    const left = invariant.left(index);
    const right = invariant.right(index);
    if (left != 0 && right != 0) constrain(zone, left, right, invariant.bound(index));
  }
}
