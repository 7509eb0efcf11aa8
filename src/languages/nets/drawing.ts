import type { Box, Graph, GraphEdge, GraphNode } from "../../base/figure.js";
import type { NetModel } from "../../engines/nets/model.js";
import type { Arc } from "../../engines/nets/net.js";
import { UniqueIds } from "./unique-ids.js";

/** A net as places and transitions. `boxes` holds the positions that its file gives, by id. */
export function drawNet({ net, scope, completion }: NetModel, boxes = new Map<string, Box>()): Graph {
  const ids = new UniqueIds();
  const places = net.places.map(({ id, name }, place): GraphNode => ({
    id: ids.claim(id),
    label: name,
    shape: completion?.final?.[place] ? "end" : "place",
    ...(net.initial[place] > 0 && { tokens: net.initial[place] }),
    box: boxes.get(id),
  }));
  const edges: GraphEdge[] = [];
  const transitions = net.transitions.map((transition): GraphNode => {
    const { consume, produce, inhibit = [], reset = [], transfer = [], orJoin, orSplit } = transition;
    const id = ids.claim(transition.id);
    const into = (place: number, more?: Partial<GraphEdge>): number =>
      edges.push({ from: places[place].id, to: id, ...more });
    const outOf = (place: number, more?: Partial<GraphEdge>): number =>
      edges.push({ from: id, to: places[place].id, ...more });
    for (const arc of consume) into(arc.place, weightLabel(arc));
    for (const arc of inhibit) into(arc.place, { role: "inhibitor", ...weightLabel(arc) });
    for (const place of reset) into(place, { role: "reset" });
    for (const place of orJoin ?? []) into(place);
    for (const arc of produce) outOf(arc.place, weightLabel(arc));
    for (const place of orSplit ?? []) outOf(place);
    for (const { from, to } of transfer) outOf(to, { label: `all of ${places[from].label}` });
    return {
      id,
      label: transition.name,
      shape: transition.label === undefined ? "silent" : "transition",
      ...(orJoin && { join: "or" }),
      ...(orSplit && { split: "or" }),
      box: boxes.get(transition.id),
    };
  });
  return { kind: "graph", title: "Petri net", scope, nodes: [...places, ...transitions], edges };
}

function weightLabel({ weight }: Arc): Partial<GraphEdge> {
  return weight > 1 ? { label: String(weight) } : {};
}
