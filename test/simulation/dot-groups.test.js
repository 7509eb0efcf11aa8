import { info } from "soundly";
import { expect, test } from "vitest";
import { edgesBetweenGroups } from "../../src/languages/dot/groups.js";

test.each([
  ["a -> b -> c; d -> {e f}", 0],
  ["{a b} -> {c d e}", 6],
  ["a, b -> c, d, e -> {f g}", 12],
  ["{a {b c}} -> subgraph {d e}", 6],
  ["subgraph s {a b c} subgraph s {} -> subgraph s {}", 9],
  ['a -> b [label="{a b} -> {c d}", weight=2]; // a, b -> c, d\n', 0],
])("%s has %i edges between groups", (body, edges) => {
  expect(edgesBetweenGroups(`digraph { ${body} }`)).toBe(edges);
});

test("lists that stand for millions of edges are refused", async () => {
  const list = Array.from({ length: 5000 }, (_, index) => `n${index}`).join(", ");
  expect((await info(`digraph { ${list} -> ${list} }`)).error.message).toMatch(/at most 100,000 edges/);
});
