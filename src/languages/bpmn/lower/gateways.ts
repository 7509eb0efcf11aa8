import { anyOf, type Expression, not } from "../../../base/expression.js";
import { marked } from "../../../engines/nets/conditions.js";
import { type FlowNode, mention, type SequenceFlow } from "../diagram.js";
import { arrivals, inputPlaces, onto, ontoSome } from "./flows.js";
import { isToken } from "./lowered.js";
import { sending } from "./messages.js";
import { FREELY, together, type Ways } from "./moves.js";
import type { Scope } from "./scope.js";

/** The join rule and then the split rule, in one step. */
export function lowerGateway(scope: Scope, gateway: FlowNode): void {
  scope.add(gateway, "whole", together(joins(scope, gateway), splits(scope, gateway), sending(scope, gateway)));
}

function joins(scope: Scope, gateway: FlowNode): Ways {
  const inputs = scope.graph.incoming(gateway.id);
  if (inputs.length < 2 || gateway.kind === "exclusive" || gateway.kind === "event-based")
    return arrivals(scope, gateway);
  const places = inputPlaces(scope, gateway);
  if (gateway.kind === "parallel") return [{ take: places }];
  if (gateway.kind === "complex") {
    const message = `${mention(gateway)} joins by a condition of its own, and is read as an inclusive gateway`;
    scope.builder.approximate(gateway, { message, fewerRuns: false });
  }
  return [{ orJoin: places, late: [() => ({ guards: inclusiveJoinGuards(scope, inputs) })] }];
}

function splits(scope: Scope, gateway: FlowNode): Ways {
  const { graph } = scope;
  const flows = graph.outgoing(gateway.id);
  const each = (chosen: readonly SequenceFlow[]): Ways => chosen.map((flow) => onto(scope, [flow]));
  if (flows.length === 0) return FREELY;
  switch (gateway.kind) {
    case "parallel":
      return [onto(scope, flows)];
    case "exclusive":
      return each(flows);
    case "event-based":
      // The catches take the token straight from the gateway's input, so that no branch is picked in advance.
      return each(flows.filter(({ target }) => !graph.catches(graph.node(target))));
    default: {
      const isDefault = ({ id }: SequenceFlow): boolean => id === gateway.defaultFlow;
      return [
        ...ontoSome(
          scope,
          flows.filter((flow) => !isDefault(flow)),
        ),
        ...each(flows.filter(isDefault)),
      ];
    }
  }
}

/**
 * BPMN 2.0, table 13.3: every token that can reach an empty input can also reach a marked one. So a token holds the
 * gateway up exactly if all the inputs that it can reach are empty. Places that reach the same inputs share a clause.
 */
function inclusiveJoinGuards(scope: Scope, inputs: readonly SequenceFlow[]): Expression[] {
  const { graph, builder } = scope;
  const feeds = inputs.map((flow) => ({ place: scope.place(flow, "flow"), upstream: graph.upstreamOf(flow) }));
  const clauses = new Map<string, { reached: number[]; places: number[] }>();
  for (const place of scope.places) {
    const { kind, element } = builder.placeRoles[place];
    if (!isToken(kind)) continue;
    const position = graph.node(kind === "flow" ? graph.flows.get(element)!.target : element);
    const reached = feeds.filter(({ upstream }) => upstream.has(position)).map((feed) => feed.place);
    if (reached.length === 0 || reached.length === inputs.length) continue;
    const clause = clauses.get(String(reached)) ?? { reached, places: [] };
    clause.places.push(place);
    clauses.set(String(reached), clause);
  }
  return Array.from(clauses.values(), ({ reached, places }) =>
    anyOf([...reached.map(marked), not(anyOf(places.map(marked)))]),
  );
}
