import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { check, convert, explore } from "../../src/entries/node.js";
import { plainModel } from "../../src/languages/nets/plain-model.js";
import { read, write } from "../../src/languages/spec/index.js";
import { fuzz } from "../support/fuzz.js";
import { reachabilityGraph } from "../support/net-oracle.js";
import { answers, example, soundly } from "../support/product.js";
import { randomNets } from "../support/random-nets.js";

const spec = (content) => ({ name: "model.spec", content });
const verdictOf = async (text, options) => (await check(spec(text), options)).results[0]?.verdict;
const withRule = (rule, target, init = "x = 2, y = 3, z = 0") =>
  `vars x y z rules ${rule}; init ${init} target ${target}`;
const sharedFile = String(example("shared-file.spec").content);

async function converted(input) {
  let text = "";
  const report = await convert(input, { to: "spec", output: (chunk) => void (text += chunk) });
  return { text, report };
}

describe("a .spec file", () => {
  it("is proved safe for any number of clerks", () => {
    const { status, stdout } = soundly("check", "examples/shared-file.spec");
    expect([status, stdout]).toEqual([0, expect.stringMatching(/not-coverable +holds/)]);
  });

  it("gets a run, from as few initial tokens as it takes, once the transfer is left out", async () => {
    const { results } = await check(spec(sharedFile.replace("idle + reading - 1, reading' = 0", "idle - 1")));
    const [{ code, message, witness }] = results[0].findings;
    expect([code, message]).toEqual(["coverable", "a target is covered with writing = 1 and reading = 1"]);
    expect(witness.initial).toEqual({ idle: 2, free: 1 });
    expect(witness.steps.map(({ label }) => label)).toEqual(["rule 1", "rule 3"]);
  });

  it.each([
    ["updates happen at once", "true -> x' = y, y' = x", "x >= 3, y >= 3", "holds"],
    ["a swap moves tokens", "true -> x' = y, y' = x", "x >= 3", "violated"],
    ["a source that is not reset keeps its tokens", "z = 0 -> z' = x + y", "z >= 5, x >= 2, y >= 3", "violated"],
    ["a guard without an update only reads", "x >= 2 -> z' = z + 1", "z >= 9", "violated"],
    ["a transfer may pay from its source", "y >= 1 -> z' = z + y - 1, y' = 0", "z >= 3", "holds"],
    ["no count goes below zero", "true -> x' = x - 1, z' = z + 1", "z >= 3", "holds"],
    ["a number is assigned", "true -> x' = 7", "x >= 8", "holds"],
    ["= in a guard is a test", "z = 0 -> z' = z + 1", "z >= 2", "holds"],
    ["in bounds a guard on both sides", "z in [0, 3] -> z' = z + 1", "z >= 5", "holds"],
    ["= in a target is exact", "x >= 2 -> x' = x - 2, z' = z + 2", "z = 1", "holds"],
    ["a missing comma begins another target", "x >= 9 ->", "z >= 1 y >= 3", "violated"],
  ])("%s", async (_, rule, target, verdict) => {
    expect(await verdictOf(withRule(rule, target))).toBe(verdict);
  });

  it("lets a variable that init leaves out start with any count", async () => {
    expect(await verdictOf(withRule("x >= 50 -> z' = 1", "z >= 1", "y = 0, z = 0"))).toBe("violated");
  });

  it("does not trust its invariants", async () => {
    expect(await verdictOf(`${withRule("true -> z' = z + 1", "z >= 1")} invariants z = 1`)).toBe("violated");
  });

  it("reads alike with a byte-order mark, CRLF and no name", async () => {
    expect(answers(await check(`\ufeff${sharedFile.replaceAll("\n", "\r\n")}`))).toEqual({ "not-coverable": "holds" });
  });

  it("warns of an update that a later one replaces", async () => {
    const { results, warnings } = await check(spec(withRule("true -> z' = 5, z' = 1", "z >= 2")));
    expect([results[0].verdict, warnings]).toMatchObject([
      "holds",
      [{ message: expect.stringContaining("'z'"), line: 1 }],
    ]);
  });

  it.each([
    [withRule("w >= 1 ->", "x >= 1"), "'w' is not declared"],
    ["vars x x rules init target x >= 1", "declared twice"],
    [withRule("true -> x' = y + y", "x >= 1"), "adds a variable twice"],
    [withRule("true -> x' = x + y - 1", "x >= 1"), "subtracts more than the guards ensure"],
    [withRule("true ->", "x >= 1", "x in [1, 3]"), "only = and >= are supported under init"],
    [withRule("true ->", "x >= 1", "x = 1, x = 2"), "no possible start"],
    [withRule("x >= 2147483648 ->", "x >= 1"), "at most 2147483647"],
    ["vars x rules x > 1 -> ; init target x >= 1", "expected"],
  ])("is refused with a place: %s", async (text, message) => {
    expect((await check(spec(text))).error).toMatchObject({ message: expect.stringContaining(message), line: 1 });
  });

  it("never gives an internal error when it is damaged", async () => {
    await fuzz(sharedFile, 200, (text) => check(spec(text), { timeout: 0.2 }));
  });

  it("is counted by decision diagrams where it is bounded", async () => {
    expect(answers(await explore(example("kanban.spec"))).states).toBe(1_005_927_208);
  });
});

describe("writing .spec", () => {
  it("keeps the reachability graph of any net", async () => {
    const shape = (net) =>
      reachabilityGraph(net, 100)?.map(({ marking, next }) => [marking, next.map((each) => each.marking)]);
    const keeps = async (net) => {
      const { text } = await write({ nets: async () => [plainModel(net)] });
      const [model] = await (await read({ text: async () => text })).nets();
      expect(shape(model.net)).toEqual(shape(net));
    };
    const nets = randomNets(["weights", "reset", "transfer", "inhibit"]);
    await fc.assert(fc.asyncProperty(nets, keeps), { seed: 10, numRuns: 150 });
  });

  it("keeps a file's own targets and open start", async () => {
    const { text } = await converted(
      spec(withRule("x >= 1 -> x' = 0", "x = 1, y in [2, 4] z >= 7", "x >= 2, y = 0, z = 0")),
    );
    expect(text).toContain("init\n  x >= 2, y = 0, z = 0\ntarget\n  x = 1, y in [2, 4]\n  z >= 7\n");
  });

  it("asks of a workflow whether it completes properly", async () => {
    const { text } = await converted(example("loan.pnml"));
    const { "proper-completion": proper, sound } = answers(await check(example("loan.pnml")));
    const again = await check(spec(text), { property: ["not-coverable", "sound"] });
    expect(answers(again)).toEqual({ "not-coverable": proper, sound });
  });

  it("makes variables of any names", async () => {
    const places = ["init", "1st step", "1st-step", "\n"].map((id) => ({ id, name: id }));
    const net = {
      places,
      transitions: [{ id: "t", name: "a\ninit", consume: [], produce: [] }],
      initial: [0, 0, 0, 1],
    };
    const { text } = await write({ nets: async () => [plainModel(net)] });
    expect(text).toContain("init_2 p1st_step p1st_step_2 _\n");
    expect(await verdictOf(text)).toBe("holds");
  });
});
