import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { allOf, binary, int, not, variable } from "../../src/base/expression.js";
import { DEADLOCK, enabled, isMarking, marked } from "../../src/engines/nets/conditions.js";
import { finish } from "../../src/engines/nets/inquiry.js";
import { guardOrJoins } from "../../src/engines/nets/or-joins.js";
import { symbolic, symbolicCensus } from "../../src/engines/nets/symbolic/method.js";
import { censusOf, goalHolds, reachabilityGraph } from "../support/net-oracle.js";
import { testContext } from "../support/product.js";
import { netFrom, randomConditions, randomNets } from "../support/random-nets.js";
import { blockNets, netOfBlocks } from "./block-nets.js";
import { expectEvidence, inquire } from "./inquire.js";

const SCALE = Number(process.env.SCALE ?? 1);
const product = binary(">", binary("*", variable(0), variable(1)), int(1));
const bothKinds = (target) => ["reach", "recur"].map((kind) => ({ kind, target }));

async function census(net, options) {
  const context = testContext(options);
  return finish(symbolicCensus(await guardOrJoins(net, context), context), context);
}

async function expectAgreement(net, targets) {
  const graph = reachabilityGraph(net, 150);
  fc.pre(graph !== undefined);
  expect(await census(net)).toEqual(censusOf(graph));
  const goals = [DEADLOCK, ...targets].flatMap(bothKinds);
  (await inquire(symbolic, net, goals)).forEach((answer, index) => {
    expect(answer.holds).toBe(goalHolds(net, graph, goals[index]));
    expectEvidence(net, graph, goals[index], answer);
  });
}

function philosophers(count) {
  const seats = Array.from({ length: count }, (_, seat) => [seat, (seat + 1) % count]);
  const lines = seats.flatMap(([seat, next]) => [
    `left${seat}: think${seat} fork${seat} -> hasLeft${seat}`,
    `right${seat}: think${seat} fork${next} -> hasRight${seat}`,
    `thenRight${seat}: hasLeft${seat} fork${next} -> eat${seat}`,
    `thenLeft${seat}: hasRight${seat} fork${seat} -> eat${seat}`,
    `rest${seat}: eat${seat} -> think${seat} fork${seat} fork${next}`,
  ]);
  return netFrom(
    lines,
    Object.fromEntries(
      seats.flatMap(([seat]) => [
        [`think${seat}`, 1],
        [`fork${seat}`, 1],
      ]),
    ),
  );
}

describe("saturation", () => {
  it("gives its runs also after it has lost its memory", async () => {
    const net = philosophers(3);
    const graph = reachabilityGraph(net);
    const goals = [DEADLOCK, enabled(4)].flatMap(bothKinds);
    (await inquire(symbolic, net, goals, { losesMemory: true })).forEach((answer, index) => {
      expect(answer.holds).toBe(goalHolds(net, graph, goals[index]));
      expectEvidence(net, graph, goals[index], answer);
    });
  });

  it("agrees with the oracle on random nets with every feature that it accepts", async () => {
    const nets = fc.oneof(
      randomNets(["weights", ...symbolic.features]),
      randomNets(["reset", "looksAhead", "orSplit"]),
    );
    const difference = binary(">", binary("-", variable(0), variable(1)), binary("*", int(2), variable(2)));
    const agrees = (net, condition) =>
      expectAgreement(net, [condition, difference, product, enabled(0), not(enabled(1))]);
    await fc.assert(fc.asyncProperty(nets, randomConditions(7), agrees), { seed: 6, numRuns: 250 * SCALE });
  });

  it("agrees with the oracle on whether workflows complete", async () => {
    const agrees = (net) => expectAgreement(net, [isMarking(net.places.map((_, place) => Number(place === 1)))]);
    await fc.assert(fc.asyncProperty(blockNets(), agrees), { seed: 7, numRuns: 40 * SCALE });
  });

  it("counts 3^100 markings of 100 philosophers, and leads them into a deadlock", async () => {
    const net = philosophers(100);
    expect(await census(net)).toMatchObject({ states: 3n ** 100n, maxTokensInPlace: 1, maxTokensInMarking: 200 });
    const goal = { kind: "reach", target: DEADLOCK };
    const [answer] = await inquire(symbolic, net, [goal]);
    expect(answer.holds).toBe(true);
    expectEvidence(net, undefined, goal, answer);
  });

  it("counts the markings of an OR-split into 40 branches", async () => {
    const net = netOfBlocks(["or-or", ...Array(40).fill("task")]);
    expect((await census(net)).states).toBe(3n ** 40n + 1n);
  });

  it("resumes across many slices and enlargements", async () => {
    const ring = Array.from({ length: 5 }, (_, index) => `move${index}: p${index} -> p${(index + 1) % 5}`);
    const net = netFrom(ring, { p0: 120 });
    expect((await census(net)).states).toBe((124n * 123n * 122n * 121n) / 24n);
    expect(await inquire(symbolic, net, [{ kind: "recur", target: isMarking(net.initial) }])).toMatchObject([
      { holds: true },
    ]);
  });

  it("handles as many places as it says, and refuses more", async () => {
    const chain = (places) =>
      netFrom(
        Array.from({ length: places - 1 }, (_, index) => `t: p${index} -> p${index + 1}`),
        { p0: 1 },
      );
    const goals = bothKinds(allOf([DEADLOCK, marked(2499)]));
    const [reaching, recurring] = await inquire(symbolic, chain(2500), goals);
    expect([reaching.run.firings.length, recurring.holds]).toEqual([2499, true]);
    expect((await census(chain(2500))).edges).toBe(2499n);
    await expect(census(chain(2501))).rejects.toThrow(/at most 2,500 places/);
  });

  it("leaves a goal open that is not linear and has too many combinations of counts", async () => {
    const goals = [product, marked(1)].map((target) => ({ kind: "reach", target }));
    expect(await inquire(symbolic, netFrom(["t: i -> o"], { i: 1000 }), goals)).toMatchObject([
      undefined,
      { holds: true },
    ]);
  });

  it("stops at a limit on an unbounded net", async () => {
    await expect(census(netFrom(["add: i -> i p"]), { memory: 16 })).rejects.toMatchObject({ name: "LimitReached" });
  });
});
