// Lays a net out for the kernel, as assembly/align/net.ts describes.
import type { Workspace } from "../../../runtime/workspace.js";
import type { Arc, Net, Transition } from "../../nets/net.js";
import type { Labels } from "./labels.js";
import type { Footprint, Structure } from "./structure.js";

/** Gives the address of the directory of tables. */
export function writeTables(workspace: Workspace, net: Net, labels: Labels, structure: Structure): number {
  const { places, transitions } = net;
  const { footprints, dead } = structure;
  const array = (items: number[]): number => workspace.put(Int32Array.from(items));
  const table = (lists: number[][]): number => {
    let offset = 4 * (lists.length + 1);
    return array([offset, ...lists.map((list) => (offset += 4 * list.length)), ...lists.flat()]);
  };
  const byTransition = (list: (transition: Transition & Footprint) => number[] | undefined): number =>
    table(transitions.map((transition, index) => list({ ...transition, ...footprints[index] }) ?? []));
  const liveTransitionsBy = (keys: number, keysOf: (transition: number) => number[]): number => {
    const lists = Array.from({ length: keys }, (): number[] => []);
    for (const index of transitions.keys())
      if (!dead.has(index)) for (const key of keysOf(index)) lists[key].push(index);
    return table(lists);
  };
  const pairs = (arcs: Arc[] = []): number[] => arcs.flatMap(({ place, weight }) => [place, weight]);
  const partners = (all: [number, number][]): number =>
    table(labels.names.map((_, label) => [...new Set(all.flatMap(([own, other]) => (own === label ? other : [])))]));
  return array([
    places.length,
    transitions.length,
    labels.names.length,
    Number(structure.condition !== undefined),
    array(labels.ofTransition),
    array(transitions.map(({ guard }) => Number(guard !== undefined))),
    array(transitions.map((_, index) => Number(dead.has(index)))),
    array(structure.final),
    array(structure.balance),
    array(labels.names.map((_, label) => Number(labels.banned.has(label)))),
    byTransition(({ consume }) => pairs(consume)),
    byTransition(({ produce }) => pairs(produce)),
    byTransition(({ inhibit }) => pairs(inhibit)),
    byTransition(({ transfer }) => transfer?.flatMap(({ from, to }) => [from, to])),
    byTransition(({ effect }) => [...effect].flat()),
    byTransition(({ orJoin }) => orJoin),
    byTransition(({ orSplit }) => orSplit),
    byTransition(({ reset }) => reset),
    byTransition(({ lowered }) => lowered),
    byTransition(({ raised, lowered }) => [...raised, ...lowered]),
    byTransition(({ watched }) => watched),
    liveTransitionsBy(places.length, (index) => transitions[index].consume.map(({ place }) => place)),
    liveTransitionsBy(places.length, (index) => footprints[index].raised),
    liveTransitionsBy(places.length, (index) => footprints[index].lowered),
    liveTransitionsBy(places.length, (index) => footprints[index].watched),
    liveTransitionsBy(labels.names.length, (index) => [labels.ofTransition[index]].filter((label) => label >= 0)),
    partners(labels.replacements),
    partners(labels.swaps),
  ]);
}
