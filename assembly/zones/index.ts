// Searches the zone graph of a network of timed automata.
import { forEachGoalPiece, prepareGoals } from "./goals";
import { showPiece } from "./host";
import { overflowed } from "./lanes";
import { edges, guard, prepareMoves } from "./moves";
import { Node, prepareNodes, takeWaiting } from "./nodes";
import { invariant, prepareState, readInvariant, readSides } from "./state";
import { enter, expand, prepareSuccessors } from "./successors";
import { holds, NEVER, setTables, tables, WAIVED } from "./tables";
import { boundOf, noBound, shapeZones } from "./zone";

export { indexRecords, placeStore, storedCount } from "../shared/store";
export { createdCount, keptCount, prepareKey } from "./nodes";
export { mayDelay } from "./state";
export { addInitial } from "./successors";

enum Outcome {
  More,
  Done,
  Overflow,
}

let current: Node | null = null;
let best: Node | null = null;
let bestMeasure = i32.MIN_VALUE;
let beyond: Node | null = null;

export function prepare(address: usize): void {
  setTables(address);
  shapeZones(tables.clocks, tables.laneBytes);
  prepareState();
  prepareMoves();
  prepareSuccessors();
  prepareGoals();
  prepareNodes();
}

/** Tests and expands up to `nodes` waiting nodes. */
export function search(nodes: u32): Outcome {
  for (let count: u32 = 0; count < nodes && !overflowed; count++) {
    const node = takeWaiting();
    if (!node) return Outcome.Done;
    current = node;
    enter(node);
    if (holds(tables.beyond)) beyond = node;
    else if (forEachGoalPiece(node.zone, measure)) expand(node, false);
    else if (!overflowed) return Outcome.Done;
  }
  return overflowed ? Outcome.Overflow : Outcome.More;
}

function measure(zone: usize): bool {
  const wanted = tables.measure;
  let value = WAIVED;
  if (wanted && wanted.term != NEVER) value = wanted.bound;
  else if (wanted && boundOf(zone, wanted.left, wanted.right) != noBound)
    value = boundOf(zone, wanted.left, wanted.right);
  if (!best || value > bestMeasure) {
    best = current;
    bestMeasure = value;
  }
  return value <= tables.enough;
}

/** The node at which the goal was met with the largest measure, or 0. */
export function bestNode(): usize {
  return changetype<usize>(best);
}

export function largestMeasure(): i32 {
  return bestMeasure;
}

/** A node that was left out because it is beyond the model, or 0. */
export function nodeBeyond(): usize {
  return changetype<usize>(beyond);
}

/** Makes a node's discrete state and invariant the ones in hand. */
export function inspect(node: usize): void {
  enter(changetype<Node>(node));
  readInvariant();
  readSides();
}

export function replayMoves(node: usize): void {
  enter(changetype<Node>(node));
  expand(changetype<Node>(node), true);
}

export function replayGoal(node: usize): void {
  enter(changetype<Node>(node));
  forEachGoalPiece(changetype<Node>(node).zone, (zone: usize): bool => {
    showPiece(zone);
    return true;
  });
}

export function entryOf(zone: usize, left: u32, right: u32): i32 {
  const bound = boundOf(zone, left, right);
  return bound == noBound ? WAIVED : bound;
}

export function edgesInHand(): usize {
  return changetype<usize>(edges);
}

export function guardInHand(): usize {
  return changetype<usize>(guard);
}

export function invariantInHand(): usize {
  return changetype<usize>(invariant);
}
