import type { Census, Slices } from "../inquiry.js";
import { casesOn, IDENTITY, type Relation } from "./relations.js";
import type { StateSpace } from "./space.js";

const EDGES_PER_SLICE = 200_000;

/** The edges of one level's nodes, which are numbered within their level. Those of node N begin at `starts[N]`. */
interface Layer {
  starts: number[];
  tokens: number[];
  children: number[];
}

export async function* censusOf(space: StateSpace): Slices<Census> {
  const layers = layersOf(space);
  const below = [[1n]];
  let fullest = [0];
  for (const layer of layers.slice(1)) {
    const counts = below[below.length - 1];
    below.push(foldEdges(layer, 0n, (sum, _, child) => sum + counts[child]));
    fullest = foldEdges(layer, 0, (most, tokens, child) => Math.max(most, tokens + fullest[child]));
  }

  // Each node gets the number of firings, summed over its markings, of the transitions up to its level.
  let firings = [0n];
  let work = 0;
  for (const [level, layer] of layers.entries()) {
    if (level > 0) firings = foldEdges(layer, 0n, (sum, _, child) => sum + firings[child]);
    for (const transition of space.transitionsOn[level]) {
      const counter = new PairCounter(layers, below);
      firings = firings.map((sum, node) => sum + counter.count(space.transitions[transition], level, node));
      if ((work += counter.work) < EDGES_PER_SLICE) continue;
      work = 0;
      yield { activity: "counting", done: level, total: space.top, unit: "places" };
    }
  }
  const { maxTokensInPlace, top } = space;
  return { states: below[top][0], edges: firings[0], maxTokensInPlace, maxTokensInMarking: fullest[0] };
}

function layersOf({ nodesOn, diagrams }: StateSpace): Layer[] {
  return nodesOn.map((nodes, level) => {
    const layer: Layer = { starts: [0], tokens: [], children: [] };
    if (level === 0) return layer;
    const numbers = new Map(nodesOn[level - 1].map((node, number) => [node, number]));
    for (const node of nodes) {
      const edges = diagrams.edgesOf(node);
      for (let at = 0; at < edges.length; at += 2) {
        layer.tokens.push(edges[at]);
        layer.children.push(numbers.get(edges[at + 1])!);
      }
      layer.starts.push(layer.tokens.length);
    }
    return layer;
  });
}

function foldEdges<Value>(
  { starts, tokens, children }: Layer,
  start: Value,
  add: (value: Value, tokens: number, child: number) => Value,
): Value[] {
  return starts.slice(1).map((end, node) => {
    let value = start;
    for (let edge = starts[node]; edge < end; edge++) value = add(value, tokens[edge], children[edge]);
    return value;
  });
}

/** Counts the pairs of a marking below a node and a way through a relation that accepts it. */
class PairCounter {
  work = 0;
  /** By relation, level and node. */
  private readonly known = new Map<Relation, (bigint | undefined)[][]>();

  constructor(
    private readonly layers: Layer[],
    private readonly markings: bigint[][],
  ) {}

  count(relation: Relation, level: number, node: number): bigint {
    if (relation.level === 0) return relation === IDENTITY ? this.markings[level][node] : 0n;
    if (!this.known.has(relation)) this.known.set(relation, []);
    const known = (this.known.get(relation)![level - relation.level] ??= new Array(this.markings[level].length));
    if (known[node] !== undefined) return known[node];
    const { starts, tokens, children } = this.layers[level];
    let sum = 0n;
    for (const { least, most, next } of casesOn(level, relation)) {
      for (let edge = starts[node]; edge < starts[node + 1]; edge++) {
        if (tokens[edge] >= least && tokens[edge] <= most) sum += this.count(next, level - 1, children[edge]);
      }
    }
    this.work += starts[node + 1] - starts[node];
    return (known[node] = sum);
  }
}
