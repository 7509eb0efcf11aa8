// A DD-LOTOS specification. A term is a number, a name or a quoted word; a condition is an expression over terms.
import type { Expression } from "../../base/expression.js";
import type { Location } from "../../base/report.js";
import type { TimedOptions } from "../../engines/timed/options.js";
import type { Span } from "../automata/times.js";

export interface Specification {
  name: string;
  gates: string[];
  declarations: Declaration[];
  localities: Locality[];
  processes: Process[];
}

export interface Locality {
  name: string;
  behaviour: Behaviour;
}

export type Assumptions = Pick<TimedOptions, "urgency" | "environment" | "ends">;

export type Declaration = { at?: Location } & (
  | { kind: "duration"; name: string; span: Span }
  | { kind: "clock" | "event"; name: string }
  | { kind: "channel" | "flow"; name: string; initial: number }
  | { kind: "var"; name: string; values: Expression[] }
  | { kind: "unit"; name: string }
  | ({ kind: "assume" } & Assumptions)
);

export interface Process {
  name: string;
  gates: string[];
  parameters: string[];
  body: Behaviour;
  comment?: string;
  at?: Location;
}

export type Behaviour = { at?: Location } & (
  | { kind: "stop" }
  | { kind: "exit"; limit?: number }
  | Step
  | { kind: "call"; name: string; gates?: string[]; operands?: Expression[] }
  | { kind: "guard"; test: Expression; operands: [Behaviour] }
  | { kind: "delay"; time: number; operands: [Behaviour] }
  | { kind: "hide"; gates: string[]; operands: [Behaviour] }
  | { kind: "choice"; operands: Behaviour[] }
  | { kind: "parallel"; gates: string[] | "all"; operands: [Behaviour, Behaviour] }
  | { kind: "enable" | "disable"; operands: [Behaviour, Behaviour] }
  // Has no text: it lets a translation ask whether the behaviour is about to begin.
  | { kind: "mark"; name: string; operands: [Behaviour] }
  // Only the parser yields this, for "E;" and "E; F" where E may be no action.
  | { kind: "then"; operands: [Behaviour, Behaviour] | [Behaviour] }
);

/** An action and communications that happen at once, and what follows them. */
export interface Step {
  kind: "step";
  parts: Part[];
  /** How long it is offered. */
  limit?: number;
  /** A name for the time that it has been offered, and a condition that may use it. */
  waited?: string;
  test?: Expression;
  operands: [next: Behaviour];
  at?: Location;
}

export type Part =
  | { kind: "action" | "clear" | "reset"; name: string }
  | { kind: "send"; name: string; value?: Expression }
  | { kind: "receive"; name: string; variable?: string }
  | { kind: "copy"; name: string; to: string }
  | { kind: "after"; span: Span; name?: string };

export const STOP: Behaviour = { kind: "stop" };

/** The actions that a behaviour names, whether or not they can happen. */
export function actionsIn(behaviour: Behaviour): string[] {
  const own =
    behaviour.kind === "step" ? behaviour.parts.flatMap((part) => (part.kind === "action" ? [part.name] : [])) : [];
  return [...own, ...partsOf(behaviour).flatMap(actionsIn)];
}

/** The behaviours directly inside one. */
export function partsOf(behaviour: Behaviour): Behaviour[] {
  return behaviour.kind === "call" || !("operands" in behaviour) ? [] : behaviour.operands;
}
