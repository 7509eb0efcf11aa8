import type { Expression } from "../../base/expression.js";
import type { Location } from "../../base/report.js";

/**
 * A Markov chain as guarded commands. It is plain data, so it can travel in a job. Its expressions are well typed, and
 * their only leaves are literals and `variable` nodes, which index `variables`.
 *
 * Each enabled command without an action is a choice, and so is each combination of enabled commands with one action,
 * one from every module that mentions it. A DTMC takes each choice equally often; in a CTMC they race. A state without
 * a choice loops on itself.
 */
export interface Chain {
  kind: "dtmc" | "ctmc";
  variables: Variable[];
  /** The initial distribution, or a condition that allows any state which satisfies it. */
  initial: InitialState[] | Expression;
  modules: Module[];
  /** What a property may name in quotes, beside "init" and "deadlock". */
  labels: Definition[];
  /** The constants and formulas that a property may name. */
  definitions: Definition[];
  rewards: RewardStructure[];
}

export interface Variable {
  name: string;
  type: "int" | "bool";
  /** Both included. A bool ranges from 0 to 1. */
  low: number;
  high: number;
}

export interface InitialState {
  probability: number;
  /** One for each variable. */
  values: number[];
}

export interface Module {
  name: string;
  commands: Command[];
}

export interface Command {
  action?: string;
  guard: Expression;
  branches: Branch[];
  at?: Location;
}

export interface Branch {
  /** A probability in a DTMC, and a rate in a CTMC. */
  weight: Expression;
  /** All read the old state. Commands that synchronise never write the same variable. */
  updates: Update[];
  /** From a log: by reward structure, the mean earned by the steps that go this way. A structure pools all ways. */
  earnings?: number[];
}

export interface Update {
  variable: number;
  value: Expression;
  at?: Location;
}

export interface Definition {
  name: string;
  value: Expression;
}

/** Items add up wherever several apply. */
export interface RewardStructure {
  name?: string;
  /** Earned for each step, or unit of time, in a state. */
  states: RewardItem[];
  /** Earned for each transition with this action, or with none. Guard and value read the state that is left. */
  transitions: (RewardItem & { action?: string })[];
}

export interface RewardItem {
  guard: Expression;
  value: Expression;
}
