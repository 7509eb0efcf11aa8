import { InputError } from "../../../base/errors.js";
import { allOf, anyOf, type Expression, not } from "../../../base/expression.js";
import { marked } from "../../../engines/nets/conditions.js";
import { type FlowNode, mention, type SequenceFlow } from "../diagram.js";
import { startsSideBranch } from "../graph.js";
import { arrivals, inputPlaces, onto, ontoSome } from "./flows.js";
import { isToken } from "./lowered.js";
import { sending } from "./messages.js";
import { FREELY, together, type Ways } from "./moves.js";
import type { Scope } from "./scope.js";

/** The guard of an inclusive join grows with the square of its inputs. */
const WIDEST_INCLUSIVE_JOIN = 200;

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
  if (inputs.length > WIDEST_INCLUSIVE_JOIN) {
    const message = `${mention(gateway)} may join at most ${WIDEST_INCLUSIVE_JOIN} flows`;
    throw new InputError(message, { line: gateway.line, element: gateway.id });
  }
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
 * BPMN 2.0, table 13.3: a token that can reach an empty input holds the gateway up, unless it can also reach a marked one.
 * A non-interrupting boundary event may fill an empty input, but is no way to a marked one: the token stays behind.
 */
function inclusiveJoinGuards(scope: Scope, inputs: readonly SequenceFlow[]): Expression[] {
  const { graph, builder } = scope;
  const inputsFrom = (startsAt?: typeof startsSideBranch): ((position: FlowNode) => number[]) => {
    const feeds = inputs.map((flow) => ({ place: scope.place(flow, "flow"), from: graph.upstreamOf(flow, startsAt) }));
    return (position) => feeds.filter(({ from }) => from.has(position)).map(({ place }) => place);
  };
  const [filledFrom, reachedFrom] = [inputsFrom(), inputsFrom(startsSideBranch)];
  // Places that lead to the same inputs share a clause.
  const clauses = new Map<string, { filled: number[]; reached: number[]; places: number[] }>();
  for (const place of scope.places) {
    const { kind, element } = builder.placeRoles[place];
    if (!isToken(kind)) continue;
    const position = graph.node(kind === "flow" ? graph.flows.get(element)!.target : element);
    const [filled, reached] = [filledFrom(position), reachedFrom(position)];
    if (filled.length === 0 || reached.length === inputs.length) continue;
    const key = `${filled.join()} ${reached.join()}`;
    if (!clauses.has(key)) clauses.set(key, { filled, reached, places: [] });
    clauses.get(key)!.places.push(place);
  }
  return Array.from(clauses.values(), ({ filled, reached, places }) => {
    const excuse = reached.length > 0 ? anyOf(reached.map(marked)) : allOf(filled.map(marked));
    return anyOf([excuse, not(anyOf(places.map(marked)))]);
  });
}
