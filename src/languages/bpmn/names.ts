// The names that formulas may use.
import { InputError } from "../../base/errors.js";
import { type Expression, sumOf, variable } from "../../base/expression.js";
import { listed, quoted } from "../../base/wording.js";
import { inputsOf } from "../../engines/nets/net.js";
import { isActivity, type Named } from "./diagram.js";
import { isToken, type Lowered, type PlaceKind } from "./lower/lowered.js";

/**
 * The tokens that an id or a label stands for: those on a flow, in an activity or a pool, or waiting at a gateway or an
 * event. An end event counts 1 once it has been reached. The diagram must have been lowered as `observed`.
 */
export function resolveName(lowered: Lowered, name: string): Expression | undefined {
  const { nodes, flows, messageFlows, pools } = lowered.graph.diagram;
  const elements: Named[] = [...nodes, ...flows, ...messageFlows, ...pools];
  const label = name.replace(/\s+/g, " ").trim();
  const matches = [
    ({ id }: Named) => id === name,
    (element: Named) => element.label === label,
    (element: Named) => element.label.toLowerCase() === label.toLowerCase(),
  ].map((test) => elements.filter(test));
  const found = label === "" ? undefined : matches.find((each) => each.length > 0);
  if (!found) return undefined;
  if (found.length > 1) {
    const ids = listed(
      found.map(({ id }) => quoted(id)),
      "or",
    );
    throw new InputError(`several elements are labelled ${quoted(label)}; name one by its id: ${ids}`);
  }
  return sumOf(placesOf(lowered, found[0].id).map((place) => variable(place)));
}

function placesOf({ graph, net, placeRoles, transitionRoles }: Lowered, id: string): number[] {
  const where = (test: (kind: PlaceKind, element: string, process?: string) => boolean): number[] =>
    placeRoles.flatMap(({ kind, element, process }, place) => (test(kind, element, process) ? [place] : []));
  const own = (...kinds: PlaceKind[]): number[] => where((kind, element) => element === id && kinds.includes(kind));
  const pool = graph.diagram.pools.find((each) => each.id === id);
  if (pool) return where((kind, _, process) => isToken(kind) && process === pool.process);
  const node = graph.nodes.get(id);
  if (!node) return own("flow", "message", "posted");
  if (isActivity(node)) return own("running");
  if (node.kind === "end") return own("reached");
  // A catch after an event-based gateway takes the gateway's tokens.
  const takers = [
    node,
    ...(node.kind === "event-based" ? graph.successors(node).filter((next) => graph.catches(next)) : []),
  ];
  const inputs = net.transitions.flatMap((transition, index) =>
    takers.includes(transitionRoles[index].node) && transitionRoles[index].role !== "finish"
      ? inputsOf(transition)
      : [],
  );
  return [...new Set(inputs)].filter(
    (place) => isToken(placeRoles[place].kind) || placeRoles[place].kind === "unstarted",
  );
}
