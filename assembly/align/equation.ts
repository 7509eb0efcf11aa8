// The marking equation of the product of trace and net, whose optimum is a lower bound on the cost still to come.
//
// Split events cut the trace into blocks (van Dongen, 2018); without any, there is one block. A block has a column for
// the firings of each transition and, for each label, one for its model moves and one for its log moves. A split event
// has a column for each transition that could match it, and one for its log move. The rows of a block are:
// - one for each place: after the block, it holds what the split event needs or, after the last block, its final count;
// - one for each label: firings - model moves + log moves = the events still to come;
// - one for the split event that ends the block: its columns add up to 1 if it is still to come.
// A state of the search changes only the bounds of the rows, so one tableau serves them all.
import { solveInIntegers, solveRelaxed } from "./integer";
import { ANY_COUNT, end, first, item, net, setItem, SILENT, tokens } from "./net";
import { addCoefficient, boundRow, programBytes, setCost, startProgram } from "./simplex";

/** In `net.balance`: the equation says nothing of the place, gives an upper bound on its count, or gives its count. */
const UNKNOWN = 0;
const EXACT = 2;

let blocks = 0;
let rowsInBlock = 0;
let mustComplete = false;
let trace: usize = 0;
let traceLength = 0;
/** By event, its row; and by row, how many of its events lie from `countedFrom` on. */
let eventRows: usize = 0;
let remaining: usize = 0;
let countedFrom = 0;

function rowCount(splits: i32): i32 {
  return (splits + 1) * (net.placeCount + net.labelCount + 1);
}

function columnsInBlock(): i32 {
  const replacements = i32(first(net.replacements, net.labelCount) - first(net.replacements, 0)) >> 2;
  return net.transitionCount + 2 * net.labelCount + replacements;
}

function splitColumns(label: i32): i32 {
  return 1 + (i32(end(net.labelled, label) - first(net.labelled, label)) >> 2);
}

/** The most bytes that one copy of the program can take. */
export function equationBytes(splits: i32): f64 {
  let widest = 0;
  for (let label = 0; label < net.labelCount; label++) widest = max(widest, splitColumns(label));
  const columns = (splits + 1) * columnsInBlock() + splits * widest;
  return f64(rowCount(splits)) * columns > 1e8 ? Infinity : f64(programBytes(rowCount(splits), columns));
}

/** `counts` has one i32 for each event and each row. */
export function placeTrace(newTrace: usize, length: i32, counts: usize): void {
  trace = newTrace;
  traceLength = length;
  eventRows = counts;
  remaining = counts + (length << 2);
}

/** Builds the program in `block`. `splits` holds the positions of the split events, in rising order. */
export function buildEquation(block: usize, splits: usize, splitCount: i32, completes: bool): void {
  blocks = splitCount + 1;
  rowsInBlock = rowCount(0);
  mustComplete = completes;
  let columns = blocks * columnsInBlock();
  for (let split = 0; split < splitCount; split++) columns += splitColumns(item(trace, item(splits, split)));
  startProgram(block, rowCount(splitCount), columns);
  let column = 0;
  for (let index = 0; index < blocks; index++) {
    column = addBlock(index, column);
    if (index < splitCount) column = addSplitEvent(index, item(trace, item(splits, index)), column);
  }
}

/** Gives each event of the trace its row. It takes the splits with which the program was built. */
export function assignEvents(splits: usize): void {
  memory.fill(remaining, 0, (blocks * rowsInBlock) << 2);
  countedFrom = traceLength;
  for (let position = 0, block = 0; position < traceLength; position++) {
    const isSplit = block + 1 < blocks && item(splits, block) == position;
    setItem(eventRows, position, isSplit ? labelRow(block++, net.labelCount) : labelRow(block, item(trace, position)));
  }
}

/**
 * The bound in a marking, with the events from `position` on and perhaps the earlier one at `pending` still to come. It
 * is only as sharp as it takes to tell whether the cost is above `cutoff`.
 */
export function estimate(marking: usize, position: i32, pending: i32, cutoff: f64, inIntegers: bool): f64 {
  while (countedFrom > position) count(--countedFrom, 1);
  while (countedFrom < position) count(countedFrom++, -1);
  if (pending >= 0) count(pending, 1);
  for (let block = 0; block < blocks; block++) {
    boundPlaces(block, marking);
    for (let row = labelRow(block, 0), stop = (block + 1) * rowsInBlock; row < stop; row++) {
      boundRow(row, item(remaining, row), item(remaining, row));
    }
  }
  if (pending >= 0) count(pending, -1);
  return inIntegers ? solveInIntegers(cutoff) : solveRelaxed(cutoff);
}


@inline
function count(position: i32, change: i32): void {
  const row = item(eventRows, position);
  setItem(remaining, row, item(remaining, row) + change);
}


@inline
function labelRow(block: i32, label: i32): i32 {
  return block * rowsInBlock + net.placeCount + label;
}

function boundPlaces(block: i32, marking: usize): void {
  const isFinal = mustComplete && block == blocks - 1;
  const firstRow = block * rowsInBlock;
  for (let place = 0, places = net.placeCount; place < places; place++) {
    const balance = item(net.balance, place);
    if (balance == UNKNOWN) continue;
    const wanted = isFinal ? item(net.final, place) : ANY_COUNT;
    const least = f64(max(wanted, 0) - tokens(marking, place));
    boundRow(firstRow + place, least, balance == EXACT && wanted != ANY_COUNT ? least : Infinity);
  }
}

function addArcs(arcs: usize, transition: i32, sign: f64, block: i32, column: i32): void {
  for (let arc = first(arcs, transition); arc < end(arcs, transition); arc += 8) {
    const place = load<i32>(arc);
    if (item(net.balance, place) != UNKNOWN)
      addCoefficient(block * rowsInBlock + place, column, sign * load<i32>(arc, 4));
  }
}

function addBlock(block: i32, column: i32): i32 {
  for (let transition = 0; transition < net.transitionCount; transition++, column++) {
    if (item(net.dead, transition)) continue;
    for (let later = block; later < blocks; later++) addArcs(net.effect, transition, 1, later, column);
    const label = item(net.labels, transition);
    if (label != SILENT) addCoefficient(labelRow(block, label), column, 1);
  }
  for (let label = 0; label < net.labelCount; label++) {
    const row = labelRow(block, label);
    addDeviation(row, column++, item(net.banned, label) ? 0 : -1);
    addDeviation(row, column++, 1);
    for (let at = first(net.replacements, label); at < end(net.replacements, label); at += 4) {
      addCoefficient(labelRow(block, load<i32>(at)), column, -1);
      addDeviation(row, column++, 1);
    }
  }
  return column;
}

function addSplitEvent(block: i32, label: i32, column: i32): i32 {
  const row = labelRow(block, net.labelCount);
  for (let at = first(net.labelled, label); at < end(net.labelled, label); at += 4, column++) {
    addCoefficient(row, column, 1);
    addArcs(net.consume, load<i32>(at), -1, block, column);
    for (let later = block + 1; later < blocks; later++) addArcs(net.effect, load<i32>(at), 1, later, column);
  }
  addDeviation(row, column, 1);
  return column + 1;
}

function addDeviation(row: i32, column: i32, coefficient: f64): void {
  addCoefficient(row, column, coefficient);
  setCost(column, 1);
}
