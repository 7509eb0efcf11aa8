import { inputsOf, type Net, outputsOf } from "../net.js";

/** What the arcs of a net connect, whatever its tokens. */
export interface PlaceGraph {
  /** By place: whether it has a path to another place that no transition takes from. */
  leadsToSink: boolean[];
  onOneCycle(place: number, other: number): boolean;
}

export function placeGraph({ places, transitions }: Net): PlaceGraph {
  // The nodes are the places, and then the transitions.
  const after = Array.from({ length: places.length + transitions.length }, (): number[] => []);
  transitions.forEach((transition, index) => {
    for (const place of inputsOf(transition)) after[place].push(places.length + index);
    after[places.length + index] = outputsOf(transition);
  });
  const before = after.map((): number[] => []);
  after.forEach((targets, node) => targets.forEach((target) => before[target].push(node)));

  const sinks = [...places.keys()].filter((place) => after[place].length === 0);
  const leading = new Set(sinks.flatMap((sink) => before[sink]));
  for (const node of leading) for (const earlier of before[node]) leading.add(earlier);
  const component = strongComponents(after, before);
  return {
    leadsToSink: places.map((_, place) => leading.has(place)),
    onOneCycle: (place, other) => component[place] === component[other],
  };
}

// Kosaraju's algorithm. Each node gets the number of one node of its component.
function strongComponents(after: number[][], before: number[][]): Int32Array {
  const finished: number[] = [];
  const nextArc = new Int32Array(after.length).fill(-1);
  for (const root of after.keys()) {
    if (nextArc[root] >= 0) continue;
    nextArc[root] = 0;
    for (const path = [root]; path.length > 0;) {
      const node = path[path.length - 1];
      const target = after[node].at(nextArc[node]++);
      if (target === undefined) finished.push(path.pop()!);
      else if (nextArc[target] < 0) {
        nextArc[target] = 0;
        path.push(target);
      }
    }
  }
  const component = new Int32Array(after.length).fill(-1);
  for (const root of finished.reverse()) {
    for (const pending = [root]; pending.length > 0;) {
      const node = pending.pop()!;
      if (component[node] >= 0) continue;
      component[node] = root;
      for (const earlier of before[node]) pending.push(earlier);
    }
  }
  return component;
}
