// Improves an order of places for a decision diagram by simulated annealing.
//
// A diagram is about exponentially wide in the number of transitions that have places on both sides of a level, so an
// order costs the sum of that exponential over its levels. A move takes a run of places, perhaps reversed, next to a
// place that shares a transition with one of its ends. All arrays hold 32-bit words.
import { exponential, randomBelow, startStream, uniform } from "../shared/random";

/** The most that one more transition across a level is taken to widen it. */
const STEEPEST = 1.4;
/** Where many transitions cross, each matters less: the widest level of the first order costs at most e to this power. */
const LARGEST_EXPONENT = 8.0;
const WORD: u32 = 4;

let places: u32 = 0;
let groupCount: u32 = 0;
/** The places of transition N lie in `members` from `starts[N]` up to `starts[N + 1]`. */
let starts: usize = 0;
let members: usize = 0;
let order: usize = 0;
let trial: usize = 0;
let positions: usize = 0;
/** By position, how many transitions begin there less how many end. */
let openings: usize = 0;
/** Doubles: the cost of a level by the transitions that cross it. */
let widths: usize = 0;
let cost: f64 = 0;
let widest: u32 = 0;

/** `region` holds the first order, and room for three times as much. `widthTable` has room for `groups` + 1 doubles. */
export function begin(
  placeCount: u32,
  groups: u32,
  startList: usize,
  memberList: usize,
  region: usize,
  widthTable: usize,
  seed: f64,
): void {
  places = placeCount;
  groupCount = groups;
  starts = startList;
  members = memberList;
  order = region;
  trial = order + places * WORD;
  positions = trial + places * WORD;
  openings = positions + places * WORD;
  widths = widthTable;
  startStream(seed, 0);
  costOf(order);
  const slope = min(Math.log(STEEPEST), LARGEST_EXPONENT / widest);
  for (let crossing: u32 = 0; crossing <= groups; crossing++)
    store<f64>(widths + crossing * 8, Math.exp(slope * crossing));
  cost = costOf(order);
}

/** Tries this many moves. One that raises the cost by the fraction `temperature` is taken about one time in three. */
export function anneal(moves: u32, temperature: f64): void {
  for (let move: u32 = 0; move < moves; move++) {
    if (!drawTrial()) continue;
    const trialCost = costOf(trial);
    if (trialCost > cost * (1 + temperature * exponential())) continue;
    cost = trialCost;
    memory.copy(order, trial, places * WORD);
  }
}


@inline
function at(array: usize, index: u32): u32 {
  return load<u32>(array + index * WORD);
}


@inline
function put(array: usize, index: u32, value: u32): void {
  store<u32>(array + index * WORD, value);
}

function costOf(candidate: usize): f64 {
  for (let position: u32 = 0; position < places; position++) put(positions, at(candidate, position), position);
  memory.fill(openings, 0, places * WORD);
  for (let group: u32 = 0; group < groupCount; group++) {
    let low = places;
    let high: u32 = 0;
    for (let member = at(starts, group); member < at(starts, group + 1); member++) {
      low = min(low, at(positions, at(members, member)));
      high = max(high, at(positions, at(members, member)));
    }
    put(openings, low, at(openings, low) + 1);
    put(openings, high, at(openings, high) - 1);
  }
  let sum: f64 = 0;
  widest = 1;
  for (let position: u32 = 0, crossing: u32 = 0; position < places; position++) {
    crossing += at(openings, position);
    widest = max(widest, crossing);
    sum += load<f64>(widths + crossing * 8);
  }
  return sum;
}

// Returns false if the move that was drawn is none.
function drawTrial(): bool {
  const group = randomBelow(groupCount);
  const end = positionOfSomeMember(group);
  const anchor = positionOfSomeMember(group) + randomBelow(2);
  // Short runs are as likely as long ones, by order of magnitude.
  const reach = u32(Math.pow(f64(places) / 4 + 1, uniform())) - 1;
  const isFirst = randomBelow(2) == 0;
  const first = isFirst ? end : end - min(end, reach);
  const last = isFirst ? min(places - 1, end + reach) : end;
  const reverses = randomBelow(2) == 0;
  const destination = anchor > first && anchor <= last ? first : anchor;
  if (destination == first && (!reverses || first == last)) return false;
  let size: u32 = 0;
  for (let position: u32 = 0; position <= places; position++) {
    if (position == destination) {
      for (let i: u32 = 0; i <= last - first; i++) put(trial, size++, at(order, reverses ? last - i : first + i));
    }
    if (position < first || (position > last && position < places)) put(trial, size++, at(order, position));
  }
  return true;
}

function positionOfSomeMember(group: u32): u32 {
  const place = at(members, at(starts, group) + randomBelow(at(starts, group + 1) - at(starts, group)));
  let position: u32 = 0;
  while (at(order, position) != place) position++;
  return position;
}
