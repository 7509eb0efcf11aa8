import type { Passes } from "../../base/budget.js";
import type { Expression } from "../../base/expression.js";
import type { Finding, Result } from "../../base/report.js";
import type { Goal } from "./inquiry.js";
import type { Element, Marking, Net, Run } from "./net.js";
import type { ReductionMode } from "./options.js";

/** A Net with what it takes to ask and answer questions in the terms of the notation that it was lowered from. */
export interface NetModel {
  /** The id under which its results are reported, if a file can hold several nets. */
  scope?: string;
  net: Net;
  /** Absent if the net has no notion of an end, such as one with no sink. */
  completion?: Completion;
  /** What `no-dead-tasks` and `live` speak of. */
  tasks: Task[];
  /** The properties checked when none is asked for. */
  usual: string[];
  /** Why a property is missing from `usual`. It is told only when those are checked. */
  unusual?: string[];
  /** Properties of this notation, which add to the common ones or replace them. */
  properties?: Record<string, Property>;
  /** The token count (or other value) that a name in a formula stands for. */
  resolve(name: string): Expression | undefined;
  /** Whether the atom `deadlock` in a formula exempts a completed model. */
  restsWhenComplete: boolean;
  /** Structural faults. */
  findings?: Finding[];
  assumptions?: string[];
  /** Tells a fault in the notation's own words. Without an answer, the common wording is used. */
  explain?(fault: Fault): Finding[] | undefined;
  /** Has the last word on each Result. Where the net only approximates the model, it withdraws what that does not prove. */
  qualify?(result: Result): Result;
  /** A smaller model that is sound exactly if this one is. */
  reduce?(mode: ReductionMode): Promise<Passes<Reduction>>;
}

export interface Completion {
  /** The model has completed. */
  complete: Expression;
  /** The model has signalled its end improperly: with work left over, or twice. */
  improper: Expression;
  /** The model has signalled its end, properly or not. */
  ended: Expression;
  /** The one marking that is complete, if there is just one. */
  final?: Marking;
}

export interface Task extends Element {
  /** The transitions that start it. */
  starts: number[];
}

/** A property holds when all its obligations are met. */
export interface Property {
  /** Whether a violation is only advice, unless the property is asked for by name. */
  advice?: boolean;
  /** Whether every unmet obligation is worth a finding. Otherwise the first settles the property. */
  reportsAll?: boolean;
  obligations(): Obligation[];
}

export interface Obligation {
  goal: Goal;
  /** The answer that meets it. */
  expected: boolean;
  /** It is also met if this goal fails. */
  provided?: Goal;
  /** The finding when it is not met. `run` is the answer's run, if it has one. */
  finding(run: Run | undefined): Finding;
}

/** A violation of one of the common properties. */
export type Fault =
  | { kind: "dead-tasks"; tasks: Task[] }
  | {
      kind: "deadlock" | "livelock" | "improper-completion" | "unsafe" | "unbounded";
      run: Run;
      /** The marking that the run ends in. */
      marking: Marking;
      /** The index of the firing after which the model could no longer complete, if that is known. */
      fatalStep?: number;
      /** If unbounded: the firings from this index on repeat for ever, and each lap adds to the places `growing`. */
      loopFrom?: number;
      growing?: number[];
    };

export interface Reduction {
  model: NetModel;
  /** How often each rule fired, and how many elements that removed. */
  rules: { rule: string; fired: number; removed: number }[];
}
