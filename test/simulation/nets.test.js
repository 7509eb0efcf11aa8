import fc from "fast-check";
import { expect, test } from "vitest";
import { bool } from "../../src/base/expression.js";
import { Nodes } from "../../src/engines/simulation/diff/behaviour.js";
import { followsOf } from "../../src/engines/simulation/diff/model-follows.js";
import { chainOfNet } from "../../src/engines/simulation/net-chain.js";
import { fired, firingsFrom, reachabilityGraph } from "../support/net-oracle.js";
import { testContext } from "../support/product.js";
import { randomNets } from "../support/random-nets.js";

function plainFollows(net, activities) {
  const pairs = new Set();
  const visited = new Map([["", ["(start)", net.initial]]]);
  for (const [latest, marking] of visited.values()) {
    const firings = firingsFrom(net, marking);
    if (firings.length === 0) pairs.add(`${latest}>deadlock`);
    for (const firing of firings) {
      const activity = activities[firing.transition];
      if (activity) pairs.add(`${latest}>${activity}`);
      const next = [activity || latest, fired(net, marking, firing)];
      if (!visited.has(String(next))) visited.set(String(next), next);
    }
  }
  return pairs;
}

test("a net lowered to a chain has the directly-follows pairs of the plain token game", async () => {
  const property = fc.asyncProperty(randomNets(), async (net) => {
    fc.pre(reachabilityGraph(net, 300) !== undefined);
    const activities = net.transitions.map((_, index) => (index % 4 === 3 ? "" : `t${index}`));
    const nodes = new Nodes();
    const simulation = { chain: chainOfNet(net), activities, complete: bool(false) };
    const { edges, incomplete } = await followsOf(simulation, nodes, testContext());
    expect(incomplete).toBeUndefined();
    expect(new Set(edges.map(({ from, to }) => `${nodes.names[from]}>${nodes.names[to]}`))).toEqual(
      plainFollows(net, activities),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
