import fc from "fast-check";
import { expect, test } from "vitest";
import { allOf } from "../../src/base/expression.js";
import { DEADLOCK, enabled } from "../../src/engines/nets/conditions.js";
import { stubborn } from "../../src/engines/nets/explicit/stubborn.js";
import { finish } from "../../src/engines/nets/inquiry.js";
import { goalHolds, leadingTo, reachabilityGraph, replay, valueIn } from "../support/net-oracle.js";
import { testContext } from "../support/product.js";
import { netFrom, randomConditions, randomNets } from "../support/random-nets.js";

async function answersOf(net, goals, options) {
  const answers = new Map();
  const inquiry = {
    net,
    goals,
    isOpen: (goal) => !answers.has(goal),
    answer: (goal, answer) => answers.has(goal) || answers.set(goal, answer),
  };
  const context = testContext(options);
  await finish(
    stubborn.search(inquiry, context, () => undefined),
    context,
  );
  return answers;
}

test.each([
  ["weights", ["weights"]],
  ["resets and inhibitors", ["weights", "reset", "inhibit"]],
  ["every feature", undefined],
])("stubborn sets answer as the oracle does on random nets with %s", async (_, features) => {
  const agrees = async (net, [first, second]) => {
    const graph = reachabilityGraph(net, 400);
    fc.pre(graph !== undefined);
    const goals = [
      { kind: "recur", target: DEADLOCK },
      { kind: "recur", target: allOf([DEADLOCK, first]) },
      { kind: "reach", target: allOf([DEADLOCK, second]) },
      { kind: "reach", target: second },
      ...net.transitions.map((_, transition) => ({ kind: "reach", target: enabled(transition) })),
    ];
    const answers = await answersOf(net, goals);
    for (const goal of goals) {
      const { holds, run } = answers.get(goal);
      expect(holds).toBe(goalHolds(net, graph, goal));
      if (holds !== (goal.kind === "reach")) continue;
      const end = replay(net, await run());
      const satisfies = (marking) => valueIn(net, marking, goal.target) !== 0;
      const canStill = [...leadingTo(graph, satisfies)].some(({ marking }) => String(marking) === String(end));
      expect(goal.kind === "reach" ? satisfies(end) : !canStill).toBe(true);
    }
  };
  const property = fc.asyncProperty(
    randomNets(features, { places: 9 }),
    fc.tuple(randomConditions(9), randomConditions(9)),
    agrees,
  );
  await fc.assert(property, { seed: 3, numRuns: Number(process.env.RUNS ?? 50) });
});

test("60 independent steps take no 2^60 states", async () => {
  const steps = Array.from({ length: 60 }, (_, n) => n);
  const net = netFrom(
    steps.map((n) => `t${n}: a${n} -> b${n}`),
    Object.fromEntries(steps.map((n) => [`a${n}`, 1])),
  );
  const goal = { kind: "recur", target: DEADLOCK };
  expect((await answersOf(net, [goal], { memory: 1 })).get(goal).holds).toBe(true);
});
