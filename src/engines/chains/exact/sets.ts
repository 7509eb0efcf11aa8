/** A byte for each state: 1 if it is in the set, and otherwise 0. */
export type StateSet = Uint8Array;
/** A number for each state. */
export type Values = Float64Array;

export function setWhere(length: number, holds: (state: number) => boolean | number): StateSet {
  const set = new Uint8Array(length);
  for (let state = 0; state < length; state++) set[state] = holds(state) ? 1 : 0;
  return set;
}

export const everything = (length: number): StateSet => new Uint8Array(length).fill(1);
export const positive = (values: Values): StateSet => setWhere(values.length, (state) => values[state] > 0);
export const complement = (set: StateSet): StateSet => setWhere(set.length, (state) => !set[state]);
export const both = (one: StateSet, other: StateSet): StateSet =>
  setWhere(one.length, (state) => one[state] & other[state]);
export const without = (set: StateSet, removed: StateSet): StateSet =>
  setWhere(set.length, (state) => set[state] > removed[state]);
export const indicator = (set: StateSet): Values => new Float64Array(set);

export function membersOf(set: StateSet): Uint32Array {
  const members = new Uint32Array(set.length);
  let count = 0;
  for (let state = 0; state < set.length; state++) if (set[state]) members[count++] = state;
  return members.subarray(0, count);
}
