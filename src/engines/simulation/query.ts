import type { Expression } from "../../base/expression.js";

/**
 * MultiQuaTEx definitions with their names resolved, as plain data. In their expressions a `variable` is a parameter,
 * and a `label` is the observation of that name.
 */
export interface QueryProgram {
  definitions: Path[];
  /** The most parameters that a definition has. */
  arity: number;
}

export type Path =
  | { kind: "value"; value: Expression }
  | { kind: "if"; test: Expression; ifTrue: Path; ifFalse: Path }
  | { kind: "call"; next: boolean; definition: number; operands: Expression[] };

/** Where the evaluation of one mean starts. */
export interface Entry {
  definition: number;
  operands: number[];
}

/** `steady` is both `autoRD` and `autoBM`, with the diagnosis of ergodicity. */
export type Method = "transient" | "autoWarmup" | "autoRD" | "autoBM" | "steady";

/** One number to estimate. */
export interface Estimand {
  property: string;
  method: Method;
  entry: Entry;
  /** Counts the `E[...]` of the queries, from 0. The points of a curve share one. */
  mean: number;
  /** Its place on a curve. */
  point?: { curve: string; parameter: string; at: number };
}

/** The observations that every simulator has. */
export const CLOCKS = ["steps", "time"];
export const ENDINGS = ["terminated", "completed", "deadlock"];
