import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { allOf } from "../../src/base/expression.js";
import { atLeast } from "../../src/engines/nets/conditions.js";
import { forwardCoverability } from "../../src/engines/nets/coverability/forward.js";
import { coverability } from "../../src/engines/nets/coverability/method.js";
import { randomNets } from "../support/random-nets.js";
import { expectEvidence, inquire } from "./inquire.js";

const SCALE = Number(process.env.SCALE ?? 1);

describe("forward coverability", () => {
  it("agrees with the backward search on infinite nets with resets and transfers", async () => {
    const tokens = fc.array(fc.constantFrom(0, 0, 0, 0, 1, 1, 2, 3), { minLength: 5, maxLength: 5 });
    const agrees = async (bounded, target, open) => {
      const net = { ...bounded, atLeast: open };
      const goal = { kind: "reach", target: allOf(target.map((count, place) => atLeast(place, count))) };
      const [[forwards], [backwards]] = [
        await inquire(forwardCoverability, net, [goal]),
        await inquire(coverability, net, [goal]),
      ];
      expect(forwards.holds).toBe(backwards.holds);
      expectEvidence(net, undefined, goal, forwards);
    };
    const nets = randomNets(["weights", "reset", "transfer", "orSplit"], { places: 5 });
    const open = fc.uniqueArray(fc.nat(4), { minLength: 1, maxLength: 2 });
    await fc.assert(fc.asyncProperty(nets, tokens, open, agrees), { seed: 8, numRuns: 300 * SCALE });
  });
});
