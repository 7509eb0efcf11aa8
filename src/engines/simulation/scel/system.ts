// A SCEL system as written. In its expressions a `label` is a string, `this.a` and `that.a` are `member` nodes, and
// the call `{}(N)` is the process `quoted[N]` as a value.
import type { Expression } from "../../../base/expression.js";
import type { Location } from "../../../base/report.js";

export interface ScelSystem {
  constants: Named[];
  observations: Named[];
  definitions: (Declaration & { body: Process })[];
  components: ComponentType[];
  rules: Rule[];
  reasoners: Reasoner[];
  starts: Start[];
  quoted: Process[];
}

export interface Named {
  name: string;
  value: Expression;
  at: Location;
}

export interface Declaration {
  name: string;
  parameters: string[];
  at: Location;
}

/** A tuple, or a call of anything that is declared. */
export interface Term {
  name: string;
  operands: Expression[];
  at: Location;
}

export interface Template {
  name: string;
  fields: (Expression | { kind: "binder"; name: string; process: boolean })[];
}

export interface ComponentType extends Declaration {
  /** The interface: the names of the tuples that predicates can see. */
  publishes: string[];
  knows: Term[];
  runs: Process;
}

/** Components of the initial system: one called `id`, or `count` of them numbered from 1. */
export interface Start {
  id: string;
  count?: Expression;
  type: Term;
}

/** An equation on a component's knowledge, which applies within the step that enables it. */
export interface Rule {
  takes: Template[];
  condition?: Expression;
  gives: Term[];
  at: Location;
}

export type Process =
  | { kind: "prefix"; action: Action; next: Process }
  | { kind: "choice" | "parallel"; parts: Process[] } // nil is a parallel without parts
  | { kind: "if"; test: Expression; ifTrue: Process; ifFalse: Process }
  | ({ kind: "call" } & Term);

export type Target = { kind: "self" } | { kind: "id" | "predicate"; value: Expression };

export type Action = { text: string; at: Location } & (
  | { kind: "put"; tuple: Term; target: Target }
  | { kind: "get" | "qry"; template: Template; target: Target }
  | { kind: "fresh"; name: string }
  | { kind: "new"; id: Expression; type: Term }
);

/** A planning domain. Its parameters are fluents whose values come with the request. */
export interface Reasoner extends Declaration {
  fluents: (Named & { indexes: Range[] })[];
  actions: PlanAction[];
  program: Program;
  goal: Expression;
}

/** The whole numbers that `name` takes in turn, both ends included. */
export interface Range {
  name: string;
  from: Expression;
  to: Expression;
}

export interface PlanAction extends Declaration {
  /** The environment does it, so it is no part of the plan. */
  event: boolean;
  precondition?: Expression;
  /** What the probabilities leave of 1 is the chance that nothing changes. */
  outcomes: { probability?: Expression; effects: { fluent: Expression; value: Expression }[] }[];
}

export type Program =
  | ({ kind: "do" } & Term)
  | { kind: "test"; condition: Expression }
  | { kind: "sequence" | "choice"; parts: Program[] }
  | { kind: "pick" | "for"; range: Range; body: Program };
