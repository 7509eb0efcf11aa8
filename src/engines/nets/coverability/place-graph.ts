import type { Passes } from "../../../base/budget.js";
import { componentsOf, predecessorsOf, reachedFrom } from "../../../base/graph.js";
import { inputsOf, type Net, outputsOf } from "../net.js";

/** What the arcs of a net connect, whatever its tokens. */
export interface PlaceGraph {
  /** By place: whether it has a path to another place that no transition takes from. */
  leadsToSink: boolean[];
  onOneCycle(place: number, other: number): boolean;
  /** Whether a token can leave a place by another transition than this one, and come back. */
  canReturn(place: number, except: number): boolean;
}

export function* placeGraph({ places, transitions }: Net): Passes<PlaceGraph> {
  yield;
  // The nodes are the places, and then the transitions.
  const after = Array.from({ length: places.length + transitions.length }, (): number[] => []);
  transitions.forEach((transition, index) => {
    for (const place of inputsOf(transition)) after[place].push(places.length + index);
    after[places.length + index] = outputsOf(transition);
  });
  yield;
  const before = predecessorsOf(after);
  yield;
  const sinks = [...places.keys()].filter((place) => after[place].length === 0);
  const leading = reachedFrom(
    sinks.flatMap((sink) => before[sink]),
    before,
  );
  const component = componentsOf(after);
  return {
    leadsToSink: places.map((_, place) => leading[place] === 1),
    onOneCycle: (place, other) => component[place] === component[other],
    canReturn: (place, except) =>
      after[place].some((node) => node !== places.length + except && component[node] === component[place]),
  };
}
