// Long work stops at its pauses. Nothing here looks at a clock.
import { expect, test } from "vitest";
import { CoverSearch } from "../../src/engines/nets/coverability/search.js";
import { rulesOf } from "../../src/engines/nets/coverability/rules.js";
import { runTo } from "../../src/engines/nets/explicit/graph.js";
import { Search } from "../../src/engines/nets/explicit/search.js";
import { witnessOf } from "../../src/engines/nets/replay.js";
import { replay } from "../support/net-oracle.js";
import { atOnce } from "../support/passes.js";
import { testContext } from "../support/product.js";
import { netFrom } from "../support/random-nets.js";

const numbers = (length) => Array.from({ length }, (_, n) => n);

test("a block of wide states is cut short, and runs are still found", async () => {
  const lines = numbers(1500).map((n) => `t${n}: a${n} fuel -> b${n}`);
  const net = netFrom(lines, { fuel: 2, ...Object.fromEntries(numbers(1500).map((n) => [`a${n}`, 2])) });
  const search = await Search.start(net, {}, testContext());
  const stops = [];
  while (search.explorer.kernel.expandedCount() < 130) {
    await search.advance();
    stops.push(search.explorer.kernel.expandedCount());
  }
  expect(stops.some((expanded) => expanded % 128 !== 0)).toBe(true);
  const { explorer } = search;
  const expanded = explorer.kernel.expandedCount() - 1;
  expect(explorer.kernel.reachedCount()).toBe(1 + 1500 + expanded * 1500 - (expanded * (expanded - 1)) / 2);
  for (const state of [2000, 100_000, explorer.states - 1])
    expect(replay(net, runTo(explorer, state))).toEqual(explorer.markingAt(state));
  search.close();
});

test("a backward step from a wide marking is cut short, and loses no predecessor", async () => {
  const net = netFrom(numbers(1200).map((n) => `t${n}: a${n} -> b${n}`));
  const search = await CoverSearch.open(testContext());
  const initial = net.places.map((_, place) => Number(place % 2 === 1 ? place !== 2399 : place === 2398));
  atOnce(search.load({ rules: rulesOf(net), bounds: [], initial }));
  search.addStart(new Map(numbers(1200).map((n) => [2 * n + 1, 1])));
  const statuses = [search.advance()];
  while (statuses.at(-1) === "more") statuses.push(search.advance());
  expect([statuses.length > 1, statuses.at(-1)]).toEqual([true, "covered"]);
  expect(search.derivation().steps.map(({ rule }) => rule.transition)).toEqual([1199]);
  search.close();
});

test("a long run through wide markings shows the tokens of its first steps and of its last", () => {
  const tokens = Object.fromEntries(numbers(1000).map((n) => [`a${n}`, 1]));
  const net = netFrom(
    numbers(1000).map((n) => `t${n}: a${n} -> b${n}`),
    tokens,
  );
  const { steps } = witnessOf(net, { firings: numbers(1000).map((transition) => ({ transition })) });
  expect(steps.findIndex((step) => !step.tokens)).toBe(201);
  expect(steps[200].tokens).toMatchObject({ b200: 1, a201: 1 });
  expect(Object.keys(steps[999].tokens)).toEqual(numbers(1000).map((n) => `b${n}`));
});
