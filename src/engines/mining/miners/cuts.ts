// The cuts of the Inductive Miner (Leemans, Fahland and van der Aalst, 2013).
import type { FollowsGraph } from "../follows.js";
import { components, range, type Relation, transitiveClosure } from "./graphs.js";

/** A partition of the activities under an operator. A sequence's parts are in order, and a loop's body is first. */
export interface Cut {
  kind: "sequence" | "choice" | "parallel" | "loop";
  parts: number[][];
}

/** A directly-follows graph without its frequencies. */
interface Shape {
  all: number[];
  successors: number[][];
  follows: Relation;
  starts: Set<number>;
  ends: Set<number>;
}

/** The first cut that the graph allows, once edges rarer than `noise` times their source's strongest are ignored. */
export function findCut(graph: FollowsGraph, noise: number): Cut | undefined {
  const shape = shapeOf(graph, noise);
  for (const [kind, partition] of PARTITIONS) {
    const parts = partition(shape);
    if (parts.length > 1) return { kind, parts };
  }
  return undefined;
}

const PARTITIONS: [Cut["kind"], (shape: Shape) => number[][]][] = [
  ["choice", ({ all, follows }) => components(all, follows)],
  ["sequence", sequenceParts],
  ["parallel", parallelParts],
  ["loop", loopParts],
];

function shapeOf(graph: FollowsGraph, noise: number): Shape {
  const { size } = graph;
  const all = range(size);
  const matrix = new Uint8Array(size * size);
  const least = all.map((from) => noise * Math.max(graph.ends[from], ...graph.successors[from].values()));
  const successors = all.map((from) =>
    [...graph.successors[from].keys()].filter((to) => graph.count(from, to) >= least[from]),
  );
  for (const from of all) for (const to of successors[from]) matrix[from * size + to] = 1;
  const leastStarts = noise * Math.max(...graph.starts);
  return {
    all,
    successors,
    follows: (from, to) => matrix[from * size + to] === 1,
    starts: new Set(all.filter((each) => graph.starts[each] > 0 && graph.starts[each] >= leastStarts)),
    ends: new Set(all.filter((each) => graph.ends[each] > 0 && graph.ends[each] >= least[each])),
  };
}

// Two activities share a part if each reaches the other, or neither does.
function sequenceParts({ all, successors }: Shape): number[][] {
  const reaches = transitiveClosure(successors);
  const parts = components(all, (left, right) => reaches(left, right) === reaches(right, left));
  return parts.sort(([left], [right]) => (reaches(left, right) ? -1 : 1));
}

// Each branch must be able to start and to end a case; those that cannot join the first that can.
function parallelParts({ all, follows, starts, ends }: Shape): number[][] {
  const parts = components(all, (left, right) => !follows(left, right));
  const isWhole = (part: number[]): boolean => [starts, ends].every((set) => part.some((each) => set.has(each)));
  const [first = [], ...others] = parts.filter(isWhole);
  const rest = parts.filter((part) => !isWhole(part)).flat();
  return first.length > 0 && isWhole(rest) ? [first, ...others, rest] : [[...first, ...rest], ...others];
}

// A way back is entered from all end activities or none, and leads to all start activities or none.
function loopParts({ all, follows, starts, ends }: Shape): number[][] {
  const rim = all.filter((each) => starts.has(each) || ends.has(each));
  if (ends.size === 0) return [all];
  const isNoneOr = (neighbours: number[], set: Set<number>): boolean =>
    neighbours.length === 0 || (neighbours.length === set.size && neighbours.every((each) => set.has(each)));
  const mayLeadBack = (activity: number): boolean =>
    isNoneOr(
      rim.filter((each) => follows(each, activity)),
      ends,
    ) &&
    isNoneOr(
      rim.filter((each) => follows(activity, each)),
      starts,
    );
  const inner = components(
    all.filter((each) => !starts.has(each) && !ends.has(each)),
    follows,
  );
  const redo = inner.filter((part) => part.every(mayLeadBack));
  return [[...rim, ...inner.filter((part) => !redo.includes(part)).flat()], ...redo];
}
