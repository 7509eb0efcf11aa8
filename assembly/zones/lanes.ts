// The SIMD loops over difference-bound matrices, for lanes of type i8, i16 or i32.
//
// Entry (i, j) bounds clock i minus clock j, and clock 0 is always zero. "< c" is stored as 2c, "<= c" as 2c + 1, and no
// bound as the lane's largest value, so that a tighter bound is a smaller number. Rows are padded with "no bound" to
// whole vectors. Finite entries stay within half the lane's range, so that no sum of two wraps around; an entry that
// leaves it sets `overflowed`, and the host starts again with wider lanes.

export const AT_MOST_ZERO = 1;

export let dimension: u32 = 0;
export let rowBytes: u32 = 0;
export let zoneBytes: u32 = 0;
export let overflowed = false;
/** Room for one address for each row. */
let pendingRows: usize = 0;

export function shapeMatrices(clocks: u32, laneBytes: u32, scratch: usize): void {
  dimension = clocks + 1;
  rowBytes = (dimension * laneBytes + 15) & ~15;
  zoneBytes = dimension * rowBytes;
  pendingRows = scratch;
}

export function noteOverflow(): void {
  overflowed = true;
}


@inline
export function unbounded<T>(): i32 {
  return sizeof<T>() == 1 ? 0x7f : sizeof<T>() == 2 ? 0x7fff : 0x7fffffff;
}

/** The sum of two finite bounds, which is strict if either is. */
@inline
export function sum(left: i32, right: i32): i32 {
  return left + right - ((left | right) & 1);
}


@inline
function entry<T>(row: usize, column: u32): i32 {
  return i32(load<T>(row + column * sizeof<T>()));
}


@inline
function setEntry<T>(row: usize, column: u32, bound: i32): void {
  store<T>(row + column * sizeof<T>(), bound);
}


@inline
function splat<T>(value: i32): v128 {
  return v128.splat<T>(<T>value);
}

/** Tightens `row` by the paths that reach the clock of `pivot` within `bound`. */
@inline
function relax<T>(row: usize, pivot: usize, bound: i32): void {
  const none = splat<T>(unbounded<T>());
  const half = splat<T>(unbounded<T>() >> 1);
  const constant = splat<T>(bound & ~1);
  const strictness = splat<T>(bound | ~1);
  let signs = splat<T>(0);
  let offset: u32 = 0;
  do {
    const onward = v128.load(pivot + offset);
    const path = v128.bitselect(none, v128.add<T>(constant, v128.and(onward, strictness)), v128.eq<T>(onward, none));
    const tightest = v128.min<T>(v128.load(row + offset), path);
    v128.store(row + offset, tightest);
    signs = v128.or(signs, v128.andnot(v128.add<T>(tightest, half), v128.eq<T>(tightest, none)));
    offset += 16;
  } while (offset < rowBytes);
  if (v128.bitmask<T>(signs) != 0) overflowed = true;
}

/** Adds one constraint that is tighter than the zone's own and leaves it non-empty, and keeps it canonical. */
export function tighten<T>(zone: usize, left: u32, right: u32, bound: i32): void {
  const pivot = zone + right * rowBytes;
  for (let row = zone, end = zone + zoneBytes; row < end; row += rowBytes) {
    const first = entry<T>(row, left);
    if (first == unbounded<T>()) continue;
    const path = sum(first, bound);
    if (path < entry<T>(row, right)) relax<T>(row, pivot, path);
  }
}

/**
 * Lets time pass as far as `count` ceilings allow, each a clock and a bound of 32 bits. A shortest path passes clock 0
 * once, so one sweep serves all ceilings. Returns false if no valuation is below them.
 */
export function elapse<T>(zone: usize, ceilings: usize, count: u32): bool {
  const last = ceilings + count * 8;
  for (let at = ceilings; at < last; at += 8) {
    if (sum(entry<T>(zone, load<u32>(at)), load<i32>(at, 4)) < AT_MOST_ZERO) return false;
  }
  for (let row = zone + rowBytes, end = zone + zoneBytes; row < end; row += rowBytes) {
    let tightest = unbounded<T>();
    for (let at = ceilings; at < last; at += 8) {
      const first = entry<T>(row, load<u32>(at));
      if (first != unbounded<T>()) tightest = min(tightest, sum(first, load<i32>(at, 4)));
    }
    setEntry<T>(row, 0, unbounded<T>());
    if (tightest != unbounded<T>()) relax<T>(row, zone, tightest);
  }
  return true;
}

export function assign<T>(zone: usize, clock: u32, value: i32): void {
  const own = zone + clock * rowBytes;
  for (let offset: u32 = 0; offset < rowBytes; offset += 16) v128.store(own + offset, splat<T>(unbounded<T>()));
  relax<T>(own, zone, 2 * value + 1);
  for (let row = zone, end = zone + zoneBytes; row < end; row += rowBytes) {
    const ceiling = entry<T>(row, 0);
    setEntry<T>(row, clock, ceiling == unbounded<T>() ? ceiling : ceiling - 2 * value);
  }
}

