import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dependencyGraph } from "../../src/engines/mining/miners/dependencies.js";
import { mine } from "../../src/engines/mining/miners/mine.js";
import { formatTree } from "../../src/engines/mining/process-tree.js";
import { isMarking } from "../../src/engines/nets/conditions.js";
import { align, check, discover } from "../../src/entries/node.js";
import { propertiesOf, reachabilityGraph } from "../support/net-oracle.js";
import { answers, testContext } from "../support/product.js";
import { csvOf, leastCost, PAPER_LOG, randomWords, variantsFrom, written } from "./support.js";

const logs = randomWords("abcde", 6, 6).filter((words) => words.join("") !== "");
const mined = (words, miner, options = {}) => mine(variantsFrom(words), miner, options, testContext().budget);
const costIn = ({ net, final }, word) => leastCost({ net, complete: isMarking(final) }, word);
const times = (count, ...words) => words.flatMap((word) => Array(count).fill(word));

function innerPlaces({ places, transitions }) {
  const around = (side, place) =>
    transitions.flatMap((each) => (each[side].some((arc) => arc.place === place) ? each.label : [])).join("");
  return places.flatMap(({ id }, place) =>
    id.startsWith("p") ? `${around("produce", place)}>${around("consume", place)}` : [],
  );
}

describe("the alpha miner", () => {
  test("finds the paper's net", async () => {
    const { net } = await mined(["aed", "acbd", "abcd"], "alpha");
    expect(innerPlaces(net).sort()).toEqual(["a>be", "a>ce", "be>d", "ce>d"]);
  });

  test("has one place for each maximal pair, as trying all pairs of sets shows", async () => {
    const sets = [..."abcde"].reduce((all, letter) => [...all, ...all.map((set) => set + letter)], [""]).slice(1);
    const all = (left, right, relation) => [...left].every((x) => [...right].every((y) => relation(x, y)));
    const property = fc.asyncProperty(randomWords("abcde", 3, 6), async (words) => {
      fc.pre(words.join("") !== "");
      const follows = (x, y) => words.some((word) => word.includes(x + y));
      const choices = sets.filter((set) => all(set, set, (x, y) => !follows(x, y)));
      const pairs = choices.flatMap((from) =>
        choices.filter((to) => all(from, to, (x, y) => follows(x, y) && !follows(y, x))).map((to) => [from, to]),
      );
      const isWithin = (inner, outer) =>
        inner !== outer && inner.every((set, side) => [...set].every((x) => outer[side].includes(x)));
      const maximal = pairs.filter((pair) => !pairs.some((other) => isWithin(pair, other)));
      expect(innerPlaces((await mined(words, "alpha")).net).sort()).toEqual(
        maximal.map((pair) => pair.join(">")).sort(),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

test.each([
  ["inductive", { noise: 0 }],
  ["decomposition", {}],
  ["transition-system", {}],
  ["transition-system", { horizon: 3, abstraction: "multiset" }],
])("the %s miner with %o accepts every trace of its log", async (miner, options) => {
  const property = fc.asyncProperty(logs, async (words) => {
    const model = await mined(words, miner, options);
    fc.pre(reachabilityGraph(model.net, 120) !== undefined);
    for (const word of words) expect(costIn(model, word)).toBe(0);
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

describe("the inductive miner", () => {
  test("always gives a sound net", async () => {
    const property = fc.asyncProperty(logs, fc.constantFrom(0, 0.2, 0.6, 1), async (words, noise) => {
      const { net, final } = await mined(words, "inductive", { noise });
      expect(propertiesOf(net, reachabilityGraph(net), final).sound).toBe(true);
    });
    await fc.assert(property, { seed: 3, numRuns: 150 });
  });

  test.each([
    [["aed", "acbd", "abcd"], "sequence('a', choice(parallel('b', 'c'), 'e'), 'd')"],
    [["ab", "abcab", "abcabcab"], "loop(sequence('a', 'b'), 'c')"],
    [["ac", "abc", "abbc"], "sequence('a', choice(tau, loop('b', tau)), 'c')"],
    [[...times(50, "abc"), "ac"], "sequence('a', 'b', 'c')"],
  ])("finds the tree of log %#", async (words, tree) => {
    expect(formatTree((await mined(words, "inductive")).tree)).toBe(tree);
  });
});

describe("the heuristics miner", () => {
  const arcsOf = (words, options) => {
    const log = variantsFrom(words);
    const name = (vertex) => [...log.activities, "^", "$"][vertex];
    return dependencyGraph(log, options)
      .arcs.map(({ from, to }) => name(from) + name(to))
      .join(" ");
  };

  test("drops a rare arc unless the thresholds allow it", () => {
    const words = [...times(30, "abc"), "ac"];
    expect(arcsOf(words)).toBe("ab bc c$ ^a");
    expect(arcsOf(words, { dependency: 0.5, relativeToBest: 1 })).toBe("ab ac bc c$ ^a");
  });

  test("finds loops of length one and two", () => {
    expect(arcsOf(times(20, "abbc"))).toBe("ab bb bc c$ ^a");
    expect(arcsOf(times(20, "abcbd"))).toBe("ab bc bd cb d$ ^a");
  });

  test("tells parallel arcs from exclusive ones", async () => {
    const model = await mined(times(20, "abcd", "acbd", "aed"), "heuristics");
    expect(["abcd", "acbd", "aed", "abd", "abed"].map((word) => costIn(model, word))).toEqual([0, 0, 0, 1, 1]);
  });
});

test("a longer horizon lets the transition system remember more", async () => {
  const costs = [1, 2].map(async (horizon) =>
    costIn(await mined(["axb", "cxd"], "transition-system", { horizon }), "axd"),
  );
  expect(await Promise.all(costs)).toEqual([0, 2]);
});

describe("discover", () => {
  test("writes PNML that reads back as a sound net which fits the log", async () => {
    const { text, report } = await written((output) => discover(PAPER_LOG, { miner: "alpha", output }));
    expect(answers(report)).toEqual({ places: 6, transitions: 5, sound: "holds" });
    expect(answers(await check(text, { property: ["sound"] }))).toEqual({ sound: "holds" });
    expect(answers(await align(PAPER_LOG, text))).toMatchObject({ cost: 0, "fitting-cases": 6, fitness: 1 });
  });

  test("marks silent transitions without a node id, which ProM would parse as a UUID", async () => {
    const { text } = await written((output) => discover(csvOf("ab", "a"), { output }));
    expect(text).toContain('<toolspecific tool="ProM" version="6.4" activity="$invisible$"/>');
  });

  test("says when the mined net is not sound", async () => {
    expect(answers(await discover(csvOf("abb", "ab"), { miner: "alpha" })).sound).toBe("violated");
  });

  test.each([
    [PAPER_LOG, { noise: 2 }, "--noise must lie between 0 and 1"],
    [PAPER_LOG, { miner: "magic" }, "--miner must be one of"],
    [csvOf(), {}, "no events"],
  ])("refuses bad input %#", async (log, options, message) => {
    expect((await discover(log, options)).error.message).toContain(message);
  });
});
