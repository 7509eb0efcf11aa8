// A dual simplex that is solved again and again as its bounds change.
//
// The variables are the columns, numbered from 0, and then one for each row, which equals the row's sum. No cost is
// negative, so the first basis (all rows) is dual feasible, and pivots keep it so: the objective is a lower bound at
// any moment. The tableau gives each basic variable, and in one more row the objective, in terms of the others. It is
// stored by column. All state lies in one block, so that a copy of the block is a snapshot.
//
// Coefficients and bounds are whole numbers, so every entry is a whole multiple of one over the basis's determinant
// (Cramer's rule). A pivot rounds what it writes to such a multiple: errors never pile up, and zeros stay zeros.

const TOLERANCE: f64 = 1e-7;
const NEGLIGIBLE: f64 = 1e-11;
/** After this many pivots for each row, Bland's rule takes over from the largest violation, since it cannot cycle. */
const PIVOTS_BEFORE_BLAND = 4;
const MOST_PIVOTS = 40;
/** No basis may have a larger determinant, so that an entry within the tolerance of zero is zero. */
const MOST_DETERMINANT: f64 = 1e6;


@unmanaged
class Variable {
  lower: f64;
  upper: f64;
  /** Its value while it is not basic, which is one of its bounds. */
  level: f64;
  /** Its row if it is basic; otherwise the complement of its column. */
  position: i32;
}

const VARIABLE_BYTES = 32;

export let columns = 0;
let rows = 0;
let columnBytes: usize = 0;
let blockBytes: usize = 0;
let tableau: usize = 0;
/** By row: the basic variable's value, and last the objective. */
let values: usize = 0;
let determinant: usize = 0;
let variables: usize = 0;
let variableOfRow: usize = 0;
let variableOfColumn: usize = 0;
/** The byte offsets of the pivot column's entries that are not zero. */
let nonZeros: usize = 0;
/** The row that showed the last program to have no solution. */
let infeasibleRow = 0;
/** Counts pivots, as a measure of work. */
export let pivotCount: u32 = 0;

export function programBytes(rowCount: i32, columnCount: i32): usize {
  return ((rowCount + 1) * (columnCount + 1) * 8 + (rowCount + 1 + columnCount) * (VARIABLE_BYTES + 8) + 8 + 15) & ~15;
}

/** Starts a program of zeros, whose columns may take any value from 0 up and whose rows must be 0. */
export function startProgram(block: usize, rowCount: i32, columnCount: i32): void {
  rows = rowCount;
  columns = columnCount;
  columnBytes = (rows + 1) << 3;
  blockBytes = programBytes(rows, columns);
  tableau = block;
  values = tableau + columns * columnBytes;
  determinant = values + columnBytes;
  variables = determinant + 8;
  variableOfRow = variables + (rows + columns) * VARIABLE_BYTES;
  variableOfColumn = variableOfRow + (rows << 2);
  nonZeros = variableOfColumn + (columns << 2);
  memory.fill(block, 0, blockBytes);
  store<f64>(determinant, 1);
  for (let column = 0; column < columns; column++) {
    variableAt(column).upper = Infinity;
    makeNonBasic(column, column);
  }
  for (let row = 0; row < rows; row++) makeBasic(columns + row, row);
}

/** Only before the first bound is set. */
export function addCoefficient(row: i32, column: i32, value: f64): void {
  const address = tableau + column * columnBytes + (row << 3);
  store<f64>(address, load<f64>(address) + value);
}

export function setCost(column: i32, cost: f64): void {
  addCoefficient(rows, column, cost);
}

/** Snapshot N lies N blocks behind the program. */
export function saveSnapshot(snapshot: i32): void {
  memory.copy(tableau + snapshot * blockBytes, tableau, blockBytes);
}

export function restoreSnapshot(snapshot: i32): void {
  memory.copy(tableau, tableau + snapshot * blockBytes, blockBytes);
}

/** Sets the bounds of a row's sum. Whether the upper one is finite must stay the same once the program is solved. */
@inline
export function boundRow(row: i32, lower: f64, upper: f64): void {
  const variable = variableAt(columns + row);
  variable.upper = upper;
  if (variable.lower != lower) moveLowerBound(variable, lower);
}

/** Narrows a column's range. The column must not rest at an upper bound. */
export function narrowColumn(column: i32, lower: f64, upper: f64): void {
  const variable = variableAt(column);
  variable.upper = min(variable.upper, upper);
  if (lower > variable.lower) moveLowerBound(variable, lower);
}

export function valueOf(column: i32): f64 {
  const variable = variableAt(column);
  return variable.position < 0 ? variable.level : load<f64>(values + (variable.position << 3));
}

/**
 * The least objective, or Infinity if there is no solution. It stops early, with a lower bound, once that is above
 * `cutoff`, or if pivots or precision run out.
 */
export function solve(cutoff: f64): f64 {
  for (let pivots = 0; pivots <= MOST_PIVOTS * rows && objective() <= cutoff; pivots++) {
    const byBland = pivots > PIVOTS_BEFORE_BLAND * rows;
    const row = leavingRow(byBland);
    if (row < 0) break;
    const leaving = variableAt(load<i32>(variableOfRow + (row << 2)));
    const mustRise = load<f64>(values + (row << 3)) < leaving.lower;
    const column = enteringColumn(row, mustRise, byBland);
    if (column < 0) {
      infeasibleRow = row;
      return Infinity;
    }
    const entry = load<f64>(tableau + column * columnBytes + (row << 3));
    if (load<f64>(determinant) * abs(entry) > MOST_DETERMINANT) break;
    leaving.level = mustRise ? leaving.lower : leaving.upper;
    pivot(row, column, leaving.level);
  }
  return objective();
}


