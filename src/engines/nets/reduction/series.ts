// Rules that remove a step which may as well happen at once. They all rest on one argument. Let a transition be the only
// consumer of its only input, cancel nothing, and pass the token on within the same cancellation regions. Firing it
// early then disables nothing, and no cancellation can tell. Nor can an OR-join, which waits for a token on its way.
import type { Graph, Node } from "./graph.js";
import { MOST_ARCS } from "./worklist.js";

/** The transition that may fire as soon as this place is marked, if there is one. */
function eagerStepAfter(place: Node, graph: Graph): Node | undefined {
  const step = place.outputs.only;
  if (!step || place.fixed || step.inputs.size > 1 || step.cancels.size > 0) return undefined;
  if (place.inputs.size === 0 || place.inputs.size * step.outputs.size > MOST_ARCS) return undefined;
  if (graph.hasTasks && !step.sharesRegions(place)) return undefined;
  const fits = (output: Node): boolean =>
    output.sharesRegions(place) && place.inputs.every((producer) => !producer.outputs.has(output));
  return step.outputs.every(fits) ? step : undefined;
}

/** Lets the producers of a place produce what the step after it does. */
function bypass(place: Node, step: Node, graph: Graph): true {
  const producers = place.inputs.all();
  const outputs = step.outputs.all();
  graph.remove(place, outputs);
  graph.remove(step, outputs, producers);
  for (const producer of producers) {
    if (outputs.length > 1) producer.split = step.split;
    for (const output of outputs) graph.link(producer, output);
  }
  return true;
}

/** Whether a producer can take over the split of the step after it. */
function canSplitFor(producer: Node, step: Node): boolean {
  return producer.outputs.size === 1 || (producer.split === "and" && step.splitsAs("and"));
}

/** FSP and FSPY: a step from one place to one other merges the two. */
export function fuseSeriesPlaces(place: Node, graph: Graph): boolean {
  const step = eagerStepAfter(place, graph);
  return step?.outputs.size === 1 && bypass(place, step, graph);
}

/** FST and FSTY: a place from one transition to one other merges the two. */
export function fuseSeriesTransitions(place: Node, graph: Graph): boolean {
  return place.inputs.size === 1 && abstractStep(place, graph);
}

/** DEAR: a place with several producers goes, together with the step after it. */
export function abstractStep(place: Node, graph: Graph): boolean {
  const step = eagerStepAfter(place, graph);
  if (!step || !place.inputs.every((producer) => canSplitFor(producer, step))) return false;
  return bypass(place, step, graph);
}
