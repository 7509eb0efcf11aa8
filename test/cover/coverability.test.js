import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { allOf, anyOf, binary, int, variable } from "../../src/base/expression.js";
import { atLeast, empty, enabled, marked } from "../../src/engines/nets/conditions.js";
import { coverability } from "../../src/engines/nets/coverability/method.js";
import { basisOf, covers, goalHolds, reachabilityGraph } from "../support/net-oracle.js";
import { ALL_FEATURES, netFrom, randomConditions, randomNets } from "../support/random-nets.js";
import { expectEvidence, inquire } from "./inquire.js";

const SCALE = Number(process.env.SCALE ?? 1);
const PLACES = 7;
const reach = (target) => ({ kind: "reach", target });
const markings = fc.array(fc.constantFrom(0, 0, 0, 0, 0, 1, 1, 2, 3), { minLength: PLACES, maxLength: PLACES });
const covering = (marking) => allOf(marking.map((tokens, place) => atLeast(place, tokens)));
const placeIn = (net, id) => net.places.findIndex((place) => place.id === id);

describe("backward coverability", () => {
  it("decides upward-closed goals on monotone nets as the reachability graph does", async () => {
    const nets = randomNets(["weights", "reset", "transfer", "orSplit"]);
    const sum = reach(binary(">=", binary("+", variable(0), binary("*", int(2), variable(1))), int(3)));
    const agrees = async (net, targets) => {
      const graph = reachabilityGraph(net, 200);
      const starts = net.transitions.map((_, transition) => reach(enabled(transition)));
      const goals = [...targets.map(covering).map(reach), reach(anyOf(targets.map(covering))), sum, ...starts];
      (await inquire(coverability, net, goals)).forEach((answer, index) => {
        if (graph) expect(answer.holds).toBe(goalHolds(net, graph, goals[index]));
        expectEvidence(net, graph, goals[index], answer);
      });
    };
    await fc.assert(fc.asyncProperty(nets, fc.array(markings, { maxLength: 3 }), agrees), {
      seed: 3,
      numRuns: 250 * SCALE,
    });
  });

  it("agrees with a plain backward search where the start is a lower bound", async () => {
    const agrees = async (bounded, target, open) => {
      const net = { ...bounded, atLeast: [open] };
      const [answer] = await inquire(coverability, net, [reach(covering(target))]);
      const start = net.initial.with(open, Infinity);
      expect(answer.holds).toBe(basisOf(net.transitions, target).some((least) => covers(start, least)));
      expectEvidence(net, undefined, reach(covering(target)), answer);
      if (answer.holds) expect(covers(start, answer.run.initial) && covers(answer.run.initial, net.initial)).toBe(true);
    };
    const property = fc.asyncProperty(randomNets(["weights", "reset"]), markings, fc.nat(PLACES - 1), agrees);
    await fc.assert(property, { seed: 4, numRuns: 200 * SCALE });
  });

  it("claims nothing false about any goal on any net", async () => {
    const goals = fc.array(fc.record({ kind: fc.constantFrom("reach", "recur"), target: randomConditions(PLACES) }), {
      maxLength: 3,
    });
    const isRight = async (net, asked) => {
      const graph = reachabilityGraph(net, 200);
      fc.pre(graph !== undefined);
      (await inquire(coverability, net, asked)).forEach((answer, index) => {
        if (!answer) return;
        expect(answer.holds).toBe(goalHolds(net, graph, asked[index]));
        expectEvidence(net, graph, asked[index], answer);
      });
    };
    const nets = fc.oneof(randomNets(ALL_FEATURES), randomNets(["reset", "looksAhead", "orSplit"]));
    await fc.assert(fc.asyncProperty(nets, goals, isRight), { seed: 5, numRuns: 200 * SCALE });
  });

  it("refutes a goal with upper bounds by the state equation, on an infinite net", async () => {
    const net = netFrom(["order: i -> i open unpaid", "close: open unpaid -> done"]);
    const [open, unpaid] = [placeIn(net, "open"), placeIn(net, "unpaid")];
    const goals = [reach(allOf([marked(open), empty(unpaid)])), reach(binary("<", variable(open), variable(unpaid)))];
    const refuted = { holds: false, method: "state equation" };
    expect(await inquire(coverability, net, goals)).toMatchObject([refuted, refuted]);
  });

  it("prunes by the state equation where the search alone would take millions of markings", async () => {
    // Tokens only get lost, which no invariant shows.
    const ring = Array.from({ length: 12 }, (_, index) => `move${index}: p${index} -> p${(index + 1) % 12}`);
    const net = netFrom([...ring, "lose: p0 ->"], { p0: 40 });
    const [answer] = await inquire(coverability, net, [reach(atLeast(5, 41))], { memory: 64 });
    expect(answer.holds).toBe(false);
  });

  it("stops at the memory limit", async () => {
    const net = netFrom(["add: i -> i p"]);
    await expect(inquire(coverability, net, [reach(atLeast(1, 1e9))], { memory: 0.2 })).rejects.toThrow(/memory limit/);
  });
});
