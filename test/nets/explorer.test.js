import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { measure } from "../../src/engines/nets/census.js";
import { DEADLOCK, enabled } from "../../src/engines/nets/conditions.js";
import { Explorer } from "../../src/engines/nets/explicit/explorer.js";
import { Packing } from "../../src/engines/nets/explicit/packing.js";
import { guardOrJoins } from "../../src/engines/nets/or-joins.js";
import { Portfolio } from "../../src/engines/nets/portfolio.js";
import { exclusiveSets } from "../../src/engines/nets/structure/exclusive.js";
import { censusOf, goalHolds, leadingTo, reachabilityGraph, replay, valueIn } from "../support/net-oracle.js";
import { atOnce } from "../support/passes.js";
import { testContext } from "../support/product.js";
import { netFrom, randomConditions, randomNets } from "../support/random-nets.js";

const census = async (net, options) => (await measure(net, "explicit", [], testContext(options))).found;
const packingOf = (net) => atOnce(Packing.of(net, atOnce(exclusiveSets(net))));

// A small net ends in the quick layout, so this drives the layout of long searches itself.
async function packedCensus(unguarded, graph) {
  const context = testContext();
  const net = await guardOrJoins(unguarded, context);
  const packing = packingOf(net);
  for (;;) {
    const explorer = await Explorer.start(net, atOnce(packing.currentLayout()), { counting: true }, context);
    let status = "more";
    while (status === "more" || status === "full") {
      if (status === "full") explorer.store.grow(context.budget);
      status = explorer.advance();
    }
    const found = explorer.census();
    const markings = Array.from({ length: explorer.states }, (_, state) => explorer.markingAt(state));
    explorer.close();
    if (status === "done") return { ...found, markings };
    atOnce(
      packing.widen(
        graph.map(({ marking }) => marking),
        false,
      ),
    );
  }
}

const goals = fc.array(
  fc.record({
    kind: fc.constantFrom("reach", "recur"),
    target: fc.oneof(randomConditions(7), fc.constant(DEADLOCK), fc.nat(2).map(enabled)),
  }),
  { minLength: 4, maxLength: 4 },
);

describe.each([
  ["every feature", randomNets()],
  ["weights", randomNets(["weights"], { transitions: 10 })],
  ["OR-joins and cancellation", randomNets(["looksAhead", "orSplit", "reset"])],
])("on random nets with %s", (_, nets) => {
  test("the census agrees with the oracle, and each pump repeats", async () => {
    const agrees = async (net) => {
      const graph = reachabilityGraph(net, 400);
      const found = await census(net, { memory: 2 }).catch((error) => {
        if (graph) throw error;
      });
      if (graph) {
        expect(found).toMatchObject(censusOf(graph));
        expect(await packedCensus(net, graph)).toMatchObject({
          ...censusOf(graph),
          markings: graph.map(({ marking }) => marking),
        });
      } else if (found?.run) {
        const lap = found.run.firings.slice(found.loopFrom);
        const once = replay(net, found.run);
        const often = replay(net, { firings: [...found.run.firings, ...lap, ...lap, ...lap] });
        expect(found.growing.every((place) => often[place] >= once[place] + 3)).toBe(true);
      }
    };
    await fc.assert(fc.asyncProperty(nets, agrees), { seed: 1, numRuns: Number(process.env.RUNS ?? 150) });
  });

  test("goals get the oracle's answers, and runs that replay and are shortest", async () => {
    const agrees = async (net, asked) => {
      const graph = reachabilityGraph(net, 400);
      fc.pre(graph !== undefined);
      const context = testContext();
      const portfolio = new Portfolio(await guardOrJoins(net, context), asked, { engine: "explicit" }, context);
      await portfolio.workUntil(() => asked.every((goal) => portfolio.answerTo(goal)));
      for (const goal of asked) {
        const { holds, run } = portfolio.answerTo(goal);
        expect(holds).toBe(goalHolds(net, graph, goal));
        if (holds !== (goal.kind === "reach")) continue;
        const { firings } = await run();
        const end = graph.find(({ marking }) => String(marking) === String(replay(net, { firings })));
        const satisfies = (marking) => valueIn(net, marking, goal.target) !== 0;
        expect(firings.length).toBe(end.depth);
        if (goal.kind === "reach") expect(end.depth).toBe(graph.find(({ marking }) => satisfies(marking)).depth);
        expect(goal.kind === "reach" ? satisfies(end.marking) : !leadingTo(graph, satisfies).has(end)).toBe(true);
      }
      await portfolio.close();
    };
    await fc.assert(fc.asyncProperty(nets, goals, agrees), { seed: 2, numRuns: Number(process.env.RUNS ?? 150) });
  });
});

test("a field widens when its place overflows", async () => {
  const doubling = netFrom(["a: i -> p", "b: p -> q", "c: q -> r"]);
  for (const { produce } of doubling.transitions) produce[0].weight = 5;
  doubling.transitions[2].reset = [0];
  expect(await census(doubling)).toMatchObject(censusOf(reachabilityGraph(doubling)));
});

test("places that invariants determine are left out when that saves a word", async () => {
  const cells = Array.from({ length: 6 }, (_, n) => n);
  const rings = (tokens) =>
    netFrom(
      cells.flatMap((n) => [`on${n}: a${n} -> b${n}`, `off${n}: b${n} -> a${n}`]),
      Object.fromEntries(cells.map((n) => [`a${n}`, n === 0 ? 1000 : tokens])),
    );
  const layout = atOnce(packingOf(rings(600)).currentLayout());
  expect([layout.words, layout.leftOut.length]).toEqual([1, 6]);
});

test("a net with left-out places is counted exactly", async () => {
  const cells = Array.from({ length: 12 }, (_, n) => n);
  const chain = netFrom(
    cells.map((n) => `t${n}: full${n} free${n + 1} -> free${n} full${n + 1}`),
    { full0: 3, ...Object.fromEntries(cells.map((n) => [`free${n + 1}`, 4])) },
  );
  expect(atOnce(packingOf(chain).currentLayout()).leftOut.length).toBeGreaterThan(0);
  const graph = reachabilityGraph(chain);
  expect(await packedCensus(chain, graph)).toMatchObject(censusOf(graph));
});

test("the store grows, and stops at the memory limit", async () => {
  const switches = netFrom(
    Array.from({ length: 18 }, (_, n) => `t${n}: a${n} -> b${n}`),
    Object.fromEntries(Array.from({ length: 18 }, (_, n) => [`a${n}`, 1])),
  );
  expect(await census(switches)).toMatchObject({ states: 2n ** 18n, edges: 18n * 2n ** 17n });
  await expect(census(switches, { memory: 1 })).rejects.toThrow("raise it with --memory");
});