/** Raises each lane of two rows to that of two others. */
@inline
export function raise<T>(rows: usize, others: usize): void {
  for (let offset: u32 = 0; offset < 2 * rowBytes; offset += 16) {
    v128.store(rows + offset, v128.max<T>(v128.load(rows + offset), v128.load(others + offset)));
  }
}

/** The lanes of the clocks that lie above their limit throughout the zone. A limit of -1 stands for none. */
@inline
function beyond<T>(floors: v128, limits: v128): v128 {
  return v128.lt<T>(floors, v128.sub<T>(splat<T>(AT_MOST_ZERO), v128.add<T>(limits, limits)));
}

/**
 * Extra+LU (Behrmann, Bouyer, Larsen and Pelánek, 2006). `limits` is a row of L and a row of U, and `mask` is room for
 * a row. Loosening never tightens another entry, so only rows that lost a bound above their L need a full closure.
 */
export function extrapolate<T>(zone: usize, limits: usize, mask: usize): void {
  const none = splat<T>(unbounded<T>());
  for (let offset: u32 = 0; offset < rowBytes; offset += 16) {
    v128.store(mask + offset, beyond<T>(v128.load(zone + offset), v128.load(limits + rowBytes + offset)));
  }
  let loosened = pendingRows;
  for (let clock: u32 = 1, row = zone + rowBytes; clock < dimension; clock++, row += rowBytes) {
    const lower = entry<T>(limits, clock);
    if (entry<T>(zone, clock) < 1 - 2 * lower) {
      for (let offset: u32 = 0; offset < rowBytes; offset += 16) v128.store(row + offset, none);
    } else {
      const largest = splat<T>(2 * lower + 1);
      let lost = splat<T>(0);
      for (let offset: u32 = 0; offset < rowBytes; offset += 16) {
        const kept = v128.bitselect(none, v128.load(row + offset), v128.load(mask + offset));
        const large = v128.gt<T>(kept, largest);
        lost = v128.or(lost, v128.andnot(large, v128.eq<T>(kept, none)));
        v128.store(row + offset, v128.bitselect(none, kept, large));
      }
      if (v128.any_true(lost)) {
        store<usize>(loosened, row);
        loosened += 4;
      }
    }
    setEntry<T>(row, clock, AT_MOST_ZERO);
  }
  let freed = splat<T>(0);
  for (let offset: u32 = 0; offset < rowBytes; offset += 16) {
    const upper = v128.load(limits + rowBytes + offset);
    const floor = v128.min<T>(v128.neg<T>(v128.add<T>(upper, upper)), splat<T>(AT_MOST_ZERO));
    v128.store(zone + offset, v128.bitselect(floor, v128.load(zone + offset), v128.load(mask + offset)));
    freed = v128.or(freed, v128.load(mask + offset));
  }
  if (v128.any_true(freed)) {
    for (let row = zone + rowBytes, end = zone + zoneBytes; row < end; row += rowBytes) {
      if (entry<T>(row, 0) != unbounded<T>()) relax<T>(row, zone, entry<T>(row, 0));
    }
  }
  if (loosened != pendingRows) closeRows<T>(zone, loosened);
}

// Floyd and Warshall's closure, on the pending rows alone.
function closeRows<T>(zone: usize, end: usize): void {
  for (let clock: u32 = 0, pivot = zone; clock < dimension; clock++, pivot += rowBytes) {
    for (let at = pendingRows; at < end; at += 4) {
      const row = load<usize>(at);
      const first = entry<T>(row, clock);
      if (first != unbounded<T>() && row != pivot) relax<T>(row, pivot, first);
    }
  }
}

/**
 * Writes the least matrix that a zone must reach in every entry for its aLU abstraction to hold `zone` (Herbreteau,
 * Srivathsan and Walukiewicz, 2012). Testing against it then costs no more than plain inclusion.
 */
export function leastSimulating<T>(least: usize, zone: usize, limits: usize): void {
  const anything = splat<T>(-unbounded<T>());
  for (let offset: u32 = 0; offset < rowBytes; offset += 16) {
    const floors = v128.load(zone + offset);
    const ignored = v128.or(
      beyond<T>(floors, v128.load(limits + rowBytes + offset)),
      v128.eq<T>(floors, splat<T>(unbounded<T>())),
    );
    const rounded = v128.and(v128.add<T>(floors, splat<T>(1)), splat<T>(~1));
    for (let clock: u32 = 0, at = offset; clock < dimension; clock++, at += rowBytes) {
      const lower = entry<T>(limits, clock);
      const needed = v128.min<T>(v128.load(zone + at), v128.add<T>(rounded, splat<T>(2 * lower)));
      v128.store(least + at, lower < 0 ? anything : v128.bitselect(anything, needed, ignored));
    }
  }
}


@inline
export function dominates<T>(larger: usize, smaller: usize): bool {
  for (let offset: u32 = 0; offset < zoneBytes; offset += 16) {
    if (v128.any_true(v128.lt<T>(v128.load(larger + offset), v128.load(smaller + offset)))) return false;
  }
  return true;
}
