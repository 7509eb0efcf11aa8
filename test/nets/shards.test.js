import { explore } from "soundly";
import { expect, test } from "vitest";
import { kanban } from "../../bench/models/nets.js";
import { measure } from "../../src/engines/nets/census.js";
import { checkModels } from "../../src/engines/nets/checking/check.js";
import { allOf } from "../../src/base/expression.js";
import { marked } from "../../src/engines/nets/conditions.js";
import { plainModel } from "../../src/languages/nets/plain-model.js";
import { answers, testContext } from "../support/product.js";
import { netFrom } from "../support/random-nets.js";

const SWITCHES = 21;
const numbers = Array.from({ length: SWITCHES }, (_, n) => n);
const switches = (...more) =>
  netFrom(
    [...numbers.map((n) => `t${n}: a${n} -> b${n}`), ...more],
    Object.fromEntries(numbers.map((n) => [`a${n}`, 1])),
  );

// A memory limit above 4 GB makes a thread keep several shards.
const SETTINGS = [{ threads: 1 }, { threads: 2 }, { threads: 1, memory: 9000 }, { threads: 2, memory: 9000 }];

test.each(SETTINGS)("the counts do not depend on %o", async (settings) => {
  const { found } = await measure(switches(), "explicit", [], testContext(settings));
  expect(found).toMatchObject({
    states: 2n ** 21n,
    edges: 21n * 2n ** 20n,
    maxTokensInPlace: 1,
    maxTokensInMarking: 21,
  });
});

test("a place that overflows in a shard widens", async () => {
  const net = switches(`last: ${numbers.map((n) => `b${n}`).join(" ")} -> heap`, "drain: heap -> / heap");
  net.transitions[SWITCHES].produce[0].weight = 1000;
  const { found } = await measure(net, "explicit", [], testContext({ threads: 2 }));
  expect(found).toMatchObject({ states: 2n ** 21n + 2n, maxTokensInPlace: 1000 });
});

test("verdicts and witnesses do not depend on the threads", async () => {
  const reach = (property, places) => ({
    property,
    formula: { goal: { kind: "reach", target: allOf(places.map(marked)) }, expected: true },
  });
  const questions = [
    reach(
      "all on",
      numbers.map((n) => 2 * n + 1),
    ),
    reach("on and off", [0, 1]),
  ];
  const resultsOn = async (threads) =>
    (
      await checkModels(
        [{ model: plainModel(switches()), questions }],
        { engine: "explicit" },
        testContext({ threads }),
      )
    ).results;
  const alone = await resultsOn(1);
  expect(alone.map(({ verdict }) => verdict)).toEqual(["holds", "violated"]);
  expect(alone[0].witness.steps).toHaveLength(SWITCHES);
  expect(await resultsOn(2)).toEqual(alone);
});

test("the memory limit holds for all threads together", async () => {
  await expect(measure(switches(), "explicit", [], testContext({ threads: 2, memory: 14 }))).rejects.toThrow(
    "limit of 14 MB",
  );
});

test.each(SETTINGS)("a wide space with a long, narrow end is counted under %o", async (settings) => {
  const net = switches(`last: ${numbers.map((n) => `b${n}`).join(" ")} -> late`, "count: late stock -> late");
  net.initial[net.places.findIndex(({ id }) => id === "stock")] = 20_000;
  const { found } = await measure(net, "explicit", [], testContext(settings));
  expect(found).toMatchObject({ states: 2n ** 21n + 20_001n });
});

test.each(SETTINGS.slice(1))("no state is slept through where places hold many tokens, under %o", async (settings) => {
  const report = await explore(kanban(5), { ...settings, engine: "explicit" });
  expect(answers(report)).toMatchObject({ states: 2_546_432, edges: 24_460_016, "max-tokens-in-place": 5 });
});

test("shards may take over before the first block of states is expanded", async () => {
  const places = (prefix, length) => Array.from({ length }, (_, n) => prefix + n).join(" ");
  const splits = [`w: a -> ${places("w", 7)}`, ...[12, 11, 10].map((n) => `x${n}: b -> ${places(`x${n}_`, n)}`)];
  const net = netFrom(splits, { a: 1, b: 1 });
  for (const split of net.transitions) split.orSplit = split.produce.splice(0).map(({ place }) => place);
  const { found } = await measure(net, "explicit", [], testContext({ memory: 9000 }));
  expect(found.states).toBe(128n * (1n + 4095n + 2047n + 1023n));
});
