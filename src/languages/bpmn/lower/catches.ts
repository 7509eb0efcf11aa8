// What makes a catching event or a receive task occur.
import { type FlowNode, mention, type Trigger } from "../diagram.js";
import { departures, inputPlaces } from "./flows.js";
import { instantiations } from "./instances.js";
import { hearsFromOutside, receptions, sending } from "./messages.js";
import { together, type Ways } from "./moves.js";
import type { Scope } from "./scope.js";
import { hearing } from "./signals.js";

/** A start event or an intermediate catch event. */
export function lowerCatch(scope: Scope, event: FlowNode): void {
  scope.add(event, "whole", together(triggeredArrivals(scope, event), departures(scope, event), sending(scope, event)));
}

/** A token that waits for the node, or a new instance, together with the node's trigger. */
export function triggeredArrivals(scope: Scope, node: FlowNode): Ways {
  const gateways = scope.graph.predecessors(node).filter(({ kind }) => kind === "event-based");
  const waiting = inputPlaces(scope, node).flatMap((place) => {
    const passes = gateways.filter((gateway) => inputPlaces(scope, gateway).includes(place));
    return together({ take: [place], passes }, occurrences(scope, node, place));
  });
  if (!scope.graph.isStarter(node)) return waiting;
  return [...waiting, ...instantiations(scope, node, (armed) => occurrences(scope, node, armed))];
}

/** The ways in which any one trigger of the node occurs, for a token that waits on `armedBy`. */
export function occurrences(scope: Scope, node: FlowNode, armedBy?: number): Ways {
  const { builder, graph } = scope;
  const hasFlows = graph.messagesTo(node.id).length > 0;
  const external = (trigger?: Trigger): Ways => [{ external: [{ trigger, armedBy }] }];
  const waysOf = (trigger: Trigger): Ways => {
    switch (trigger.kind) {
      case "message":
        if (hasFlows) return [];
        if (node.kind !== "start")
          builder.assumptions.add("a message that no flow is drawn for may arrive at any time");
        return external(trigger);
      case "signal": {
        const heard = hearing(scope, node, trigger, armedBy);
        if (heard.length === 0) builder.assumptions.add("a signal that nothing throws may arrive at any time");
        return heard.length > 0 ? heard : external(trigger);
      }
      case "error":
      case "escalation":
      case "cancel":
        if (builder.thrownAt.has(node)) return [];
        builder.assumptions.add("an error, escalation or cancellation that no event throws may occur at any time");
        return external(trigger);
      case "timer":
      case "conditional":
        if (node.kind !== "start")
          builder.assumptions.add(`an untimed check lets a ${trigger.kind} event occur whenever it is awaited`);
        return external(trigger);
      default:
        return [{}];
    }
  };
  if (node.needsAllTriggers && node.triggers.length > 1 && (hasFlows || builder.options.timed)) {
    const message = `${mention(node)} needs all its triggers, and is read as needing one`;
    builder.approximate(node, { message, fewerRuns: false });
  }
  return [
    ...receptions(scope, node),
    ...(hearsFromOutside(scope, node) ? external({ kind: "message" }) : []),
    ...(node.triggers.length === 0 && !hasFlows ? external() : node.triggers.flatMap(waysOf)),
  ];
}
