import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkModel } from "../../src/engines/nets/checking/check.js";
import { singleToken } from "../../src/engines/nets/final-marking.js";
import { plainModel } from "../../src/languages/nets/plain-model.js";
import { propertiesOf, PROPERTY_NAMES, reachabilityGraph } from "../support/net-oracle.js";
import { answers, testContext } from "../support/product.js";
import { netFrom, randomNets } from "../support/random-nets.js";
import { expectReplay } from "../support/witness.js";

const modelOf = (net) =>
  plainModel(net, [
    singleToken(
      net,
      net.places.findIndex(({ id }) => id === "o"),
    ),
  ]);
const checked = (lines, names = PROPERTY_NAMES, options = {}) =>
  checkModel(modelOf(netFrom(lines)), names, options, testContext());
const messagesOf = async (lines, name) =>
  (await checked(lines, [name])).results[0].findings.map(({ message }) => message);

test.each([
  ["OR-joins and cancellation", ["looksAhead", "orSplit", "reset"]],
  ["weights and inhibitors", ["weights", "inhibit", "reset"]],
])(
  "all properties agree with the oracle on random workflows with %s, and every witness replays",
  async (_, features) => {
    const agrees = async (drawn, seed) => {
      const net = { ...drawn, initial: singleToken(drawn, drawn.transitions[0].consume[0]?.place ?? 0) };
      const graph = reachabilityGraph(net, 400);
      fc.pre(graph?.length > 2);
      const final = singleToken(net, seed % net.places.length);
      const outcome = await checkModel(plainModel(net, [final]), PROPERTY_NAMES, {}, testContext());
      const expected = Object.entries(propertiesOf(net, graph, final)).map(([name, holds]) => [
        name,
        holds ? "holds" : "violated",
      ]);
      expect(answers(outcome)).toEqual(Object.fromEntries(expected));
      for (const { verdict, findings = [] } of outcome.results) {
        expect(findings.length > 0).toBe(verdict === "violated");
        for (const { witness } of findings) if (witness) expectReplay(net, witness);
      }
    };
    await fc.assert(fc.asyncProperty(randomNets(features, { places: 6 }), fc.nat(), agrees), {
      seed: 4,
      numRuns: Number(process.env.RUNS ?? 100),
    });
  },
);

describe("a finding names", () => {
  test("the join that waits and the choice that starved it", async () => {
    const lines = ["left: i -> a", "right: i -> b", "join: a b -> o"];
    expect(await messagesOf(lines, "no-deadlock")).toEqual([
      "It gets stuck with a token on 'a'. 'join' has 'a' but waits for 'b'. The cause: 'left' runs instead of 'right'.",
    ]);
    expect(await messagesOf(lines, "no-dead-tasks")).toEqual([
      "'join' can never start. 'join' needs 'a' and 'b' at once, which never happens.",
    ]);
  });

  test("the cancellation that starved a join", async () => {
    const [message] = await messagesOf(
      ["S: i -> p q", "T: p -> a b", "U: a b -> r", "K: q -> s / a", "J: r s -> o"],
      "option-to-complete",
    );
    expect(message).toContain("'U' has 'b' but waits for 'a'");
    expect(message).toContain("The cause: 'K' cancels 'a'.");
  });

  test("the work left and the split that started it", async () => {
    expect(await messagesOf(["fork: i -> a b", "quick: a -> o", "slow: b -> o"], "proper-completion")).toEqual([
      "It reaches its end while work is left: a token on 'b'. The cause: 'fork' starts branches that are not joined again.",
    ]);
  });

  test("a livelock and the step into it", async () => {
    expect(await messagesOf(["X: i -> a b", "Y: i -> a", "L: a -> a", "J: a b -> o"], "sound")).toEqual([
      "With a token on 'a' it can still take steps, but can never complete. The cause: 'Y' runs instead of 'X'.",
    ]);
  });
});

describe("an infinite state space", () => {
  test("is refuted by one bad marking", async () => {
    const outcome = await checked(
      ["a: i -> p", "more: p -> p q", "end: p -> o", "late: q -> o"],
      ["sound", "option-to-complete", "safe"],
    );
    expect(answers(outcome)).toEqual({ sound: "violated", "option-to-complete": "violated", safe: "violated" });
  });

  test("is refuted by a second token on the end, even if other tokens can vanish", async () => {
    const outcome = await checked(["drop: i -> ", "source: -> p", "end: p -> o"], ["option-to-complete"]);
    expect(answers(outcome)).toEqual({ "option-to-complete": "violated" });
  });

  test("is refuted by a pump alone", async () => {
    const lines = ["a: i -> p", "b: i -> o", "more: p -> p q", "never: p x -> o"];
    const [result] = (await checked(lines, ["option-to-complete"], { engine: "explicit" })).results;
    expect(result.verdict).toBe("violated");
  });

  test("is not held against a net whose surplus is cancelled", async () => {
    const outcome = await checked(
      ["a: i -> p", "more: p -> p q", "end: p -> o / q"],
      ["option-to-complete", "proper-completion"],
      { mostTurns: 40 },
    );
    expect(answers(outcome)).toEqual({ "option-to-complete": "holds", "proper-completion": "holds" });
  });
});

test("dead tasks that only the reduced net shows are still named", async () => {
  const branches = Array.from({ length: 30 }, (_, n) => n);
  const all = (prefix) => branches.map((n) => prefix + n).join(" ");
  const lines = [
    `fork: i -> ${all("a")}`,
    ...branches.map((n) => `work${n}: a${n} -> b${n}`),
    `join: ${all("b")} -> c`,
    ...["left: c -> l", "right: c -> r", "both: l r -> o", "endLeft: l -> o", "endRight: r -> o"],
  ];
  const [result] = (await checked(lines, ["no-dead-tasks"], { mostTurns: 2 })).results;
  expect(result).toMatchObject({ verdict: "violated", findings: [{ code: "dead-task", elements: ["both"] }] });
  expect(result.method).toContain("reduction");
});
