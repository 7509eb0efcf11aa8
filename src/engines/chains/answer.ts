import type { Table } from "../../base/figure.js";
import type { Result, Witness } from "../../base/report.js";

/** What an engine says of a property. */
export interface Answer extends Omit<Result, "property"> {
  examples?: Example[];
  /** The values that a filter prints. */
  printed?: Table;
}

/** A path that satisfies a query's path formula, or does not. */
export interface Example {
  satisfies: boolean;
  /** Whether the steps go as far as the state that decides the matter. */
  isWhole: boolean;
  witness: Witness;
}

/** The digits of a value that rounding leaves untouched. */
const SIGNIFICANT_DIGITS = 14;

/** A number as a Result holds it. */
export function reported(value: number): number | string {
  return Number.isFinite(value) ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : String(value);
}
