// Alias tables (Walker; Vose) for a chain that has been built, so that a step is one draw and one lookup.
//
// A state has a header of 32 bytes: its flags (u32), its number (u32) and its mean stay (f64). Then come 2^k columns of 16
// bytes: a threshold (u64) and two handles (u32). The top k bits of a draw pick a column, which gives its first handle if
// the draw is below the threshold. A handle is the address of a state's columns, plus 32 - k in its low five bits.

/** A flag of a state that only loops on itself. */
export const ABSORBING: u32 = 1 << 29;

const HEADER_BYTES: u32 = 32;
const COLUMN_BYTES: u32 = 16;

let handles: usize = 0;


@inline
export function handleOf(state: u32): u32 {
  return load<u32>(handles + state * 4);
}


@inline
export function successorOf(handle: u32, bits: u64): u32 {
  const column = (handle & ~31) + (u32(bits >> 32) >> handle) * COLUMN_BYTES;
  return select<u32>(load<u32>(column, 8), load<u32>(column, 12), bits < load<u64>(column));
}


@inline
function headerOf(handle: u32): usize {
  return (handle & ~31) - HEADER_BYTES;
}


@inline
export function flagsOf(handle: u32): u32 {
  return load<u32>(headerOf(handle));
}


@inline
export function numberOf(handle: u32): u32 {
  return load<u32>(headerOf(handle), 4);
}


@inline
export function meanStayOf(handle: u32): f64 {
  return load<f64>(headerOf(handle), 8);
}

/**
 * Takes the self-loops out of a matrix in the solver's layout, but for those of absorbing states. Each exit rate becomes
 * that of really leaving, so a stay is as long as all the stays that it replaces: in distribution in a CTMC, and on
 * average in a DTMC.
 */
export function dropLoops(states: u32, rowStarts: usize, targets: usize, probabilities: usize, rates: usize): void {
  let kept: u32 = 0;
  for (let state: u32 = 0, first: u32 = 0; state < states; state++) {
    const end = load<u32>(rowStarts + state * 4, 4);
    let leaving: f64 = 0;
    for (let edge = first; edge < end; edge++) {
      if (load<u32>(targets + edge * 4) != state) leaving += load<f64>(probabilities + edge * 8);
    }
    const drops = isFinite(1 / (leaving * load<f64>(rates + state * 8)));
    const scale = drops ? leaving : 1;
    for (; first < end; first++) {
      const target = load<u32>(targets + first * 4);
      if (drops && target == state) continue;
      store<u32>(targets + kept * 4, target);
      store<f64>(probabilities + kept++ * 8, load<f64>(probabilities + first * 8) / scale);
    }
    store<u32>(rowStarts + state * 4, kept, 4);
    store<f64>(rates + state * 8, load<f64>(rates + state * 8) * scale);
  }
}

/** Writes each state's handle for a table at `table`, and gives the table's size. */
export function layOutTable(states: u32, rowStarts: usize, newHandles: usize, table: usize): u32 {
  handles = newHandles;
  let end = u32(table);
  for (let state: u32 = 0; state < states; state++) {
    const successors = load<u32>(rowStarts + state * 4, 4) - load<u32>(rowStarts + state * 4);
    const shift = clz(max<u32>(successors, 2) - 1);
    store<u32>(handles + state * 4, end + HEADER_BYTES + shift);
    end += HEADER_BYTES + (COLUMN_BYTES << (32 - shift));
  }
  return end - u32(table);
}

/** Fills the table from a matrix in the solver's layout, and a u32 of flags for each state. */
export function fillTable(
  states: u32,
  rowStarts: usize,
  targets: usize,
  probabilities: usize,
  rates: usize,
  flags: usize,
): void {
  for (let state: u32 = 0; state < states; state++) {
    const first = load<u32>(rowStarts + state * 4);
    const successors = load<u32>(rowStarts + state * 4, 4) - first;
    const header = headerOf(handleOf(state));
    const absorbs = successors == 1 && load<u32>(targets + first * 4) == state;
    store<u32>(header, load<u32>(flags + state * 4) | (absorbs ? ABSORBING : 0));
    store<u32>(header, state, 4);
    store<f64>(header, 1 / load<f64>(rates + state * 8), 8);
    fillColumns(handleOf(state), successors, targets + first * 4, probabilities + first * 8);
  }
}

// Until the end, a column holds its share as an f64 where 1 is a full column. Each short column is topped up from one
// donor, which moves right. A donor that falls short is topped up in its turn.
function fillColumns(handle: u32, successors: u32, targets: usize, probabilities: usize): void {
  const bits = 32 - (handle & 31);
  const columns: u32 = 1 << bits;
  const first: usize = handle & ~31;
  const end = first + columns * COLUMN_BYTES;
  for (let i: u32 = 0; i < columns; i++) {
    const own = handleOf(load<u32>(targets + min(i, successors - 1) * 4));
    store<f64>(first + i * COLUMN_BYTES, i < successors ? load<f64>(probabilities + i * 8) * columns : 0);
    store<u32>(first + i * COLUMN_BYTES, own, 8);
    store<u32>(first + i * COLUMN_BYTES, own, 12);
  }
  let donor = first;
  for (let next = first; next < end; next += COLUMN_BYTES) {
    for (let short = next; short <= next && load<f64>(short) < 1; short = donor) {
      while (donor < end && load<f64>(donor) < 1) donor += COLUMN_BYTES;
      if (donor == end) break;
      store<u32>(short, load<u32>(donor, 8), 12);
      store<f64>(donor, load<f64>(donor) - (1 - load<f64>(short)));
    }
  }
  const columnSpan = f64(u64(1) << (63 - bits)) * 2;
  for (let i: u32 = 0; i < columns; i++) {
    const share = load<f64>(first + i * COLUMN_BYTES);
    store<u64>(first + i * COLUMN_BYTES, (u64(i) << (64 - bits)) + (share < 1 ? u64(share * columnSpan) : 0));
  }
}
