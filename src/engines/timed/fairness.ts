// What fairness obliges a run to take. A step is possible in a state if it can be taken now or after a delay, but a zone
// holds many states. So a counterexample must take what any of them allows, and a proof may rely only on what all allow.
import type { Edge } from "./network.js";
import { isTick } from "./observer.js";
import type { Arrival, Difference, Search } from "./search.js";

export type Choice = string | Edge;

/** The choices that a fair run must take if it visits a node again and again. */
export type Obligations = (node: number) => Choice[];

export function choicesOf(search: Search, arc: number): Choice[] {
  if (isTick(search, arc)) return [];
  return search.graph.edgesOf(arc).flatMap((number) => {
    const { edge } = search.plan.edges[number];
    return edge ? [edge.choice ?? edge] : [];
  });
}

export function possibleInSomeState(search: Search): Obligations {
  const { graph } = search;
  const isDelay = (arc: number): boolean => graph.edgesOf(arc).length === 0 && graph.targets[arc] >= 0;
  return (node) => {
    const later = new Set([node]);
    for (const each of later) for (const arc of graph.arcsFrom(each).filter(isDelay)) later.add(graph.targets[arc]);
    return [...later].flatMap((each) => graph.arcsFrom(each)).flatMap((arc) => choicesOf(search, arc));
  };
}

export function possibleInEveryState(search: Search): Obligations {
  const { graph } = search;
  return (node) => {
    const address = graph.addresses.get(node)!;
    const source = search.stateOf(address);
    const moves = search.movesFrom(address);
    const isImplied = ([left, right, bound]: Difference): boolean => search.boundIn(address, left, right) <= bound;
    return graph
      .arcsFrom(node)
      .filter((arc) => precondition(search, source, moves[graph.ordinals[arc]]).every(isImplied))
      .flatMap((arc) => choicesOf(search, arc));
  };
}

// The clock values from which a move can be taken. Some delay suits all bounds if it suits each floor with each ceiling.
function precondition(search: Search, source: Arrival, move: Arrival): Difference[] {
  const [targetInvariant] = search.ownAndSides(move);
  const needed = [...move.guard, ...search.beforeSettings(move, targetInvariant)];
  if (!source.delays) return needed;
  const isFloor = ([left, right]: Difference): boolean => left === 0 && right !== 0;
  const ceilings = [...needed, ...source.invariant].filter(([left, right]) => left !== 0 && right === 0);
  const inTime = needed
    .filter(isFloor)
    .flatMap(([, right, floor]) =>
      ceilings.map(([left, , ceiling]): Difference => [left, right, floor + ceiling - ((floor | ceiling) & 1)]),
    );
  return [...needed.filter((each) => !isFloor(each)), ...inTime];
}
