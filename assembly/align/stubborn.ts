// Stubborn sets (Valmari, 1990). Every way to a goal must fire one of the seeds. The set is closed so that the first of
// its members on such a way is enabled now, and can be fired first without changing the cost or the marking reached.
import { ANY_COUNT, end, first, isHeldBack, item, lackingInput, net, setItem, tokens } from "./net";


@external("model", "isComplete")
declare function isComplete(marking: usize): bool;

/** By transition: the round in which it last joined the set, doubled, plus one if it is enabled. */
let stamps: usize = 0;
let members: usize = 0;
let memberCount = 0;
let round = 0;

/** Takes a region of two i32 for each transition. */
export function placeStubbornSet(region: usize): void {
  stamps = region;
  members = region + (net.transitionCount << 2);
}


@inline
export function isEnabledMember(transition: i32): bool {
  return item(stamps, transition) == round + 1;
}

/** Finds the set for firing a transition with this label. */
export function closeForLabel(label: i32, marking: usize): void {
  startRound();
  addAll(net.labelled, label);
  close(marking);
}

/** Finds the set for completing, unless the marking is complete already. */
export function closeForCompletion(marking: usize): bool {
  startRound();
  let short = -1;
  let over = -1;
  for (let place = net.placeCount - 1; place >= 0; place--) {
    const wanted = item(net.final, place);
    if (wanted == ANY_COUNT) continue;
    if (tokens(marking, place) > wanted) over = place;
    else if (tokens(marking, place) < wanted) short = place;
  }
  if (over >= 0) addAll(net.lowerers, over);
  else if (short >= 0) addAll(net.raisers, short);
  else if (!net.hasCondition || isComplete(marking)) return false;
  else for (let transition = 0; transition < net.transitionCount; transition++) add(transition);
  close(marking);
  return true;
}

function startRound(): void {
  round += 2;
  memberCount = 0;
}


@inline
function add(transition: i32): void {
  if (item(stamps, transition) >= round) return;
  setItem(stamps, transition, round);
  setItem(members, memberCount++, transition);
}

function addAll(table: usize, key: i32): void {
  for (let at = first(table, key), stop = end(table, key); at < stop; at += 4) add(load<i32>(at));
}


@inline
function addAround(places: usize, transition: i32, transitions: usize): void {
  for (let at = first(places, transition); at < end(places, transition); at += 4) addAll(transitions, load<i32>(at));
}

function close(marking: usize): void {
  for (let index = 0; index < memberCount; index++) {
    const transition = item(members, index);
    const lacking = lackingInput(transition, marking);
    if (lacking >= 0) {
      addAll(net.raisers, lacking);
      continue;
    }
    addAround(net.watched, transition, net.raisers);
    addAround(net.watched, transition, net.lowerers);
    if (isHeldBack(transition, marking)) continue;
    setItem(stamps, transition, round + 1);
    addAround(net.lowered, transition, net.consumers);
    addAround(net.written, transition, net.watchers);
  }
}
