// The network and the question, as src/engines/timed/tables.ts lays them out. Every field has 32 bits. A slot is the
// address of a variable in the discrete state, and a term is the number of a compiled function.
import { run } from "./host";

export const NEVER = 0;
export const ALWAYS = -1;
/** What the term of a bound gives when its constraint does not apply. */
export const WAIVED = i32.MAX_VALUE;
/** The slot of a clock holds this, unless the move in hand sets the clock. */
export const UNCHANGED = -1;


@inline
export function holds(term: i32): bool {
  return term == ALWAYS || (term != NEVER && run(term) != 0);
}

/** A length, followed by that many addresses. */
@unmanaged
export class List<Item> {
  length: u32;


  @inline at(index: u32): Item {
    return load<Item>(changetype<usize>(this) + 4 * index, 4);
  }
}

/** `left - right` is within `bound`, or within what `term` gives if there is one. */
@unmanaged
export class Constraint {
  left: u32;
  right: u32;
  constant: i32;
  term: i32;


  @inline get bound(): i32 {
    return this.term == NEVER ? this.constant : run(this.term);
  }
}


@unmanaged
export class Guard {
  condition: i32;
  constraints: List<Constraint>;
}


@unmanaged
export class Edge {
  number: u32;
  guard: Guard;
  update: i32;
  slot: usize;
  target: i32;
  /** Whether it may be taken while some process is committed. */
  committed: u32;
  /** Whether it belongs to the question and not to the model. */
  observes: u32;
  /** The partners of each synchronisation that it leads. An edge that fires alone has one empty list. */
  partners: List<List<Party>>;
}

export enum Presence {
  Required,
  IfAble,
  Unable,
}


@unmanaged
export class Party {
  slot: usize;
  presence: Presence;
  edgesByLocation: List<List<Edge>>;
}


@unmanaged
export class Location {
  /** The edges that fire alone or lead a synchronisation. */
  edges: List<Edge>;
  invariant: Guard;
  urgent: i32;
  committed: u32;
  /** A row of L and a row of U: the largest constants that this process may test before it resets each clock. */
  limits: usize;
}


@unmanaged
export class Process {
  slot: usize;
  locations: List<Location>;


  @inline get location(): Location {
    return this.locations.at(load<u32>(this.slot));
  }
}

/** Where a variable lies in a key. Fields are sorted by word, and none spans two. */
@unmanaged
export class Field {
  slot: usize;
  least: i32;
  wordOffset: u32;
  shift: u32;
  mask: u32;
}

export enum Side {
  Below,
  At,
  Above,
}

/** A constant against which the discrete state records the Side of a clock, or of a difference of two. */
@unmanaged
export class Threshold {
  slot: usize;
  /** Says "at most the constant". */
  constraint: Constraint;
}

/** A clock whose value matters only while a term holds. */
@unmanaged
export class Lifetime {
  clock: u32;
  term: i32;
}

export enum Demand {
  Nothing,
  /** No edge can be taken, now or after a delay. */
  Deadlocked,
  Live,
  /** Deadlocked, and no delay reaches a threshold. */
  Stuck,
  /** Time can pass for ever without reaching a threshold. */
  Idle,
}


@unmanaged
export class Goal {
  guard: Guard;
  demand: Demand;
}


@unmanaged
export class Tables {
  clocks: u32;
  laneBytes: u32;
  state: usize;
  stateBytes: u32;
  /** The most edges in a move, and the most constraints in a move or a state. */
  mostEdges: u32;
  mostConstraints: u32;
  fields: List<Field>;
  clockSlots: List<usize>;
  processes: List<Process>;
  thresholds: List<Threshold>;
  lifetimes: List<Lifetime>;
  /** The limits that hold in every state. */
  limits: usize;
  goals: List<Goal>;
  /** What to maximise over the goal: the bound on `left - right`, or a term. Null to stop at the first goal. */
  measure: Constraint | null;
  /** The search ends when the measure passes this. */
  enough: i32;
  /** Terms for the states that are dropped, that are beyond the model, that subsume none, and whose moves are shown. */
  dropped: i32;
  beyond: i32;
  exact: i32;
  shown: i32;
  simulates: u32;
  breadthFirst: u32;
}

export let tables = changetype<Tables>(0);

export function setTables(address: usize): void {
  tables = changetype<Tables>(address);
}
