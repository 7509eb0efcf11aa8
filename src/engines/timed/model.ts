import type { Expression } from "../../base/expression.js";
import type { Figure } from "../../base/figure.js";
import type { Problem, Result, Step } from "../../base/report.js";
import type { Network } from "./network.js";

/** The timed reading of a file. Making one is cheap; `system` does the work. */
export interface TimedModel {
  /** The properties checked when none is asked for: formulas, or keys of `named`. */
  usual: string[];
  /** Whether the usual properties are extras, which get little effort and are left out unless they are decided. */
  usualAreExtras?: boolean;
  /** How the states of the untimed reading compare with these, if they hold them all. */
  untimed?: "same" | "more";
  named?: Map<string, NamedProperty>;
  /** Withdraws an answer that the system does not prove of the file. */
  qualify?(result: Result): Promise<Result>;
  system(): Promise<TimedSystem>;
  /** Makes `system` give one that follows more of the states that it left out for this reason, if it can. */
  widen?(reason: string): Promise<boolean>;
  /** The model as a DD-LOTOS specification, if it is one or is lowered through one. */
  specification?(): Promise<string>;
}

/** Answers a property by asking formulas whose names are not yet resolved. */
export type NamedProperty = (ask: (formula: Expression) => Promise<Answer>) => Promise<Answer>;

export type Answer = Omit<Result, "property">;

/** A Network with what it takes to ask and answer questions in the terms of its notation. */
export interface TimedSystem {
  network: Network;
  /** Resolves the names in a formula, over `network` or a copy that records what the formula asks about. */
  bind(formula: Expression): { network: Network; formula: Expression };
  /** The conditions that formulas can name, which an export keeps. */
  labels: Map<string, Expression>;
  /** The states that `deadlock` exempts. */
  rests?: Expression;
  /** The name of the unit of time, if there is one. */
  unit?: string;
  /** Whether Zeno runs count by default. */
  countsZeno: boolean;
  assumptions?: string[];
  warnings?: Problem[];
  figures?: Figure[];
  /** What a witness shows of a state, given the value of each variable. */
  describe(values: ArrayLike<number>): Pick<Step, "tokens" | "values">;
}
