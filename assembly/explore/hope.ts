// Tells whether a bit can still be reached from a state. The host asks along a run, from its end backwards, to find the
// step that was fatal. A state that was searched in vain stays marked, so all those questions together take one pass.
import { find, recordAt } from "../shared/store";
import { choicesOf, examine, fire, masks, nextTransition, NO_TRANSITION, wordAt } from "./net";
import { expanded } from "./search";

enum Hope {
  Lost = 0,
  Alive = 1,
  Unknown = 2,
}

/** `marks` has a byte for each state, `queue` room for `capacity` state numbers, and `scratch` for one state. */
export function hopeFrom(start: u32, bit: u32, marks: usize, queue: usize, capacity: u32, scratch: usize): Hope {
  store<u32>(queue, start);
  for (let head: u32 = 0, tail: u32 = 1; head < tail; head++) {
    const record = recordAt(load<u32>(queue + head * 4));
    if (examine(record)) return Hope.Unknown;
    if ((wordAt(masks, bit >> 6) >> u64(bit & 63)) & 1) return Hope.Alive;
    for (
      let transition = nextTransition(masks, 0);
      transition != NO_TRANSITION;
      transition = nextTransition(masks, transition + 1)
    ) {
      for (let choice: u32 = 1; choice <= choicesOf(transition); choice++) {
        fire(transition, choice, record, scratch);
        const successor = find(scratch);
        if (successor >= expanded || tail == capacity) return Hope.Unknown;
        if (load<bool>(marks + successor)) continue;
        store<bool>(marks + successor, true);
        store<u32>(queue + tail++ * 4, successor);
      }
    }
  }
  return Hope.Lost;
}
