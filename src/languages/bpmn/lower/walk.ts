import type { FlowNode } from "../diagram.js";
import type { Ways } from "./moves.js";
import type { Scope } from "./scope.js";

/** How a token enters something, and what happens when it leaves. */
export interface Passage {
  entering: Ways;
  leaving: Ways;
}

/** The recursion of the lowering, handed down so that the families of elements need not import each other. */
export interface Walk {
  /** The place that counts the instances of the scope in hand, unless that is a process. */
  active?: number;
  content(scope: Scope, active: number): void;
  activity(scope: Scope, activity: FlowNode, passage: Passage): void;
}
