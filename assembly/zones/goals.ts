// Finds the valuations of a node that meet a goal. Deadlock is a property of valuations: it is what remains of a zone
// when the past of every move is taken away.
import { Arena } from "./arena";
import { allocate } from "./host";
import { dimension, zoneBytes } from "./lanes";
import { edges, forEachMove } from "./moves";
import { Conjunction, delay, invariant, mayDelay, readInvariant, readSides } from "./state";
import { delayToThreshold } from "./successors";
import { Demand, Goal, Side, tables, UNCHANGED } from "./tables";
import { addPast, admits, boundOf, constrain, copyZone, fitted, includes, intersect, negated, noBound } from "./zone";

/** A list of zones, whose links are used again for the next node. */
@unmanaged
class Link {
  zone: usize;
  /** Room for the subtraction of `zone` from another. */
  rest: usize;
  next: Link | null;
}

let arena = changetype<Arena>(0);
let wanted = changetype<Conjunction>(0);
let piece: usize = 0;
let future: usize = 0;
/** The zones from which something can happen run from `firstLive` up to `endOfLive`, which is spare. */
let firstLive = changetype<Link>(0);
let endOfLive = changetype<Link>(0);
let delays = false;
let found: (zone: usize) => bool = () => false;

export function prepareGoals(): void {
  arena = Arena.create();
  wanted = Conjunction.create();
  piece = allocate(zoneBytes);
  future = allocate(zoneBytes);
  firstLive = newLink();
}

/** Calls `visitor` on zones that together hold the valuations that meet a goal, until it returns false. */
export function forEachGoalPiece(zone: usize, visitor: (zone: usize) => bool): bool {
  found = visitor;
  for (let index: u32 = 0; index < tables.goals.length; index++) {
    if (!meet(zone, tables.goals.at(index))) return false;
  }
  return true;
}

function meet(zone: usize, goal: Goal): bool {
  wanted.length = 0;
  if (!wanted.add(goal.guard)) return true;
  copyZone(piece, zone);
  readInvariant();
  readSides();
  if (!wanted.restrict(piece) || !invariant.restrict(piece)) return true;
  if (goal.demand == Demand.Nothing) return found(piece);
  delays = mayDelay();
  if (goal.demand == Demand.Idle) return !delays || hasCeiling() || found(piece);
  const allLive = !collectLive(goal.demand == Demand.Stuck);
  if (goal.demand != Demand.Live) return allLive || subtract(piece, firstLive);
  if (allLive) return found(piece);
  for (let link = firstLive; link != endOfLive; link = changetype<Link>(link.next)) {
    if (intersect(link.zone, piece) && !found(link.zone)) return false;
  }
  return true;
}

function hasCeiling(): bool {
  for (let index: u32 = 0; index < invariant.length; index++) {
    if (invariant.left(index) != 0 && invariant.right(index) == 0) return true;
  }
  return false;
}

// Returns false as soon as one zone holds the whole piece.
function collectLive(countsThresholds: bool): bool {
  endOfLive = firstLive;
  copyZone(future, piece);
  if (!countsThresholds) readInvariant();
  if (delays) delay(future);
  if (!forEachMove(future, addMove)) return false;
  if (!countsThresholds || !delays) return true;
  for (let index: u32 = 0; index < tables.thresholds.length; index++) {
    const threshold = tables.thresholds.at(index);
    const constraint = threshold.constraint;
    if (constraint.right != 0 || load<Side>(threshold.slot) == Side.Above) continue;
    copyZone(future, piece);
    const reaches = delayToThreshold(future) && constrain(future, 0, constraint.left, negated(constraint.bound - 1));
    if (reaches && !addLive(future)) return false;
  }
  return true;
}

// A move is possible where the target's invariant will hold once the clocks are set.
function addMove(zone: usize): bool {
  if (edges.at(0).observes) return true;
  for (let index: u32 = 0; index < invariant.length; index++) {
    const left = invariant.left(index);
    const right = invariant.right(index);
    const leftValue = valueSetFor(left);
    const rightValue = valueSetFor(right);
    const bound = fitted(invariant.bound(index) - 2 * max(leftValue, 0) + 2 * max(rightValue, 0));
    if (!constrain(zone, leftValue == UNCHANGED ? left : 0, rightValue == UNCHANGED ? right : 0, bound)) return true;
  }
  return addLive(zone);
}

function valueSetFor(clock: u32): i32 {
  return clock == 0 ? UNCHANGED : load<i32>(tables.clockSlots.at(clock - 1));
}

function addLive(zone: usize): bool {
  if (delays) addPast(zone);
  if (includes(zone, piece)) return false;
  copyZone(endOfLive.zone, zone);
  if (!endOfLive.next) endOfLive.next = newLink();
  endOfLive = changetype<Link>(endOfLive.next);
  return true;
}

function newLink(): Link {
  const link = changetype<Link>(arena.take(16));
  link.zone = arena.take(zoneBytes);
  link.rest = arena.take(zoneBytes);
  return link;
}

// Visits what is left of `zone`, which it uses up, without the live zones from `link` on.
function subtract(zone: usize, link: Link): bool {
  while (link != endOfLive && plainlyApart(zone, link.zone)) link = changetype<Link>(link.next);
  if (link == endOfLive) return found(zone);
  for (let left: u32 = 0; left < dimension; left++) {
    for (let right: u32 = 0; right < dimension; right++) {
      const bound = boundOf(link.zone, left, right);
      if (bound >= boundOf(zone, left, right)) continue;
      copyZone(link.rest, zone);
      constrain(link.rest, right, left, fitted(negated(bound)));
      if (!subtract(link.rest, changetype<Link>(link.next))) return false;
      if (!constrain(zone, left, right, bound)) return true;
    }
  }
  return true;
}

function plainlyApart(zone: usize, other: usize): bool {
  for (let left: u32 = 0; left < dimension; left++) {
    for (let right: u32 = 0; right < dimension; right++) {
      const bound = boundOf(other, left, right);
      if (bound != noBound && !admits(zone, left, right, bound)) return true;
    }
  }
  return false;
}
