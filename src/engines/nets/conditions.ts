// Conditions on markings, as expressions in which variable N is the count of place N.
import { evaluate } from "../../base/evaluate.js";
import { allOf, anyOf, binary, type Expression, int, variable } from "../../base/expression.js";
import type { Marking, Net, Transition } from "./net.js";

export const atLeast = (place: number, tokens: number): Expression => binary(">=", variable(place), int(tokens));
export const marked = (place: number): Expression => atLeast(place, 1);
export const empty = (place: number): Expression => binary("==", variable(place), int(0));

/** No transition is enabled. */
export const DEADLOCK: Expression = { kind: "label", name: "deadlock" };

/** This transition is enabled. */
export function enabled(transition: number): Expression {
  return { kind: "call", name: "enabled", operands: [int(transition)] };
}

/** The transition that an `enabled` atom names. */
export function enabledTransition(node: Expression): number | undefined {
  if (node.kind !== "call" || node.name !== "enabled") return undefined;
  return (node.operands[0] as { value: number }).value;
}

export function isMarking(marking: Marking): Expression {
  return allOf(marking.map((tokens, place) => binary("==", variable(place), int(tokens))));
}

/** When a transition is enabled, spelt out over places. An OR-join that looks ahead must have its guard by now. */
export function enablingOf({ consume, inhibit, orJoin, guard }: Transition): Expression {
  const parts: Expression[] = [];
  for (let arc = 0; arc < consume.length; arc++) parts.push(atLeast(consume[arc].place, consume[arc].weight));
  if (inhibit) for (const { place, weight } of inhibit) parts.push(binary("<", variable(place), int(weight)));
  if (orJoin) parts.push(anyOf(orJoin.map(marked)));
  if (guard) parts.push(guard);
  return allOf(parts);
}

/** Evaluates a condition in one marking. Searches use compiled code instead. */
export function holdsIn(net: Net, marking: Marking, condition: Expression): boolean {
  const isEnabled = (transition: Transition): boolean => holdsIn(net, marking, enablingOf(transition));
  const valueOf = (node: Expression): number => {
    if (node.kind === "variable") return marking[node.index];
    const transition = enabledTransition(node);
    return Number(transition === undefined ? !net.transitions.some(isEnabled) : isEnabled(net.transitions[transition]));
  };
  return evaluate(condition, valueOf) !== 0;
}
