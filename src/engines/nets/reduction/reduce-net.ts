// Reduces a Net by the rules for reset nets.
import type { Passes } from "../../../base/budget.js";
import { completionAtSinks, singleToken, sinksOf } from "../final-marking.js";
import type { NetModel, Reduction, Task } from "../model.js";
import { arcsTo, inputsOf, type Marking, type Net, outputsOf, tokensIn, type Transition } from "../net.js";
import { Graph, type Node, remaining, unionOf } from "./graph.js";
import { resetRules } from "./rules.js";
import { applyRules } from "./worklist.js";

/**
 * A smaller model that is sound exactly if this one is, or the model itself if the rules cannot vouch for that. It must
 * complete in its final marking or, without one, at its sinks.
 */
export function* reduceNet(model: NetModel, rules = resetRules()): Passes<Reduction> {
  const { net, completion } = model;
  const unchanged = { model, rules: [] };
  const starts = placeOfOnlyToken(net.initial);
  const ends = completion?.final ? placeOfOnlyToken(completion.final) : sinksOf(net);
  if (starts.length === 0 || ends.length === 0 || net.atLeast?.length || !net.transitions.every(isOrdinary)) {
    return unchanged;
  }
  const graph = yield* graphOf(net);
  const [start, ...sinks] = [...starts, ...ends].map((place) => graph.places[place]);
  if (!graph.isWorkflow(start, sinks)) return unchanged;
  for (const place of [start, ...sinks]) place.fixed = true;
  const fired = yield* applyRules(graph, rules);
  return fired.length === 0 ? unchanged : { model: modelOf(graph, model, start, sinks), rules: fired };
}

function placeOfOnlyToken(marking: Marking): number[] {
  return tokensIn(marking) === 1 ? [marking.indexOf(1)] : [];
}

function isOrdinary({ consume, produce, guard, inhibit, transfer, orJoin, looksAhead, orSplit }: Transition): boolean {
  if (guard || inhibit?.length || transfer?.length) return false;
  if ((orJoin && (!looksAhead || consume.length > 0)) || (orSplit && produce.length > 0)) return false;
  return consume.every(({ weight }) => weight === 1) && produce.every(({ weight }) => weight === 1);
}

function* graphOf({ places, transitions }: Net): Passes<Graph> {
  const graph = new Graph(places.length, transitions.length, false);
  yield;
  transitions.forEach((transition, index) => {
    const node = graph.transitions[index];
    if (transition.orJoin) node.join = "or";
    if (transition.orSplit) node.split = "or";
    for (const place of inputsOf(transition)) graph.link(graph.places[place], node);
    for (const place of outputsOf(transition)) graph.link(node, graph.places[place]);
    for (const place of transition.reset ?? []) graph.cancel(node, graph.places[place]);
  });
  yield;
  return graph;
}

function modelOf(graph: Graph, original: NetModel, start: Node, ends: Node[]): NetModel {
  const [placeNodes, transitionNodes] = [remaining(graph.places), remaining(graph.transitions)];
  const numbersOf = numbering(placeNodes, transitionNodes);
  const places = placeNodes.map(({ index }) => original.net.places[index]);
  const transitions = transitionNodes.map((node): Transition => {
    const { id, name } = original.net.transitions[node.index];
    const [inputs, outputs, reset] = [node.inputs, node.outputs, node.cancels].map((side) => numbersOf(side.all()));
    return {
      id,
      name,
      ...(node.joinsAs("and") ? { consume: arcsTo(inputs) } : { consume: [], orJoin: inputs, looksAhead: true }),
      ...(node.splitsAs("and") ? { produce: arcsTo(outputs) } : { produce: [], orSplit: outputs }),
      ...(reset.length > 0 && { reset }),
    };
  });
  const net = { places, transitions, initial: singleToken({ places }, numbersOf([start])[0]) };
  const survivors = graph.survivors();
  const heirs = original.tasks.map(({ starts }) => unionOf(starts.map((each) => survivors[each])));
  const tasks = inheritedTasks(original.tasks, heirs, numbersOf);
  const { scope, usual, restsWhenComplete } = original;
  const completion = completionAtSinks(net, numbersOf(ends));
  return { scope, net, completion, tasks, usual, resolve: () => undefined, restsWhenComplete };
}

/** Gives nodes their positions in the lists. */
export function numbering(...lists: Node[][]): (nodes: Node[]) => number[] {
  const numbers = new Map(lists.flatMap((list) => list.map((node, position) => [node, position] as const)));
  return (nodes) => nodes.map((node) => numbers.get(node)!);
}

/** The tasks with their starts in the reduced net, given their heirs there. Of those with the same heirs, one is enough. */
export function inheritedTasks(tasks: Task[], heirs: Node[][], startsOf: (heirs: Node[]) => number[]): Task[] {
  const distinct = new Map(heirs.map((list, task) => [list, task]));
  return Array.from(distinct, ([list, task]) => ({ ...tasks[task], starts: startsOf(list) }));
}
