// How tokens come to a node and leave it.
import type { FlowNode, SequenceFlow } from "../diagram.js";
import { FREELY, type Move, together, type Ways } from "./moves.js";
import type { Scope } from "./scope.js";

/** The places on which a token waits for the node. For a catch after an event-based gateway, they are the gateway's. */
export function inputPlaces(scope: Scope, node: FlowNode): number[] {
  const { graph } = scope;
  if (graph.lacksInput(node)) return [scope.place(node, "waiting")];
  const places = graph.incoming(node.id).flatMap((flow) => {
    const source = graph.node(flow.source);
    return source.kind === "event-based" && graph.catches(node)
      ? inputPlaces(scope, source)
      : scope.place(flow, "flow");
  });
  return [...new Set(places)];
}

/** A token from any one input. */
export function arrivals(scope: Scope, node: FlowNode): Ways {
  return inputPlaces(scope, node).map((place) => ({ take: [place] }));
}

export function onto(scope: Scope, flows: readonly SequenceFlow[]): Move {
  return { give: flows.map((flow) => scope.place(flow, "flow")) };
}

/** A token on each flow of any non-empty subset. */
export function ontoSome(scope: Scope, flows: readonly SequenceFlow[]): Ways {
  if (flows.length < 2) return flows.map((flow) => onto(scope, [flow]));
  return [{ orSplit: flows.map((flow) => scope.place(flow, "flow")) }];
}

/**
 * How an activity or event is left: by all its plain flows, and by some of its conditional flows or else by its default.
 * Beside a default flow, flows count as conditional even if no condition is written.
 */
export function departures(scope: Scope, node: FlowNode): Ways {
  const flows = scope.graph.outgoing(node.id);
  const fallback = flows.filter(({ id }) => id === node.defaultFlow);
  const others = flows.filter(({ id }) => id !== node.defaultFlow);
  const written = others.filter(({ conditional }) => conditional);
  const optional = written.length === 0 && fallback.length > 0 ? others : written;
  if (optional.length === 0) return [onto(scope, flows)];
  const always = others.filter((flow) => !optional.includes(flow));
  const otherwise = fallback.length > 0 ? [onto(scope, fallback)] : always.length > 0 ? FREELY : [];
  return together(onto(scope, always), [...ontoSome(scope, optional), ...otherwise]);
}
