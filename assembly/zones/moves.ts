// The moves out of the discrete state in hand: single edges and synchronisations.
import { allocate, run } from "./host";
import { zoneBytes } from "./lanes";
import { Conjunction, readInvariant, restore } from "./state";
import { ALWAYS, Edge, List, Party, Presence, tables } from "./tables";
import { copyZone } from "./zone";

/** The edges of the move in hand, in the order of their updates, and their clock constraints. */
export let edges = changetype<List<Edge>>(0);
export let guard = changetype<Conjunction>(0);

let source: usize = 0;
let guarded: usize = 0;
let someCommitted = false;
let visit: (zone: usize) => bool = () => false;

export function prepareMoves(): void {
  edges = changetype<List<Edge>>(allocate(4 + 4 * tables.mostEdges));
  guard = Conjunction.create();
  guarded = allocate(zoneBytes);
}

/**
 * Calls `visitor` for each move that some valuation of the zone allows, until it returns false. It gets those
 * valuations, which it may change; the state in hand is then the target, and `invariant` is the target's.
 */
export function forEachMove(zone: usize, visitor: (zone: usize) => bool): bool {
  source = zone;
  visit = visitor;
  const processes = tables.processes;
  someCommitted = false;
  for (let index: u32 = 0; index < processes.length; index++) {
    if (processes.at(index).location.committed) someCommitted = true;
  }
  for (let index: u32 = 0; index < processes.length; index++) {
    const leaders = processes.at(index).location.edges;
    for (let leader: u32 = 0; leader < leaders.length; leader++) if (!lead(leaders.at(leader))) return false;
  }
  return true;
}

export function clearMove(): void {
  edges.length = 0;
  guard.length = 0;
}


@inline
function lead(edge: Edge): bool {
  const partners = edge.partners;
  if (someCommitted && !edge.committed && partners.at(0).length == 0) return true;
  clearMove();
  if (!guard.add(edge.guard) || !guard.mayMeet(source, 0)) return true;
  pushEdge(edge);
  for (let index: u32 = 0; index < partners.length; index++) {
    if (!join(partners.at(index), 0, edge.committed != 0)) return false;
  }
  return true;
}


@inline
function pushEdge(edge: Edge): void {
  store<Edge>(changetype<usize>(edges) + 4 * edges.length++, edge, 4);
}

// Picks an edge for each party from `next` on, in every possible way.
function join(parties: List<Party>, next: u32, committed: bool): bool {
  if (next == parties.length) return (someCommitted && !committed) || fire();
  const party = parties.at(next);
  const candidates = party.edgesByLocation.at(load<u32>(party.slot));
  const constraints = guard.length;
  let able = false;
  for (let index: u32 = 0; index < candidates.length; index++) {
    const edge = candidates.at(index);
    if (!guard.add(edge.guard)) continue;
    able = true;
    if (party.presence != Presence.Unable && guard.mayMeet(source, constraints)) {
      pushEdge(edge);
      if (!join(parties, next + 1, committed || edge.committed != 0)) return false;
      edges.length--;
    }
    guard.length = constraints;
  }
  return able || party.presence == Presence.Required || join(parties, next + 1, committed);
}

function fire(): bool {
  copyZone(guarded, source);
  if (!guard.restrict(guarded)) return true;
  const goesOn = !update() || !readInvariant() || visit(guarded);
  restore();
  return goesOn;
}


@inline
function update(): bool {
  for (let index: u32 = 0; index < edges.length; index++) {
    const edge = edges.at(index);
    if (edge.update != ALWAYS && run(edge.update) == 0) return false;
    store<i32>(edge.slot, edge.target);
  }
  return true;
}
