// The forward step of Expand, Enlarge and Check (Geeraerts, Raskin and Van Begin, 2006).
//
// Each place counts up to a cap, or holds PLENTY. A count that passes the cap either widens to PLENTY, so that the search
// covers all that the net can, or is cut to the cap, so that the net covers all that the search does. A member holds what
// each place lacks: cap + 1 - count, or 0 for PLENTY. The minimal members are thus the maximal markings.
import { markingOf, Member, TOKENS_BYTES, tokensAt } from "./layout";
import { Arc, ARC_BYTES, firstArcOf, Rule } from "./net";
import { countSteps, endWith, MORE, offerChanged } from "./offers";

const PLENTY: u32 = 0xffffffff;


@unmanaged
class Counter {
  cap: u32;
  /** In the member being expanded. */
  tokens: u32;
}

const COUNTER_BYTES: u32 = 8;

export let isForward = false;
let rules: usize = 0;
let ruleCount: u32 = 0;
let counters: usize = 0;
let places: u32 = 0;
/** How many there are, and then each as its size and its Tokens. */
let targets: usize = 0;
let widens = false;

/** `ruleList` holds the addresses of all rules. */
export function turnForwards(
  ruleList: usize,
  ruleListSize: u32,
  counterTable: usize,
  placeCount: u32,
  targetList: usize,
  shouldWiden: bool,
): void {
  isForward = true;
  rules = ruleList;
  ruleCount = ruleListSize;
  counters = counterTable;
  places = placeCount;
  targets = targetList;
  widens = shouldWiden;
}

export function expandForwards(member: Member): i32 {
  for (let place: u32 = 0; place < places; place++) counterAt(place).tokens = PLENTY;
  for (let i: u32 = 0; i < member.size; i++) {
    const lacking = tokensAt(markingOf(member), i);
    counterAt(lacking.place).tokens = counterAt(lacking.place).cap + 1 - lacking.count;
  }
  countSteps(places + ruleCount + load<u32>(targets));
  if (coversTarget()) return endWith(member);
  let status = MORE;
  for (let i: u32 = 0; i < ruleCount && status == MORE; i++) {
    const rule = load<Rule>(rules + i * 4);
    if (consume(rule) && produce(rule)) status = offerChanged(member, rule);
  }
  return status;
}


@inline
function counterAt(place: u32): Counter {
  return changetype<Counter>(counters + place * COUNTER_BYTES);
}

function coversTarget(): bool {
  let target = targets + 4;
  for (let left = load<u32>(targets); left > 0; left--) {
    const size = load<u32>(target);
    let met: u32 = 0;
    while (met < size && counterAt(tokensAt(target + 4, met).place).tokens >= tokensAt(target + 4, met).count) met++;
    if (met == size) return true;
    target += 4 + size * TOKENS_BYTES;
  }
  return false;
}

// Sets what is left on each of the rule's places. Returns false if the rule is not enabled.
function consume(rule: Rule): bool {
  for (let at = firstArcOf(rule); at < rule.end; at += ARC_BYTES) {
    const arc = changetype<Arc>(at);
    const tokens = counterAt(arc.place).tokens;
    if (tokens < arc.consume + arc.read) return false;
    arc.left = tokens == PLENTY ? PLENTY : tokens - arc.consume;
  }
  return true;
}

// Sets what each of the rule's places then lacks. Returns false if none has gained.
function produce(rule: Rule): bool {
  let gains = false;
  for (let at = firstArcOf(rule); at < rule.end; at += ARC_BYTES) {
    const arc = changetype<Arc>(at);
    const counter = counterAt(arc.place);
    let sum = u64(arc.produce);
    let isPlenty = false;
    for (let source = arc.sources; source < arc.sourcesEnd; source += 4) {
      sum += load<Arc>(source).left;
      if (load<Arc>(source).left == PLENTY) isPlenty = true;
    }
    const tokens = isPlenty || (widens && sum > counter.cap) ? PLENTY : u32(min<u64>(sum, counter.cap));
    arc.count = tokens == PLENTY ? 0 : counter.cap + 1 - tokens;
    if (tokens > counter.tokens) gains = true;
  }
  return gains;
}
