import type { Passes } from "../../../base/budget.js";
import { componentsOf } from "../../../base/graph.js";
import { inputsOf, type Net, outputsOf } from "../net.js";
import type { Circuit, Signal } from "./circuit.js";

const COMPONENTS_IN_A_PASS = 10_000;

/**
 * By place, a signal that is off only if no look-ahead can mark the place. Tokens flow forwards, and a transition passes
 * them on if it can get all its inputs or, as an OR-join, one. Whatever reaches a cycle is taken to reach all of it.
 */
export function* prospectsOf({ places, transitions }: Net, circuit: Circuit): Passes<Signal[]> {
  // The nodes are the places and then the transitions.
  const feeders = places.map((): number[] => []);
  for (const transition of transitions) {
    const node = feeders.push(inputsOf(transition)) - 1;
    for (const place of outputsOf(transition)) feeders[place].push(node);
  }
  yield;
  const components = componentsOf(feeders);
  const members: number[][] = [];
  components.forEach((component, node) => (members[component] ??= []).push(node));
  const signals: Signal[] = [];
  const signalOf = (node: number): Signal => signals[components[node]];
  for (const [component, nodes] of members.entries()) {
    if (component % COMPONENTS_IN_A_PASS === 0) yield;
    if (nodes.length === 1 && nodes[0] >= places.length) {
      const { consume, orJoin } = transitions[nodes[0] - places.length];
      const needed = consume.map(({ place }) => signalOf(place));
      signals[component] = circuit.all(orJoin ? [...needed, circuit.any(orJoin.map(signalOf))] : needed);
    } else {
      const own = nodes.filter((node) => node < places.length).map((place) => circuit.atLeast(place, 1));
      const entries = nodes.flatMap((node) => feeders[node].filter((feeder) => components[feeder] !== component));
      signals[component] = circuit.any([...own, ...entries.map(signalOf)]);
    }
  }
  return places.map((_, place) => signalOf(place));
}
