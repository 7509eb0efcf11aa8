import { expect, test } from "vitest";
import { result, simple } from "./support.js";

const retry = (kind) =>
  simple(kind, 2, "[] s=0 -> 0.5 : true + 0.25 : (s'=1) + 0.25 : (s'=2);", "rewards s=0 : 1; endrewards");
const tenths = simple("dtmc", 3, "[] s=0 -> 0.1 : (s'=1) + 0.2 : (s'=2) + 0.7 : (s'=3);");
const leaky = simple("dtmc", 70, "[] s<69 -> 0.5 : (s'=s=68 ? 70 : s+1) + 0.5 : (s'=s=0 ? 70 : 69);");

test.each([
  [tenths, "P<=0.3 [ F s=1 | s=2 ]", "holds"],
  [tenths, "P>0.3 [ X s<3 ]", "violated"],
  [tenths, "P=? [ F s=1 | s=2 ] <= 0.3", "holds"],
  [tenths, "0.3 < P=? [ F s=1 | s=2 ] | 0.2 > P=? [ F s=3 ]", "violated"],
  [tenths, "S>=0.7 [ s=3 ]", "holds"],
  [retry("dtmc"), "P>=0.375 [ F<=2 s=1 ]", "holds"],
  [retry("dtmc"), "P>=0.5 [ F s=1 ]", "holds"],
  [retry("ctmc"), "R<2 [ F s>0 ]", "violated"],
  [retry("ctmc"), "R>=1 [ I=0 ]", "holds"],
])("a value that equals its threshold is decided: %#", async (text, property, verdict) => {
  expect((await result(text, property)).verdict).toBe(verdict);
});

test.each([
  [retry("dtmc"), "P>=0.5 [ F<=100 s=1 ]"],
  [retry("ctmc"), "P>=0.5 [ F<=100 s=1 ]"],
  [retry("dtmc"), "R<2 [ C<=100 ]"],
  [leaky, "P>0.5 [ F s=70 ]"],
  [tenths, "P>0.9999999999999999 [ F s>0 ]"],
])("a value that only rounds to its threshold is not taken for it: %#", async (text, property) => {
  expect(await result(text, property)).toMatchObject({
    verdict: "unknown",
    reason: expect.stringMatching(/too close/),
  });
});

// The chances are exp(-4e-8) and exp(-2e-8), but each single step takes away less than a double can show.
test.each([
  [
    simple("ctmc", 2, "[] s<2 -> 1e9 : (s'=1-s) + 1e-8 : (s'=2);"),
    ["P>=0.99999999 [ G<=4 s<2 ]", "P>=0.9999 [ G<=4 s<2 ]"],
  ],
  [
    simple("dtmc", 1, "[] s=0 -> 1e-17 : (s'=1) + 1-1e-17 : true;"),
    ["P>=0.99999999 [ G<=2000000000 s=0 ]", "P>=0.9999 [ G<=2000000000 s=0 ]"],
  ],
])("a value that only rounding keeps from changing has not settled: %#", async (text, [close, clear]) => {
  expect(await result(text, close)).toMatchObject({ verdict: "unknown", reason: expect.stringMatching(/too close/) });
  expect((await result(text, clear)).verdict).toBe("holds");
});

test("a sample shows that an unbounded reward is large, but not that it is small", async () => {
  const commands = "[] s=0 -> 1e-7 : (s'=2) + 1-1e-7 : (s'=1); [] s=2 -> (s'=1);";
  const jackpot = simple("dtmc", 2, commands, "rewards s=0 : 1; s=2 : 1e12; endrewards");
  const verdictOf = async (bound, options) =>
    (await result(jackpot, `R${bound} [ F s=1 ]`, { samples: 1000, ...options })).verdict;
  expect(await verdictOf("<10")).toBe("unknown");
  expect(await verdictOf(">=1")).toBe("unknown");
  expect(await verdictOf(">0.9")).toBe("holds");
  expect(await verdictOf("<=0")).toBe("violated");
  expect(await verdictOf("<10", { method: "student" })).toBe("holds");
});
