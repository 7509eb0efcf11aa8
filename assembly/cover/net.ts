// The net as the host writes it.

@unmanaged
export class Place {
  /** 2^32 - 1 where any count is initial. */
  initial: u32;
  /** What a token here adds to a member's priority. */
  cost: u32;
  /** The addresses of the rules that can add tokens here. */
  producers: usize;
  producersEnd: usize;
}

/** Its Arcs follow it, sorted by place, up to `end`. */
@unmanaged
export class Rule {
  number: u32;
  end: usize;
  /** The last expansion that tried it. */
  tried: u32;
}

/** What a rule does to one place. Afterwards the place holds `produce` and what consumption left on its sources. */
@unmanaged
export class Arc {
  place: u32;
  consume: u32;
  /** What the rule needs here beyond `consume`. */
  read: u32;
  produce: u32;
  /** Addresses of the rule's Arcs. A place that is not reset is one of its own sources. */
  sources: usize;
  sourcesEnd: usize;
  /** Scratch: what the sources must supply, what consumption leaves here, and the count in the member to be offered. */
  wanted: u32;
  left: u32;
  count: u32;
}

const PLACE_BYTES: u32 = 16;
const RULE_BYTES: u32 = 12;
export const ARC_BYTES: u32 = 36;

let places: usize = 0;

export function usePlaces(table: usize): void {
  places = table;
}


@inline
export function placeAt(place: u32): Place {
  return changetype<Place>(places + place * PLACE_BYTES);
}


@inline
export function firstArcOf(rule: Rule): usize {
  return changetype<usize>(rule) + RULE_BYTES;
}
