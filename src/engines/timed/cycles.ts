// Cycles in the recorded zone graph. Each is the trace of an infinite run (Tripakis, 2009; Li, 2009).
import { componentsOf } from "../../base/graph.js";
import { type Choice, choicesOf, type Obligations } from "./fairness.js";
import { isTick } from "./observer.js";
import type { Search } from "./search.js";

export interface CycleDemands {
  obligations?: Obligations;
  ticks?: boolean;
  nodes?: Set<number>;
  usable?: (arc: number) => boolean;
}

/** The arcs of a cycle, if there is one. Fairness is met by refining components (Emerson and Lei, 1987). */
export function findCycle(search: Search, demands: CycleDemands): number[] | undefined {
  const { graph } = search;
  const { obligations, ticks, nodes = new Set(graph.addresses.keys()), usable = () => true } = demands;
  const made = (arc: number): Choice[] => (obligations ? choicesOf(search, arc) : []);
  const pending = [nodes];
  for (const candidates of pending) {
    for (const component of graph.components(candidates, usable)) {
      const inside = (arc: number): boolean => component.has(graph.targets[arc]) && usable(arc);
      const arcs = [...component].flatMap((node) => graph.arcsFrom(node).filter(inside));
      if (ticks && !arcs.some((arc) => isTick(search, arc))) continue;
      const taken = new Set(arcs.flatMap(made));
      const fairNodes = [...component].filter((node) => (obligations?.(node) ?? []).every((each) => taken.has(each)));
      if (fairNodes.length < component.size) {
        pending.push(new Set(fairNodes));
        continue;
      }
      const wanted = Array.from(taken, (choice) => (arc: number) => made(arc).includes(choice));
      return tour(search, component, inside, ticks ? [(arc) => isTick(search, arc), ...wanted] : wanted);
    }
  }
  return undefined;
}

/** Whether the recorded moves can return to a discrete state. If not, no run among them is endless. */
export function hasDiscreteCycle(search: Search): boolean {
  const { sources, targets, addresses } = search.graph;
  const numbers = new Map<number, number>();
  const successors: number[][] = [];
  const numberOf = (node: number): number => {
    const state = search.discreteStateOf(addresses.get(node)!);
    if (!numbers.has(state)) numbers.set(state, successors.push([]) - 1);
    return numbers.get(state)!;
  };
  targets.forEach((target, arc) => {
    if (target >= 0) successors[numberOf(sources[arc])].push(numberOf(target));
  });
  const components = componentsOf(successors);
  return successors.some((next, from) => next.some((to) => components[to] === components[from]));
}

/** A cycle in a part of the graph that no run leaves and in which time stops, if there is one. */
export function findTimeTrap(search: Search): number[] | undefined {
  const { graph } = search;
  for (const component of graph.components(new Set(graph.addresses.keys()), () => true)) {
    const stays = (arc: number): boolean => component.has(graph.targets[arc]) && !isTick(search, arc);
    if ([...component].every((node) => graph.arcsFrom(node).every(stays))) return tour(search, component, stays, []);
  }
  return undefined;
}

// A cycle through the component's oldest node that takes an arc of each wanted kind.
function tour(
  { graph }: Search,
  component: Set<number>,
  inside: (arc: number) => boolean,
  wanted: ((arc: number) => boolean)[],
): number[] {
  const start = [...component].reduce((oldest, node) => Math.min(oldest, node));
  let cycle: number[] = [];
  const here = (): number => (cycle.length > 0 ? graph.targets[cycle.at(-1)!] : start);
  for (const kind of wanted) if (!cycle.some(kind)) cycle = cycle.concat(graph.route(here(), inside, kind));
  if (cycle.length > 0 && here() === start) return cycle;
  return cycle.concat(graph.route(here(), inside, (arc) => graph.targets[arc] === start));
}
