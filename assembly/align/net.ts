// The net, as tables that the host lays out, and its firing rule. A marking is one u16 for each place.

/** The label of a silent transition. */
export const SILENT: i32 = -1;
/** In `final`: the place may end with any count. */
export const ANY_COUNT: i32 = -1;
const MOST_TOKENS: u32 = 0xffff;

/**
 * Addresses, in the order in which the host writes them. An array holds one i32 for each key. A list table starts with
 * the byte offset of each key's list, and one more for the end; a list of arcs alternates place and weight.
 */
@unmanaged
export class Net {
  placeCount: i32;
  transitionCount: i32;
  labelCount: i32;
  /** Whether completion has a condition beyond `final`. */
  hasCondition: i32;
  // Arrays by transition.
  labels: usize;
  guarded: usize;
  dead: usize;
  // Arrays by place.
  final: usize;
  balance: usize;
  // An array by label.
  banned: usize;
  // Lists of arcs by transition. In `transfer` the pairs are from and to; `effect` is the most that a firing adds.
  consume: usize;
  produce: usize;
  inhibit: usize;
  transfer: usize;
  effect: usize;
  // Lists of places by transition. It watches a place if more tokens there can disable it or change what it does.
  orJoin: usize;
  orSplit: usize;
  reset: usize;
  lowered: usize;
  written: usize;
  watched: usize;
  // Lists of transitions by place.
  consumers: usize;
  raisers: usize;
  lowerers: usize;
  watchers: usize;
  // Lists by label: its transitions, the labels that it may stand for, and those that it may be swapped with.
  labelled: usize;
  replacements: usize;
  swaps: usize;
}

export let net: Net = changetype<Net>(0);

export function setNet(address: usize): void {
  net = changetype<Net>(address);
}


@external("model", "guardHolds")
declare function guardHolds(transition: i32, marking: usize): bool;


@inline
export function item(array: usize, key: i32): i32 {
  return load<i32>(array + (key << 2));
}


@inline
export function setItem(array: usize, key: i32, value: i32): void {
  store<i32>(array + (key << 2), value);
}


@inline
export function first(table: usize, key: i32): usize {
  return table + item(table, key);
}


@inline
export function end(table: usize, key: i32): usize {
  return table + item(table, key + 1);
}


@inline
export function tokens(marking: usize, place: i32): i32 {
  return load<u16>(marking + (place << 1));
}

/** The first input that holds too few tokens, or -1. */
export function lackingInput(transition: i32, marking: usize): i32 {
  for (let arc = first(net.consume, transition); arc < end(net.consume, transition); arc += 8) {
    if (tokens(marking, load<i32>(arc)) < load<i32>(arc, 4)) return load<i32>(arc);
  }
  return -1;
}

/** Whether inhibitors, an OR-join or a guard hold a transition back. */
export function isHeldBack(transition: i32, marking: usize): bool {
  for (let arc = first(net.inhibit, transition); arc < end(net.inhibit, transition); arc += 8) {
    if (tokens(marking, load<i32>(arc)) >= load<i32>(arc, 4)) return true;
  }
  let waits = first(net.orJoin, transition) < end(net.orJoin, transition);
  for (let at = first(net.orJoin, transition); at < end(net.orJoin, transition); at += 4) {
    if (tokens(marking, load<i32>(at)) > 0) waits = false;
  }
  return waits || (item(net.guarded, transition) != 0 && !guardHolds(transition, marking));
}

/** Set once a place would have held more tokens than a marking can say. */
export let overflowed = false;

export function clearOverflow(): void {
  overflowed = false;
}


@inline
function add(marking: usize, place: i32, change: i32): void {
  const sum = tokens(marking, place) + change;
  if (u32(sum) > MOST_TOKENS) overflowed = true;
  store<u16>(marking + (place << 1), sum);
}

/** Fires in place. The bits of `subset` choose an OR-split's outputs; `scratch` has room for one i32 a transfer. */
export function fire(transition: i32, subset: u32, marking: usize, scratch: usize): void {
  for (let arc = first(net.consume, transition); arc < end(net.consume, transition); arc += 8) {
    add(marking, load<i32>(arc), -load<i32>(arc, 4));
  }
  for (let at = first(net.orJoin, transition); at < end(net.orJoin, transition); at += 4) {
    if (tokens(marking, load<i32>(at)) > 0) add(marking, load<i32>(at), -1);
  }
  const transfers = first(net.transfer, transition);
  const transferCount = i32(end(net.transfer, transition) - transfers) >> 3;
  for (let index = 0; index < transferCount; index++)
    setItem(scratch, index, tokens(marking, item(transfers, 2 * index)));
  for (let at = first(net.reset, transition); at < end(net.reset, transition); at += 4) {
    store<u16>(marking + (load<i32>(at) << 1), 0);
  }
  for (let index = 0; index < transferCount; index++)
    add(marking, item(transfers, 2 * index + 1), item(scratch, index));
  for (let arc = first(net.produce, transition); arc < end(net.produce, transition); arc += 8) {
    add(marking, load<i32>(arc), load<i32>(arc, 4));
  }
  for (let at = first(net.orSplit, transition); subset != 0; at += 4, subset >>= 1)
    add(marking, load<i32>(at), subset & 1);
}
