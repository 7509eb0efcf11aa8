// Rules that keep one of two nodes which nothing tells apart.
import type { Graph, Node, Routing } from "./graph.js";
import { MOST_ARCS, type Rule } from "./worklist.js";

/** Remembers nodes by a digest, and so finds for a node an earlier one that is alike, without a search. */
function twinFinder<Digest>(
  digestOf: (node: Node) => Digest,
  areAlike: (node: Node, other: Node) => boolean,
): (node: Node) => Node | undefined {
  const seen = new Map<Digest, Node>();
  return (node) => {
    const digest = digestOf(node);
    const other = seen.get(digest);
    if (other && other !== node && !other.removed && areAlike(node, other)) return other;
    seen.set(digest, node);
    return undefined;
  };
}

function sameNeighbours(): (node: Node) => Node | undefined {
  const digestOf = ({ inputs, outputs, cancels, cancelledBy }: Node): number =>
    (inputs.checksum + 3 * outputs.checksum + 5 * cancels.checksum + 7 * cancelledBy.checksum) >> 2;
  return twinFinder(
    digestOf,
    (node, other) =>
      node.inputs.equals(other.inputs) &&
      node.outputs.equals(other.outputs) &&
      node.cancels.equals(other.cancels) &&
      node.sharesRegions(other),
  );
}

/**
 * FPP, FPPY and FAPY: places with the same arcs. Between AND-splits and AND-joins they always hold the same number of
 * tokens, and between XOR-splits and XOR-joins only their sum matters.
 */
export function fuseTwinPlaces(routing: Routing): Rule["apply"] {
  const findTwin = sameNeighbours();
  const forks = (producer: Node): boolean => producer.split === routing && producer.outputs.size > 1;
  const merges = (consumer: Node): boolean => consumer.join === routing && consumer.inputs.size > 1;
  return (place, graph) => {
    if (place.fixed || !place.inputs.every(forks) || !place.outputs.every(merges)) return false;
    const twin = findTwin(place);
    if (twin) graph.remove(place, [twin]);
    return twin !== undefined;
  };
}

/** FPT, FPTY and FATY: transitions with the same arcs, routing and cancellations. */
export function fuseTwinTransitions(routing: Routing): Rule["apply"] {
  const findTwin = sameNeighbours();
  const routesSo = (transition: Node): boolean => transition.joinsAs(routing) && transition.splitsAs(routing);
  return (transition, graph) => {
    const twin = routesSo(transition) ? findTwin(transition) : undefined;
    if (!twin || !routesSo(twin)) return false;
    graph.remove(transition, [twin], [twin]);
    return true;
  };
}

/** FES: two places that plain steps enter from the same places and leave for the same places. One goes with its steps. */
export function fuseEquivalentSubnets(): Rule["apply"] {
  const digestOf = (place: Node): string => [...(stepsAround(place)?.keys() ?? [])].sort().join(";");
  const findTwin = twinFinder(
    digestOf,
    (place, other) => place.sharesRegions(other) && digestOf(place) === digestOf(other),
  );
  return (place: Node, graph: Graph) => {
    const steps = stepsAround(place);
    const twin = steps && findTwin(place);
    if (!twin) return false;
    const partners = stepsAround(twin)!;
    for (const [description, step] of steps) graph.remove(step, [twin], [partners.get(description)!]);
    graph.remove(place, [twin]);
    return true;
  };
}

/** The transitions next to a place, by far end and resets. All must differ, and lead from one place to one other. */
function stepsAround(place: Node): Map<string, Node> | undefined {
  const { inputs, outputs, fixed } = place;
  if (fixed || inputs.size === 0 || outputs.size === 0 || inputs.size + outputs.size > MOST_ARCS) return undefined;
  const steps = new Map<string, Node>();
  for (const step of [...inputs.all(), ...outputs.all()]) {
    const [from, to] = [step.inputs.only, step.outputs.only];
    if (!from || !to || from === to || step.cancels.size > MOST_ARCS) return undefined;
    const resets = step.cancels.all().map(({ index }) => index);
    steps.set(`${to === place ? `from ${from.index}` : `to ${to.index}`} ${resets.sort().join()}`, step);
  }
  return steps.size === inputs.size + outputs.size ? steps : undefined;
}
