// Searches that ignore the probabilities. Arrays that the host hands over for scratch or output are all zeros.
import { contains, rowStarts, setWhole, stateCount, targets, wholeAt } from "./matrix";

const FINISHED: u32 = 0x80000000;

// The edges backwards: those into state s start at sourceStarts[s].
let sourceStarts: usize = 0;
let sources: usize = 0;

/** `newStarts` has room for two more entries than there are states, and `newSources` for all edges. */
export function reverseEdges(newStarts: usize, newSources: usize): void {
  sourceStarts = newStarts;
  sources = newSources;
  const edges = wholeAt(rowStarts, stateCount);
  for (let edge: u32 = 0; edge < edges; edge++) increment(newStarts, wholeAt(targets, edge) + 2);
  for (let state: u32 = 2; state < stateCount + 2; state++) {
    setWhole(newStarts, state, wholeAt(newStarts, state) + wholeAt(newStarts, state - 1));
  }
  for (let state: u32 = 0, edge: u32 = 0; state < stateCount; state++) {
    for (const end = wholeAt(rowStarts, state + 1); edge < end; edge++) {
      setWhole(newSources, increment(newStarts, wholeAt(targets, edge) + 1), state);
    }
  }
}

/**
 * Adds to `found` the states of `through` from which some path through it leads to `found`. With an array of counters in
 * `edgesFound`, it adds only those from which every path does.
 */
export function searchBackwards(found: usize, through: usize, queue: usize, edgesFound: usize): void {
  let length: u32 = 0;
  for (let state: u32 = 0; state < stateCount; state++) if (contains(found, state)) setWhole(queue, length++, state);
  for (let next: u32 = 0; next < length; next++) {
    const state = wholeAt(queue, next);
    for (let edge = wholeAt(sourceStarts, state), end = wholeAt(sourceStarts, state + 1); edge < end; edge++) {
      const source = wholeAt(sources, edge);
      if (contains(found, source) || !contains(through, source)) continue;
      if (edgesFound && increment(edgesFound, source) + 1 < wholeAt(rowStarts, source + 1) - wholeAt(rowStarts, source))
        continue;
      store<u8>(found + source, 1);
      setWhole(queue, length++, source);
    }
  }
}

/**
 * Finds the strongly connected components within `region` (Tarjan), and gives their number. Component c has the states
 * members[starts[c]] up to members[starts[c + 1]], in rising order, and its edges lead only to itself and earlier ones.
 * `starts` has two more entries than there are states; `marks` has one for each state, and `path` three.
 */
export function findComponents(region: usize, members: usize, starts: usize, marks: usize, path: usize): u32 {
  // A mark is 0 before the visit, then the lowest height on the stack that the state reaches, then FINISHED | component.
  const stack = members;
  let components: u32 = 0;
  let height: u32 = 0;
  for (let root: u32 = 0; root < stateCount; root++) {
    if (!contains(region, root) || wholeAt(marks, root) != 0) continue;
    let frame = path;
    enter(frame, root, stack, marks, ++height);
    while (frame >= path) {
      const state = load<u32>(frame);
      let edge = load<u32>(frame, 4);
      let lowest = wholeAt(marks, state);
      const end = wholeAt(rowStarts, state + 1);
      for (; edge < end; edge++) {
        const target = wholeAt(targets, edge);
        if (!contains(region, target)) continue;
        if (wholeAt(marks, target) == 0) break;
        lowest = min(lowest, wholeAt(marks, target));
      }
      setWhole(marks, state, lowest);
      if (edge < end) {
        store<u32>(frame, edge, 4);
        enter((frame += 12), wholeAt(targets, edge), stack, marks, ++height);
        continue;
      }
      if (lowest == load<u32>(frame, 8)) {
        setWhole(starts, components + 2, wholeAt(starts, components + 1) + height - lowest + 1);
        while (height >= lowest) setWhole(marks, wholeAt(stack, --height), FINISHED | components);
        components++;
      }
      frame -= 12;
    }
  }
  for (let state: u32 = 0; state < stateCount; state++) {
    if (contains(region, state)) setWhole(members, increment(starts, (wholeAt(marks, state) ^ FINISHED) + 1), state);
  }
  return components;
}

// A frame of the search path: the state, its next edge, and its height on the stack.
@inline
function enter(frame: usize, state: u32, stack: usize, marks: usize, height: u32): void {
  store<u32>(frame, state);
  store<u32>(frame, wholeAt(rowStarts, state), 4);
  store<u32>(frame, height, 8);
  setWhole(stack, height - 1, state);
  setWhole(marks, state, height);
}


@inline
function increment(array: usize, index: u32): u32 {
  const old = wholeAt(array, index);
  setWhole(array, index, old + 1);
  return old;
}
