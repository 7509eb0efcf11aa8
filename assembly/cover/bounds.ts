// Bounds on weighted sums of tokens that hold in every reachable marking. What exceeds one cannot be covered.
//
// Weights and limits are whole numbers below 2^53 in doubles. A sum is exact until it passes 2^53, and so its limit.
import { tokensAt } from "./layout";


@unmanaged
class Bound {
  limit: f64;
  /** The sum so far, which is valid in the check numbered `check`. */
  sum: f64;
  check: u64;
}

/** A place's part in a bound. Those of one place form a list. */
@unmanaged
class Term {
  weight: f64;
  bound: Bound;
  next: usize;
}

const BOUND_BYTES: u32 = 24;
const TERM_BYTES: u32 = 16;

/** By place, the first of its terms. */
let firstTerms: usize = 0;
let top: usize = 0;
let end: usize = 0;
let newest: usize = 0;
let checks: u64 = 0;
/** Counts the terms added up, as a measure of work. */
export let additions: u32 = 0;

/** Takes a zeroed region: a word for each place, and then room for the bounds. */
export function placeBounds(region: usize, places: u32, bytes: u32): void {
  firstTerms = region;
  top = region + places * 4;
  end = region + bytes;
}

/** Begins a bound, to which `addTerm` then adds. Returns false if there is no room for it. */
export function addBound(limit: f64, terms: u32): bool {
  if (end - top < BOUND_BYTES + terms * TERM_BYTES) return false;
  newest = top;
  top += BOUND_BYTES;
  changetype<Bound>(newest).limit = limit;
  return true;
}

export function addTerm(place: u32, weight: f64): void {
  const term = changetype<Term>(top);
  term.weight = weight;
  term.bound = changetype<Bound>(newest);
  term.next = load<usize>(firstTerms + place * 4);
  store<usize>(firstTerms + place * 4, top);
  top += TERM_BYTES;
}

export function exceedsBound(marking: usize, size: u32): bool {
  const check = ++checks;
  for (let i: u32 = 0; i < size; i++) {
    const tokens = tokensAt(marking, i);
    for (let at = load<usize>(firstTerms + tokens.place * 4); at != 0; at = changetype<Term>(at).next) {
      const term = changetype<Term>(at);
      const bound = term.bound;
      bound.sum = (bound.check == check ? bound.sum : 0) + term.weight * f64(tokens.count);
      bound.check = check;
      additions++;
      if (bound.sum > bound.limit) return true;
    }
  }
  return false;
}
