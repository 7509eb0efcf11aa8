// Shards take over small searches here, as they otherwise do only large ones.
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Search } from "../../src/engines/nets/explicit/search.js";
import * as sharding from "../../src/engines/nets/explicit/sharding.js";
import { exploreInShards } from "../../src/engines/nets/explicit/shards.js";
import { finish } from "../../src/engines/nets/inquiry.js";
import { censusOf, reachabilityGraph } from "../support/net-oracle.js";
import { testContext } from "../support/product.js";
import { randomNets } from "../support/random-nets.js";

/** Hands over after so many slices, and again whenever a field has had to widen. */
async function censusAfter(slices, net) {
  const context = testContext();
  const search = await Search.start(net, { counting: true }, context);
  try {
    await search.widen(net.initial, false); // The layout of long searches, which has sleep sets.
    for (;;) {
      for (let slice = 0; slice < slices; slice++) if (await search.advance()) return search.explorer.census();
      const tally = await finish(exploreInShards(search, [], context), context);
      if (tally) return tally.census;
    }
  } finally {
    search.close();
  }
}

/** The net with more tokens, made finite: what can add a token uses up fuel, and leaves ash that overflows its field. */
function fuelled({ places, transitions, initial }, tokens) {
  const total = (arcs) => arcs.reduce((sum, { weight }) => sum + weight, 0);
  const [fuel, ash] = [places.length, places.length + 1];
  const burning = (each) => ({
    ...each,
    consume: [...each.consume, { place: fuel, weight: 1 }],
    produce: [...each.produce, { place: ash, weight: 90 }],
    reset: each.reset && [...each.reset, ash],
  });
  return {
    places: [...places, { id: "fuel", name: "fuel" }, { id: "ash", name: "ash" }],
    transitions: transitions.map((each) =>
      each.orSplit || total(each.produce) > total(each.consume) ? burning(each) : each,
    ),
    initial: [...initial.map((count, place) => count + tokens[place]), 4, 0],
  };
}

test("shards that take over at any point count what the oracle counts", async () => {
  // Test files share their modules, so vi.mock would miss those that are loaded already.
  vi.spyOn(sharding, "shardsFor").mockReturnValue(3);
  vi.spyOn(sharding, "threadsFor").mockReturnValue(1);
  vi.spyOn(sharding, "isNarrow").mockReturnValue(false);
  onTestFinished(() => vi.restoreAllMocks());
  const tokens = fc.array(fc.nat(2), { minLength: 7, maxLength: 7 });
  const nets = fc.tuple(randomNets(undefined, { transitions: 12 }), tokens).map((drawn) => fuelled(...drawn));
  const agrees = async (net, slices) => {
    const graph = reachabilityGraph(net, 3000);
    if (graph) expect(await censusAfter(slices, net)).toMatchObject(censusOf(graph));
  };
  await fc.assert(fc.asyncProperty(nets, fc.nat(1), agrees), { seed: 1, numRuns: Number(process.env.RUNS ?? 60) });
  expect(sharding.shardsFor).toHaveBeenCalled();
});
