// What a running SCEL system is made of.
import { InputError } from "../../../base/errors.js";
import type { Location } from "../../../base/report.js";
import { quoted } from "../../../base/wording.js";

/** Symbols and component ids are strings. */
export type Value = number | boolean | string | Closure;

/** A process as a value, with the variables that it captured. */
export interface Closure {
  unfold: Unfold;
  variables: Value[];
}

/** Adds the threads that a process starts with, unfolding its calls and conditions. */
export type Unfold = (frame: Frame, threads: Thread[]) => void;

/** A process that waits to act. A group is a choice if it is `exclusive`, and otherwise parallel. */
export type Thread = Offer | { parts: Thread[]; exclusive: boolean };

export interface Offer {
  parts: undefined;
  prefix: Prefix;
  /** Shared by all threads of one call: each binder has a slot of its own, and acts at most once. */
  variables: Value[];
}

/** An action with what follows it. */
export interface Prefix {
  activity: string;
  text: string;
  at: Location;
  /** Reports each way in which the action can happen now. */
  list(frame: Frame, found: { add(partner?: Component, tuple?: Value[]): void }): void;
  /** Does it in one of those ways, and gives the values that it wrote, read or made. */
  perform(frame: Frame, partner: Component, tuple: Value[]): Value[];
  next: Unfold;
}

export interface Component {
  id: string;
  /** The set of tuples of each name, oldest first, by the name's number. */
  tuples: Value[][][];
  /** The first value of the newest tuple of each name. */
  attributes: (Value | undefined)[];
  /** Whether predicates can see the tuples of each name. */
  published: boolean[];
  threads: Thread[];
  /** It could not act on its latest turn. */
  stuck: boolean;
}

/** Where an expression is evaluated. A system has one Frame, which changes as it runs. */
export interface Frame {
  variables: Value[];
  self: Component;
  /** The component that a predicate is testing. */
  that: Component;
  components: Component[];
  byId: Map<Value, Component>;
  /** The state that a reasoner is considering. */
  fluents: Value[];
  /** Calls and rules used in this step, which must not go on for ever. */
  work: number;
  /** Tuples, components and fluents looked at since the limits were last checked. */
  toil: number;
  checkLimits(): void;
  freshIds: number;
  /** Uniform on [0, 1). */
  random(): number;
}

const MOST_WORK = 1000;

/** Counts a call or a rule toward the limit of one step. */
export function spend(frame: Frame, at: Location): void {
  if (++frame.work > MOST_WORK) {
    throw new InputError(`one step used more than ${MOST_WORK} calls and rules; a recursion needs an action`, at);
  }
}

const TOIL_BETWEEN_CHECKS = 1_000_000;

/** Counts things looked at, so that even a single step ends at the time limit. */
export function toil(frame: Frame, amount: number): void {
  if ((frame.toil += amount) < TOIL_BETWEEN_CHECKS) return;
  frame.toil = 0;
  frame.checkLimits();
}

export function spelt(value: Value): string {
  return typeof value === "object" ? "{…}" : typeof value === "string" ? JSON.stringify(value) : String(value);
}

/** Numbers get a comparison of their own, since one that has seen all kinds of value is a call. */
export function same(left: Value | undefined, right: Value | undefined): boolean {
  return typeof left === "number" ? typeof right === "number" && left === right : left === right;
}

export function sameValues(left: Value[], right: Value[]): boolean {
  if (left.length !== right.length) return false;
  for (let field = 0; field < left.length; field++) if (!same(left[field], right[field])) return false;
  return true;
}

/** Declarations by name. Refuses a name that is declared twice, or used without being declared. */
export class Declared<Item> {
  private readonly items = new Map<string, { item: Item; arity: number }>();

  constructor(private readonly noun: string) {}

  add({ name, parameters = [], at }: { name: string; parameters?: string[]; at: Location }, item: Item): Item {
    if (this.items.has(name)) throw new InputError(`the ${this.noun} ${quoted(name)} is declared twice`, at);
    this.items.set(name, { item, arity: parameters.length });
    return item;
  }

  find(name: string): Item | undefined {
    return this.items.get(name)?.item;
  }

  use({ name, operands, at }: { name: string; operands: unknown[]; at?: Location }): Item {
    const found = this.items.get(name);
    if (!found) throw new InputError(`there is no ${this.noun} ${quoted(name)}`, at);
    if (found.arity === operands.length) return found.item;
    throw new InputError(`${quoted(name)} takes ${found.arity} values, not ${operands.length}`, at);
  }
}
