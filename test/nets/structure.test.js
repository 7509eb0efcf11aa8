import fc from "fast-check";
import { expect, test } from "vitest";
import { exclusiveSets } from "../../src/engines/nets/structure/exclusive.js";
import { boundsFrom, placeInvariants } from "../../src/engines/nets/structure/invariants.js";
import { reachabilityGraph } from "../support/net-oracle.js";
import { netFrom, randomNets } from "../support/random-nets.js";

const forkAndJoin = netFrom(["fork: i -> a b", "left: a -> c", "right: b -> d", "join: c d -> o"]);
const sum = (terms) => terms.reduce((total, term) => total + term, 0);

test("invariants, bounds and exclusive sets hold in every reachable marking", () => {
  const property = fc.property(fc.oneof(randomNets(), randomNets(["weights"])), (net) => {
    const markings = reachabilityGraph(net, 300)?.map(({ marking }) => marking) ?? [];
    const invariants = placeInvariants(net);
    const bounds = boundsFrom(invariants, net.places.length);
    const sets = exclusiveSets(net);
    return markings.every(
      (marking) =>
        invariants.every(
          ({ weights, total }) => sum([...weights].map(([place, weight]) => weight * marking[place])) === total,
        ) &&
        marking.every((tokens, place) => tokens <= bounds[place]) &&
        sets.every((set) => sum(set.map((place) => marking[place])) <= 1),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("each invariant has a place of its own", () => {
  const invariants = placeInvariants(forkAndJoin);
  expect(invariants).toHaveLength(2);
  for (const { own } of invariants) expect(invariants.filter(({ weights }) => weights.has(own))).toHaveLength(1);
});

test("each branch of a fork is an exclusive set", () => {
  const names = exclusiveSets(forkAndJoin).map((set) =>
    set
      .map((place) => forkAndJoin.places[place].id)
      .sort()
      .join(""),
  );
  expect(names.sort()).toEqual(["aci", "bdio"]);
});
