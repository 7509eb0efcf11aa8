// An UPPAAL model as both its formats yield it.
import type { Expression } from "../../base/expression.js";
import type { Location } from "../../base/report.js";
import type {
  FunctionSyntax,
  Parameter,
  Selection,
  StatementSyntax,
  TypedefSyntax,
  VariableSyntax,
} from "../automata/syntax.js";

export interface ModelSyntax {
  declarations: Declaration[];
  queries: { formula: string; at: Location }[];
}

export type Declaration =
  | VariableSyntax
  | FunctionSyntax
  | TemplateSyntax
  | Instance
  | TypedefSyntax
  | { kind: "system"; processes: Reference[] };

export interface Reference {
  name: string;
  at?: Location;
}

export interface Instance {
  kind: "instance";
  name: string;
  parameters: Parameter[];
  template: Reference;
  operands: Expression[];
  at: Location;
}

/** Its references name the ids of its locations and branch points. */
export interface TemplateSyntax {
  kind: "template";
  name: string;
  parameters: Parameter[];
  declarations: Declaration[];
  locations: { id: string; name?: string; invariant?: Expression; at: Location }[];
  branchPoints: Reference[];
  committed: Reference[];
  urgent: Reference[];
  initial: Reference;
  edges: (Labels & { source: Reference; target: Reference })[];
  at: Location;
}

export interface Labels {
  selections: Selection[];
  guard?: Expression;
  synchronisation?: { channel: Expression; sends: boolean };
  update: StatementSyntax[];
  weight?: Expression;
}

/** Whether an expression that passes the test lies anywhere in a tree of syntax. */
export function hasNode(tree: unknown, test: (node: Expression) => boolean): boolean {
  if (typeof tree !== "object" || tree === null) return false;
  return test(tree as Expression) || Object.values(tree).some((part) => hasNode(part, test));
}
