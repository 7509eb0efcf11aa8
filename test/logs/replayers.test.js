import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { anyOf } from "../../src/base/expression.js";
import { Aligner } from "../../src/engines/mining/align/aligner.js";
import { forEachMove, isAligned } from "../../src/engines/mining/align/alignment.js";
import { settleReachability } from "../../src/engines/mining/align/reachability.js";
import { mine } from "../../src/engines/mining/miners/mine.js";
import { isMarking } from "../../src/engines/nets/conditions.js";
import { fired, firingsFrom, reachabilityGraph, valueIn } from "../support/net-oracle.js";
import { testContext } from "../support/product.js";
import { ALL_FEATURES, netFrom, randomNets } from "../support/random-nets.js";
import { leastCost, LETTERS, randomWords, variantsFrom } from "./support.js";

const OPTIMAL = ["auto", "a-star", "best-first", "dijkstra", "ilp", "lp", "splitting"];
const RUNS = 80;
const MOST_STATES = 1e6;

const traceOf = (word) => Int32Array.from(word, (letter) => LETTERS.indexOf(letter));

/** Bounded nets with silent and repeated labels, which complete in one or two of their markings or in a random one. */
const randomModels = (features) =>
  fc
    .tuple(
      randomNets(features, { places: 6, transitions: 10 }),
      fc.array(fc.constantFrom("a", "b", "c", "d", undefined), { minLength: 10, maxLength: 10 }),
      fc.array(fc.nat(), { minLength: 1, maxLength: 2 }),
      fc.option(fc.array(fc.nat(1), { minLength: 6, maxLength: 6 }), { freq: 2 }),
      fc.nat(5),
    )
    .map(([drawn, labels, picks, other, chance]) => {
      const net = {
        ...drawn,
        transitions: drawn.transitions.map((each, index) => ({ ...each, label: labels[index] })),
      };
      const graph = reachabilityGraph(net, 150);
      if (!graph || graph.length < 3) return undefined;
      const finals = other && chance === 0 ? [other] : picks.map((pick) => graph[pick % graph.length].marking);
      return { net, complete: anyOf(finals.map(isMarking)) };
    })
    .filter(Boolean);

/** Fails unless the moves use up the word, can fire, complete the net and cost what they claim. */
function expectValid({ net, complete }, word, alignment, mustComplete = true) {
  let markings = [net.initial];
  let [cost, used] = [0, 0];
  forEachMove(alignment, (kind, position, transition) => {
    const label = net.transitions[transition]?.label;
    if (position >= 0) used++;
    if (kind === "matched") expect(label).toBe(word[position]);
    else if (kind !== "restored" && (kind !== "model" || label !== undefined)) cost++;
    if (transition < 0) return;
    const own = (marking) => firingsFrom(net, marking).filter((firing) => firing.transition === transition);
    const next = markings.flatMap((marking) => own(marking).map((firing) => fired(net, marking, firing)));
    markings = [...new Map(next.map((marking) => [String(marking), marking])).values()];
  });
  expect([cost, used]).toEqual([alignment.cost, word.length]);
  expect(markings.some((marking) => !mustComplete || valueIn(net, marking, complete))).toBe(true);
}

async function withAligner(model, options, use) {
  const aligner = new Aligner(model, LETTERS, options, testContext());
  try {
    return await use((word, replayer, states = MOST_STATES) => aligner.align(traceOf(word), replayer, states));
  } finally {
    aligner.close();
  }
}

async function expectAgreement(model, words) {
  const shortest = leastCost(model, "");
  const reachability = await settleReachability(model, MOST_STATES, testContext());
  expect(reachability).toMatchObject(shortest < Infinity ? { shortestRun: shortest } : { verdict: "violated" });
  await withAligner(model, {}, async (align) => {
    for (const word of words) {
      const prefix = await align(word, "prefix");
      expect(prefix.cost).toBe(leastCost(model, word, { prefix: true }));
      expectValid(model, word, prefix, false);
      if (shortest === Infinity) continue;
      const least = leastCost(model, word);
      for (const replayer of [...OPTIMAL, "heuristic"]) {
        const alignment = await align(word, replayer);
        if (replayer === "heuristic") expect(alignment.cost).toBeGreaterThanOrEqual(least);
        else expect([replayer, alignment.cost]).toEqual([replayer, least]);
        expectValid(model, word, alignment);
      }
    }
  });
}

