import fc from "fast-check";
import { expect, test } from "vitest";
import { allOf } from "../../src/base/expression.js";
import { empty } from "../../src/engines/nets/conditions.js";
import { finish } from "../../src/engines/nets/inquiry.js";
import { draining } from "../../src/engines/nets/structure/draining.js";
import { exclusiveSets } from "../../src/engines/nets/structure/exclusive.js";
import { boundsFrom, placeInvariants } from "../../src/engines/nets/structure/invariants.js";
import { goalHolds, reachabilityGraph } from "../support/net-oracle.js";
import { testContext } from "../support/product.js";
import { netFrom, randomNets } from "../support/random-nets.js";
import { atOnce } from "../support/passes.js";

const forkAndJoin = netFrom(["fork: i -> a b", "left: a -> c", "right: b -> d", "join: c d -> o"]);
const sum = (terms) => terms.reduce((total, term) => total + term, 0);

test("invariants, bounds and exclusive sets hold in every reachable marking", () => {
  const property = fc.property(fc.oneof(randomNets(), randomNets(["weights"])), (net) => {
    const markings = reachabilityGraph(net, 300)?.map(({ marking }) => marking) ?? [];
    const invariants = placeInvariants(net);
    const bounds = boundsFrom(invariants, net.places.length);
    const sets = atOnce(exclusiveSets(net));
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
  const names = atOnce(exclusiveSets(forkAndJoin)).map((set) =>
    set
      .map((place) => forkAndJoin.places[place].id)
      .sort()
      .join(""),
  );
  expect(names.sort()).toEqual(["aci", "bdio"]);
});

test("places drain only if every marking can be emptied", async () => {
  let proofs = 0;
  const property = fc.asyncProperty(
    randomNets(undefined, { transitions: 14 }),
    fc.uniqueArray(fc.nat(6), { minLength: 1, maxLength: 3 }),
    async (net, places) => {
      const goal = { kind: "recur", target: allOf(places.map(empty)) };
      const graph = reachabilityGraph(net, 200);
      const answer = () => {
        proofs++;
        expect(goalHolds(net, graph, goal)).toBe(true);
      };
      if (graph) await finish(draining.search({ net, goals: [goal], isOpen: () => true, answer }), testContext());
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 400 });
  expect(proofs).toBeGreaterThan(10);
});
