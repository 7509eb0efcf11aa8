import { binary, type Expression, int, variable } from "../../base/expression.js";
import type { Location as Position } from "../../base/report.js";

/**
 * A network of timed automata. In its expressions, `variable` N is `variables[N]`, and an `index` node is the variable
 * that lies as far beyond its first operand as the second says. A `call` is to a routine, or to `within(value, least,
 * most)`, which is the value and an error outside that range. Clocks are only compared, or set by an assignment.
 */
export interface Network {
  variables: Variable[];
  automata: Automaton[];
  synchronisations: Party[][];
  /** Bodies without parameters. No routine is active twice at once. */
  routines: Map<string, Statement[]>;
  /** Whether an assignment out of a variable's range disables the edge. Otherwise it is an error. */
  rangesDisable?: boolean;
  /**
   * States for which the network no longer stands for its source. A search that meets one proves no absence. An export in
   * a form that it `misleads` would go on from there, wrongly and without a word.
   */
  beyond?: { condition: Expression; reason: string; misleads: ExportForm[] }[];
}

export type ExportForm = "automata" | "specification";

export interface Variable {
  name: string;
  /** A scratch variable is no part of a state: it is a constant, or is written before it is read. */
  kind: "state" | "scratch" | "clock";
  least: number;
  most: number;
  /** The network starts with each combination of its variables' initial values. */
  initial: number[];
  /** For a clock: while this is false, the clock is set before it is tested again. */
  matters?: Expression;
}

export interface Automaton {
  name: string;
  /** The variable that holds the number of its location. */
  variable: number;
  locations: Location[];
  edges: Edge[];
  /** It belongs to a question: it moves in committed states too, and its moves end no deadlock. */
  observes?: boolean;
}

export interface Location {
  name: string;
  invariant?: Expression;
  /** No time passes while this holds. */
  urgent?: Expression;
  committed?: boolean;
}

export interface Edge {
  from: number;
  to: number;
  guard?: Expression;
  update: Statement[];
  /** An edge with an event fires only in a synchronisation. */
  event?: string;
  /** What a drawing shows in place of the event. */
  action?: string;
  /** The step in the user's own names. */
  label: string;
  element?: string;
  /** Bookkeeping that a short account of a run may leave out. */
  minor?: boolean;
  /** Fairness treats the edges with the same choice as one. */
  choice?: string;
}

/** The parties of a synchronisation update in their order. An optional one joins if it can. */
export interface Party {
  automaton: number;
  event: string;
  optional?: boolean;
}

export type Statement =
  | { kind: "do"; expression: Expression }
  | { kind: "if"; test: Expression; body: Statement[]; otherwise: Statement[] }
  | { kind: "while"; test: Expression; body: Statement[]; testsLast?: boolean; at?: Position }
  | { kind: "return"; value?: Expression };

/** The atom that holds where no edge can be taken, now or after a delay. */
export const DEADLOCK: Expression = { kind: "label", name: "deadlock" };

export const MOST_CLOCKS = 500;
export const MOST_VARIABLES = 100_000;
export const MOST_EDGES = 200_000;

export function emptyNetwork(): Network {
  return { variables: [], automata: [], synchronisations: [], routines: new Map() };
}

/** A copy to which variables and automata can be added. */
export function extensible(network: Network): Network {
  return { ...network, variables: [...network.variables], automata: [...network.automata] };
}

export function addCounter(network: Network, name: string, most: number, initial = [0]): number {
  return network.variables.push({ name, kind: "state", least: 0, most, initial }) - 1;
}

export function addClock(network: Network, name: string): number {
  return network.variables.push({ name, kind: "clock", least: 0, most: 2 ** 29, initial: [0] }) - 1;
}

export function hasValue(index: number, value: number): Expression {
  return binary("==", variable(index), int(value));
}

export function assign(target: number, value: Expression): Statement {
  return { kind: "do", expression: { kind: "assignment", operands: [variable(target), value] } };
}

/** The expressions of some statements, at any depth. */
export function expressionsOf(statements: Statement[]): Expression[] {
  return statements.flatMap((statement) => {
    if (statement.kind === "do") return [statement.expression];
    if (statement.kind === "return") return statement.value ? [statement.value] : [];
    const nested = statement.kind === "if" ? [...statement.body, ...statement.otherwise] : statement.body;
    return [statement.test, ...expressionsOf(nested)];
  });
}
