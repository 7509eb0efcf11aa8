// The graph algorithms that miners share. Vertices are numbers.
import type { Budget } from "../../../base/budget.js";
import { LimitReached } from "../../../base/errors.js";
import { grouped } from "../../../base/wording.js";

export type Relation = (left: number, right: number) => boolean;

const MOST_CLIQUES = 100_000;

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** The connected components, when `joins` is taken in both directions. Each keeps the order of `vertices`. */
export function components(vertices: number[], joins: Relation): number[][] {
  const found: number[][] = [];
  let left = vertices;
  while (left.length > 0) {
    const members = new Set([left[0]]);
    for (const member of members) {
      left = left.filter((other) => {
        if (!members.has(other) && (joins(member, other) || joins(other, member))) members.add(other);
        return !members.has(other);
      });
    }
    found.push(vertices.filter((vertex) => members.has(vertex)));
  }
  return found;
}

/** The vertices that paths from `roots` reach, the roots included. */
export function reachableFrom(roots: Iterable<number>, next: (vertex: number) => Iterable<number>): Set<number> {
  const reached = new Set(roots);
  for (const vertex of reached) for (const other of next(vertex)) reached.add(other);
  return reached;
}

/** Whether a path of one edge or more leads from one vertex to another (Warshall, on rows of bits). */
export function transitiveClosure(successors: number[][]): Relation {
  const words = Math.ceil(successors.length / 32);
  const rows = new Int32Array(successors.length * words);
  const reaches: Relation = (from, to) => (rows[from * words + (to >> 5)] & (1 << to)) !== 0;
  successors.forEach((targets, from) => targets.forEach((to) => (rows[from * words + (to >> 5)] |= 1 << to)));
  for (let via = 0; via < successors.length; via++) {
    for (let from = 0; from < successors.length; from++) {
      if (!reaches(from, via)) continue;
      for (let word = 0; word < words; word++) rows[from * words + word] |= rows[via * words + word];
    }
  }
  return reaches;
}

/** Gathers the maximal cliques of a symmetric relation (Bron and Kerbosch, with a pivot). */
export class CliqueFinder {
  readonly cliques: number[][] = [];

  constructor(
    private readonly adjacent: Relation,
    private readonly budget: Budget,
  ) {}

  /** Adds those that extend `clique` by candidates and could not take an excluded vertex. All must be adjacent to it. */
  extend(clique: number[], candidates: number[], excluded: number[] = []): this {
    this.budget.check();
    const pivot = excluded[0] ?? candidates[0];
    if (pivot === undefined && this.cliques.push(clique) > MOST_CLIQUES) {
      throw new LimitReached("size", `the net would have over ${grouped(MOST_CLIQUES)} nodes; try another --miner`);
    }
    for (const vertex of candidates.filter((each) => each === pivot || !this.adjacent(pivot, each))) {
      const near = (other: number): boolean => other !== vertex && this.adjacent(vertex, other);
      this.extend([...clique, vertex], candidates.filter(near), excluded.filter(near));
      candidates = candidates.filter((other) => other !== vertex);
      excluded = [...excluded, vertex];
    }
    return this;
  }
}
