import fc from "fast-check";
import { expect, test } from "vitest";
import { allOf } from "../../src/base/expression.js";
import { abstraction } from "../../src/engines/nets/abstraction/method.js";
import { empty } from "../../src/engines/nets/conditions.js";
import { finish } from "../../src/engines/nets/inquiry.js";
import { fired, firingsFrom, valueIn } from "../support/net-oracle.js";
import { testContext } from "../support/product.js";
import { netFrom, randomConditions, randomNets } from "../support/random-nets.js";

async function isProved(net, goal) {
  let answer;
  const inquiry = { net, goals: [goal], pump: {}, isOpen: () => !answer, answer: (_, given) => (answer = given) };
  await finish(abstraction.search(inquiry), testContext());
  return answer !== undefined;
}

/** The markings nearest to one, and whether they are all that it can reach. */
function around(net, start, limit) {
  const markings = new Map([[String(start), start]]);
  for (const marking of markings.values()) {
    if (markings.size > limit) return { markings: [...markings.values()], isWhole: false };
    for (const next of firingsFrom(net, marking).map((firing) => fired(net, marking, firing)))
      markings.set(String(next), next);
  }
  return { markings: [...markings.values()], isWhole: true };
}

test("no search of a random net contradicts what the abstraction proves", async () => {
  const proofs = { reach: 0, recur: 0 };
  const agrees = async (net, target, kind) => {
    if (!(await isProved(net, { kind, target }))) return;
    proofs[kind]++;
    const meets = (marking) => valueIn(net, marking, target) !== 0;
    const { markings } = around(net, net.initial, 60);
    if (kind === "reach") return void expect(markings.some(meets)).toBe(false);
    for (const marking of markings.filter((each) => !meets(each))) {
      const ahead = around(net, marking, 60);
      expect(ahead.markings.some(meets) || !ahead.isWhole).toBe(true);
    }
  };
  const nets = randomNets(undefined, { places: 4, transitions: 5 });
  await fc.assert(fc.asyncProperty(nets, randomConditions(4), fc.constantFrom("reach", "recur"), agrees), {
    seed: 6,
    numRuns: 300,
  });
  expect(Math.min(proofs.reach, proofs.recur)).toBeGreaterThan(20);
});

test.each([
  ["tokens can be drained one by one", ["spawn: i -> i p", "stop: i ->", "pass: p -> q", "end: q ->"], true],
  ["they drain only in pairs", ["spawn: i -> i p", "stop: i ->", "pass: p -> q", "end: p q ->"], false],
  ["they only go round", ["spawn: i -> i p", "stop: i ->", "pass: p -> q", "back: q -> p"], false],
  [
    "one way out serves only two",
    ["spawn: i -> i p", "stop: i -> a", "one: a p -> b", "two: b p ->", "skip: a -> b", "done: b ->"],
    false,
  ],
])("an unbounded net can always be emptied if %s: %j", async (_, lines, proved) => {
  const net = netFrom(lines);
  expect(await isProved(net, { kind: "recur", target: allOf(net.places.map((_, place) => empty(place))) })).toBe(
    proved,
  );
});
