import type { Finding } from "../../../base/report.js";
import type { Marking, Run } from "../../../engines/nets/net.js";
import type { FlowNode, Named } from "../diagram.js";
import { isToken, type Lowered } from "../lower/lowered.js";

/** An error at the first of the elements. */
export function findingAt(code: string, message: string, elements: Named[]): Finding {
  const ids = [...new Set(elements.map(({ id }) => id))];
  return { code, severity: "error", message, elements: ids, element: ids[0], line: elements[0]?.line };
}

/** The nodes that a run passes, in order. */
export function nodesOf({ transitionRoles }: Lowered, run: Run): FlowNode[] {
  return run.firings.map(({ transition }) => transitionRoles[transition].node);
}

/** The ids of the sequence flows that hold tokens. */
export function markedFlows({ placeRoles }: Lowered, marking: Marking): Set<string> {
  return new Set(
    placeRoles.filter(({ kind }, place) => kind === "flow" && marking[place] > 0).map(({ element }) => element),
  );
}

/** The nodes that hold a token, or have one on an incoming flow. */
export function holdersOf({ graph, placeRoles }: Lowered, marking: Marking): FlowNode[] {
  const holders = placeRoles.flatMap(({ kind, element }, place) => {
    if (marking[place] === 0 || !isToken(kind)) return [];
    return graph.node(kind === "flow" ? graph.flows.get(element)!.target : element);
  });
  return [...new Set(holders)];
}