@inline
function objective(): f64 {
  return load<f64>(values + (rows << 3));
}

/** After `solve` found no solution: this row's weight in the combination of rows that shows it, up to a common sign. */
export function weightInRefutation(row: i32): f64 {
  const position = variableAt(columns + row).position;
  if (position >= 0) return f64(position == infeasibleRow);
  return -load<f64>(tableau + ~position * columnBytes + (infeasibleRow << 3));
}


@inline
function variableAt(index: i32): Variable {
  return changetype<Variable>(variables + index * VARIABLE_BYTES);
}

function makeBasic(variable: i32, row: i32): void {
  store<i32>(variableOfRow + (row << 2), variable);
  variableAt(variable).position = row;
}

function makeNonBasic(variable: i32, column: i32): void {
  store<i32>(variableOfColumn + (column << 2), variable);
  variableAt(variable).position = ~column;
}

function moveLowerBound(variable: Variable, lower: f64): void {
  variable.lower = lower;
  if (variable.position >= 0) return;
  moveAlong(~variable.position, lower - variable.level);
  variable.level = lower;
}

function moveAlong(column: i32, distance: f64): void {
  const entries = tableau + column * columnBytes;
  const factor = f64x2.splat(distance);
  let offset: usize = 0;
  for (; offset + 16 <= columnBytes; offset += 16) {
    v128.store(values + offset, f64x2.add(v128.load(values + offset), f64x2.mul(factor, v128.load(entries + offset))));
  }
  if (offset < columnBytes)
    store<f64>(values + offset, load<f64>(values + offset) + distance * load<f64>(entries + offset));
}

function leavingRow(byBland: bool): i32 {
  let chosen = -1;
  let best: f64 = -Infinity;
  for (let row = 0; row < rows; row++) {
    const index = load<i32>(variableOfRow + (row << 2));
    const value = load<f64>(values + (row << 3));
    const below = variableAt(index).lower - value;
    const above = value - variableAt(index).upper;
    if (below <= TOLERANCE && above <= TOLERANCE) continue;
    const merit = byBland ? f64(-index) : below > above ? below : above;
    if (merit <= best) continue;
    best = merit;
    chosen = row;
  }
  return chosen;
}

// The column that mends the row at the least cost. Among equals, the largest entry is the safest to divide by.
function enteringColumn(row: i32, mustRise: bool, byBland: bool): i32 {
  let chosen = -1;
  let leastRatio: f64 = Infinity;
  let best: f64 = 0;
  for (let column = 0, entries = tableau; column < columns; column++, entries += columnBytes) {
    const entry = load<f64>(entries + (row << 3));
    if (abs(entry) <= TOLERANCE) continue;
    const index = load<i32>(variableOfColumn + (column << 2));
    const variable = variableAt(index);
    const canMove = entry > 0 == mustRise ? variable.level < variable.upper : variable.level > variable.lower;
    if (!canMove) continue;
    const ratio = abs(load<f64>(entries + (rows << 3)) / entry);
    const merit = byBland ? f64(-index) : abs(entry);
    if (ratio > leastRatio + NEGLIGIBLE || (ratio >= leastRatio - NEGLIGIBLE && merit <= best)) continue;
    leastRatio = ratio;
    best = merit;
    chosen = column;
  }
  return chosen;
}

// The tableau of a net stays sparse, so only entries whose row and column both meet the pivot's are touched.
function pivot(row: i32, column: i32, target: f64): void {
  pivotCount++;
  const source = tableau + column * columnBytes;
  const rowOffset: usize = row << 3;
  const entry = load<f64>(source + rowOffset);
  const entering = load<i32>(variableOfColumn + (column << 2));
  const distance = (target - load<f64>(values + rowOffset)) / entry;
  const scale = nearest(load<f64>(determinant) * abs(entry));
  const unit = 1 / scale;
  store<f64>(determinant, scale);
  store<f64>(values + rowOffset, variableAt(entering).level + distance);
  let last = nonZeros;
  for (let offset: usize = 0; offset < columnBytes; offset += 8) {
    const value = load<f64>(source + offset);
    if (value == 0 || offset == rowOffset) continue;
    store<f64>(values + offset, rounded(load<f64>(values + offset) + distance * value, scale, unit));
    store<f64>(source + offset, rounded(value / entry, scale, unit));
    store<usize>(last, offset);
    last += 4;
  }
  for (let other = tableau, stop = values, first = nonZeros; other < stop; other += columnBytes) {
    const factor = load<f64>(other + rowOffset);
    if (factor == 0 || other == source) continue;
    for (let at = first; at < last; at += 4) {
      const offset = load<usize>(at);
      store<f64>(other + offset, rounded(load<f64>(other + offset) - factor * load<f64>(source + offset), scale, unit));
    }
    store<f64>(other + rowOffset, rounded(-factor / entry, scale, unit));
  }
  store<f64>(source + rowOffset, rounded(1 / entry, scale, unit));
  makeNonBasic(load<i32>(variableOfRow + (row << 2)), column);
  makeBasic(entering, row);
}


@inline
function rounded(value: f64, scale: f64, unit: f64): f64 {
  return nearest(value * scale) * unit;
}
