// Declarations and statements as the grammars of UPPAAL and TChecker yield them.
import type { Expression } from "../../base/expression.js";
import type { Location } from "../../base/report.js";

export interface TypeSyntax {
  /** A built-in type, "struct", or the name that a typedef gave. */
  name: string;
  /** Such as "const". "wide" gives an int all 32 bits. */
  prefixes: string[];
  range?: [Expression, Expression];
  fields?: Declarator[];
  at?: Location;
}

export interface Declarator {
  name: string;
  type: TypeSyntax;
  /** One for each dimension: a length, or a range of indexes. */
  sizes: Expression[];
  at?: Location;
}

export type Initialiser = Expression | Initialiser[];
export type Parameter = Declarator & { byReference: boolean };
export type VariableSyntax = Declarator & { kind: "variable"; initial?: Initialiser };
export type TypedefSyntax = Declarator & { kind: "typedef" };

export interface FunctionSyntax {
  kind: "function";
  name: string;
  type: TypeSyntax;
  parameters: Parameter[];
  body: StatementSyntax[];
  at?: Location;
}

export interface Selection {
  name: string;
  range: Expression;
}

export type StatementSyntax =
  | VariableSyntax
  | TypedefSyntax
  | { kind: "block"; body: StatementSyntax[] }
  | { kind: "do"; expression: Expression }
  | { kind: "if"; test: Expression; body: StatementSyntax[]; otherwise: StatementSyntax[] }
  | { kind: "while"; test: Expression; body: StatementSyntax[]; testsLast?: boolean; at?: Location }
  | ({ kind: "each"; body: StatementSyntax[] } & Selection)
  | { kind: "return"; value?: Expression };
