// Runs the table look-ups of a state from a list. A long search has them unrolled into its compiled function instead,
// which is three times as fast but takes longer to make than a short search takes to run.

@unmanaged
class Lookup {
  wordOffset: u32;
  shift: u32;
  indexMask: u32;
  table: usize;
  /** The address of the mask word that the entry is ANDed into. */
  target: usize;
}

let lookups: usize = 0;
let lookupsEnd: usize = 0;
let targets: usize = 0;
let initialTargets: usize = 0;
/** 0 if the look-ups are unrolled. */
export let targetBytes: u32 = 0;

export function placeLookups(first: usize, end: usize, newTargets: usize, initial: usize, bytes: u32): void {
  lookups = first;
  lookupsEnd = end;
  targets = newTargets;
  initialTargets = initial;
  targetBytes = bytes;
}

export function runLookups(state: usize): void {
  for (let offset: u32 = 0; offset < targetBytes; offset += 8)
    store<u64>(targets + offset, load<u64>(initialTargets + offset));
  for (let address = lookups, end = lookupsEnd; address < end; address += offsetof<Lookup>()) {
    const lookup = changetype<Lookup>(address);
    const index = u32(load<u64>(state + lookup.wordOffset) >> u64(lookup.shift)) & lookup.indexMask;
    store<u64>(lookup.target, load<u64>(lookup.target) & load<u64>(lookup.table + index * 8));
  }
}
