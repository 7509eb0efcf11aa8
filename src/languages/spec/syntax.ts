// The tree that spec.peggy gives.
import type { Location } from "../../base/report.js";

export interface Spec {
  variables: Name[];
  rules: Rule[];
  initial: Constraint[];
  /** A disjunction of conjunctions. */
  targets: Constraint[][];
}

export interface Name {
  name: string;
  at: Location;
}

export interface Rule {
  guards: Constraint[];
  updates: Update[];
  at: Location;
}

export interface Constraint extends Range {
  variable: Name;
}

export interface Range {
  least: number;
  most: number;
}

/** The variable becomes the sum of the sources and the constant. */
export interface Update {
  variable: Name;
  sources: Name[];
  constant: number;
}
