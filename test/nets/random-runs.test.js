import fc from "fast-check";
import { expect, test } from "vitest";
import { structuredWorkflow, yawlFile } from "../../bench/models/yawl.ts";
import { allOf, binary, int, not, variable } from "../../src/base/expression.js";
import { DEADLOCK, enabled } from "../../src/engines/nets/conditions.js";
import { randomRuns } from "../../src/engines/nets/walk/method.js";
import { check } from "../../src/entries/node.js";
import { blockNets } from "../cover/block-nets.js";
import { expectEvidence, inquire } from "../cover/inquire.js";
import { goalHolds, reachabilityGraph } from "../support/net-oracle.js";
import { netFrom, randomConditions, randomNets } from "../support/random-nets.js";

const SCALE = Number(process.env.SCALE ?? 1);

/** It would go on for a second before it gave up. */
const oneSlice = {
  search: async function* (...all) {
    yield (await randomRuns.search(...all).next()).value;
  },
};

test.each([
  ["every feature", randomNets(), false],
  ["OR-joins that lack their guards", randomNets(["reset", "looksAhead", "orSplit"]), true],
  ["blocks whose OR-joins lack their guards", blockNets(), true],
])("random runs give only true answers, with runs that replay, on nets with %s", async (_, nets, lacksGuards) => {
  const tally = { due: 0, found: 0 };
  const agrees = async (net, condition) => {
    const graph = reachabilityGraph(net, 150);
    fc.pre(graph !== undefined);
    const orJoins = [...net.transitions.keys()].filter((index) => net.transitions[index].orJoin).map(enabled);
    const targets = [DEADLOCK, condition, ...orJoins].flatMap((target) => [target, allOf([condition, not(target)])]);
    const goals = targets.flatMap((target) => ["reach", "recur"].map((kind) => ({ kind, target })));
    (await inquire(oneSlice, net, goals, { lacksGuards })).forEach((answer, index) => {
      const holds = goalHolds(net, graph, goals[index]);
      if (holds && goals[index].kind === "reach") tally.due++;
      if (!answer) return;
      expect(answer.holds).toBe(holds);
      expectEvidence(net, graph, goals[index], answer);
      if (holds) tally.found++;
    });
  };
  await fc.assert(fc.asyncProperty(nets, randomConditions(2), agrees), { seed: 8, numRuns: 30 * SCALE });
  expect(tally.found).toBeGreaterThan(0.7 * tally.due);
});

test("a run ends before a count overflows, and a goal that is not linear is left open", async () => {
  const net = netFrom(["add: i -> i p"], { i: 1, p: 2 ** 31 - 3 });
  const targets = [2 ** 31 - 1, 2 ** 31].map((tokens) => binary(">=", variable(1), int(tokens)));
  const goals = [...targets, binary("*", variable(0), variable(1))].map((target) => ({ kind: "reach", target }));
  expect(await inquire(oneSlice, net, goals)).toMatchObject([{ holds: true }, undefined, undefined]);
});

test.each([
  ["and", "xor"],
  ["or", "and"],
])("an %s-join turned %s among 3,000 tasks with OR-joins is shown by a run", async (right, wrong) => {
  const tasks = structuredWorkflow(3000);
  const joins = tasks.filter(({ inputs, join }) => inputs.length === 3 && join === right);
  joins[joins.length >> 1].join = wrong;
  const [result] = (await check(yawlFile(tasks), { property: ["sound"], repairs: false })).results;
  expect(result).toMatchObject({ verdict: "violated", method: "random runs" });
  expect(result.findings[0].witness.steps.length).toBeGreaterThan(10);
});