describe("every replayer agrees with the shortest path", () => {
  test.each([
    ["plain nets", ["weights"]],
    ["nets with every extension", ALL_FEATURES],
  ])("on random %s", async (_, features) => {
    const property = fc.asyncProperty(randomModels(features), randomWords("abcde", 6, 3), expectAgreement);
    await fc.assert(property, { seed: 1, numRuns: RUNS });
  });

  test("on mined nets, with concurrency and silent loops", async () => {
    const miners = fc.constantFrom("inductive", "heuristics", "decomposition", "alpha");
    const property = fc.asyncProperty(
      randomWords("abcde", 5, 4),
      miners,
      randomWords(LETTERS, 7, 2),
      async (from, miner, words) => {
        fc.pre(from.join("") !== "");
        const { net, final } = await mine(variantsFrom(from), miner, {}, testContext().budget);
        fc.pre(reachabilityGraph(net, 100) !== undefined);
        await expectAgreement({ net, complete: isMarking(final) }, words);
      },
    );
    await fc.assert(property, { seed: 2, numRuns: RUNS / 2 });
  });

  test("with bans, swaps and replacements", async () => {
    const options = { ban: ["c"], replace: ["a=b", "d=a"], swap: ["a=b", "b=c", "c=a"] };
    const property = fc.asyncProperty(randomModels(["weights"]), randomWords("abcd", 6, 3), (model, words) =>
      withAligner(model, options, async (align) => {
        for (const word of words) {
          const replay = await align(word, "a-star");
          expect(isAligned(replay) ? replay.cost : Infinity).toBe(leastCost(model, word, options));
          if (isAligned(replay)) expectValid(model, word, replay);
        }
      }),
    );
    await fc.assert(property, { seed: 3, numRuns: RUNS });
  });
});

describe("on an unbounded net", () => {
  const net = netFrom(["a: i -> p", "pump: p -> p q", "b: q -> ", "c: p -> o"]);
  delete net.transitions[1].label;
  const model = { net, complete: isMarking([0, 0, 0, 1]) };

  test("silent moves without end do not keep a fitting trace from being found", () =>
    withAligner(model, {}, async (align) => {
      for (const replayer of OPTIMAL) expect((await align("abbbc", replayer)).cost).toBe(0);
    }));

  test("Dijkstra's algorithm is undecided at its limit, where the marking equation gets through", () =>
    withAligner(model, {}, async (align) => {
      const replay = await align("ab", "dijkstra", 500);
      expect(replay).toMatchObject({ limit: "states", leastCost: 0 });
      expect(replay.moves).toBeUndefined();
      expect((await align("ab", "auto")).cost).toBe(1);
    }));
});

test("the integer equation cuts off what the relaxed one cannot", async () => {
  const net = netFrom(["a: i -> p", "b: p -> p q", "c: p -> o"]);
  net.transitions[1].produce[1].weight = 2;
  await withAligner({ net, complete: isMarking([0, 0, 1, 1]) }, {}, async (align) => {
    expect(await align("abc", "ilp")).toMatchObject({ limit: "none", states: 1 });
    expect((await align("abc", "lp")).states).toBeGreaterThan(1);
  });
});

test("huge weights do not make the marking equation cut off a real run", async () => {
  const net = netFrom(["a: i -> p", "b: p -> q", "c: q -> r", "d: r -> o", "e: i -> o"]);
  for (const index of [1, 2, 3]) net.transitions[index].consume[0].weight = 60_000;
  await withAligner({ net, complete: isMarking([0, 0, 0, 0, 1]) }, {}, async (align) => {
    for (const replayer of OPTIMAL) expect((await align("abcd", replayer)).cost).toBe(5);
  });
});

test("an alignment does not depend on the traces aligned before it", async () => {
  const property = fc.asyncProperty(randomModels(["weights"]), randomWords("abcd"), async (model, words) => {
    for (const replayer of ["auto", "ilp", "splitting", "heuristic"]) {
      const alone = await withAligner(model, {}, (align) => align(words[0], replayer));
      await withAligner(model, {}, async (align) => {
        for (const word of words.slice(1)) await align(word, replayer);
        expect(await align(words[0], replayer)).toEqual(alone);
      });
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 30 });
});
