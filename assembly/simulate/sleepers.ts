// A binary heap of estimates by the moment at which they wake: a u32 size, then the entries from index 1.
import { valueOf } from "./frames";


@inline
function entry(heap: usize, index: u32): u32 {
  return load<u32>(heap + index * 4);
}


@inline
export function firstWaking(heap: usize): f64 {
  return load<u32>(heap) == 0 ? Infinity : valueOf(entry(heap, 1));
}

export function putToSleep(heap: usize, estimate: u32): void {
  let index = load<u32>(heap) + 1;
  store<u32>(heap, index);
  for (; index > 1 && valueOf(entry(heap, index >> 1)) > valueOf(estimate); index >>= 1) {
    store<u32>(heap + index * 4, entry(heap, index >> 1));
  }
  store<u32>(heap + index * 4, estimate);
}

export function wakeFirst(heap: usize): u32 {
  const first = entry(heap, 1);
  const size = load<u32>(heap) - 1;
  const last = entry(heap, size + 1);
  store<u32>(heap, size);
  let index: u32 = 1;
  for (let child: u32 = 2; child <= size; child = index * 2) {
    if (child < size && valueOf(entry(heap, child + 1)) < valueOf(entry(heap, child))) child++;
    if (valueOf(entry(heap, child)) >= valueOf(last)) break;
    store<u32>(heap + index * 4, entry(heap, child));
    index = child;
  }
  store<u32>(heap + index * 4, last);
  return first;
}


@inline
export function isEmpty(heap: usize): bool {
  return load<u32>(heap) == 0;
}
