import { expect, test } from "vitest";
import { check } from "../../build/node.js";
import { renderSarif } from "../../src/report/sarif.js";
import { example } from "../support/product.js";
import { yawl } from "../workflows/sketch.js";
import { bpmn } from "./sketch.js";

const runOf = (...reports) => JSON.parse(renderSarif(reports)).runs[0];

test("each finding is one result with its file, line and element, in any notation", async () => {
  const { results, tool } = runOf(
    await check({ ...example("shipping.bpmn"), name: "./my models/shipping.bpmn" }),
    await check({ name: "net.yawl", content: yawl("A: i -> xor a,b", "J: a,b -> o") }, { property: ["no-deadlock"] }),
    await check({ name: "/cut.pnml", content: "<pnml>\n<net>" }),
  );
  const places = results.map(({ level, locations: [{ physicalLocation, logicalLocations }] }) => [
    level,
    physicalLocation.artifactLocation.uri,
    physicalLocation.region.startLine,
    logicalLocations?.[0].name,
  ]);
  expect(places).toEqual([
    ["error", "my%20models/shipping.bpmn", 24, "ship"],
    ["error", "net.yawl", expect.any(Number), "J"],
    ["error", "file:///cut.pnml", 2, undefined],
  ]);
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(results.map(({ ruleId }) => ruleId));
  expect(results[0].message.text).toMatch(/^the parallel gateway.*\nRun: Order received → .*\nRepair: make/);
});

test("verdicts without a finding are results too, and what holds is not", () => {
  const results = [
    { property: "P>0.5", verdict: "violated" },
    { property: "live", verdict: "unknown", reason: "time" },
    { property: "safe", verdict: "holds" },
  ];
  expect(runOf({ file: "a.pm", warnings: [], results }).results).toMatchObject([
    { ruleId: "violated", level: "error" },
    { ruleId: "undecided", level: "warning" },
  ]);
});

test("a label cannot become a link", async () => {
  const { results } = runOf(await check(bpmn("start s > task a label=[x](y){0}")));
  expect(results[0].message.text).toContain("\\[x\\](y){{0}}");
});
