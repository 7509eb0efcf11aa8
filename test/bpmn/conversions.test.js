import fc from "fast-check";
import { expect, test } from "vitest";
import { align, check, convert, discover } from "../../build/node.js";
import { parseDocument } from "../../src/languages/bpmn/document.js";
import { answers, example } from "../support/product.js";
import { diagrams } from "./random-diagrams.js";
import { bpmn, xmlOf } from "./sketch.js";

async function written(task, input, options) {
  let text = "";
  const report = await task(input, { ...options, output: (piece) => (text += piece) });
  return { report, text };
}

const logOf = (...traces) => ({
  name: "log.csv",
  content: [
    "case,activity",
    ...traces.flatMap((trace, index) => [...trace].map((activity) => `${index},${activity}`)),
  ].join("\n"),
});

test("a plain diagram becomes a plain workflow net", async () => {
  const { text } = await written(convert, bpmn("start s > and g > task a > and j > end e", "g > task b > j"), {
    to: "pnml",
  });
  expect(text).not.toMatch(/inhibitor|reset/);
  expect(answers(await check(text)).sound).toBe("holds");
});

test("PNML keeps the verdict of the examples", async () => {
  for (const [name, sound] of [
    ["claim-handling.bpmn", "holds"],
    ["shipping.bpmn", "violated"],
  ]) {
    expect(answers(await check((await written(convert, example(name), { to: "pnml" })).text)).sound).toBe(sound);
  }
});

test("PNML keeps the verdicts of random diagrams", async () => {
  const options = { property: ["sound", "no-dead-tasks", "proper-completion"], repairs: false, timeout: 0.1 };
  const agrees = async (drawing) => {
    fc.pre(drawing.nodes.some(({ id, type }) => type === "task" && drawing.flows.some(({ source }) => source === id)));
    const { report, text } = await written(convert, xmlOf(drawing), { to: "pnml" });
    fc.pre(!/broadcast/.test(report.error?.message));
    expect(report.error).toBeUndefined();
    const [before, after] = [answers(await check(xmlOf(drawing), options)), answers(await check(text, options))];
    fc.pre(![before, after].flatMap(Object.values).includes("unknown"));
    expect(after["no-dead-tasks"], xmlOf(drawing)).toBe(before["no-dead-tasks"]);
    const losesCounts = report.warnings.some(({ message }) => message.includes("reached twice"));
    if (!losesCounts) expect(after.sound, xmlOf(drawing)).toBe(before.sound);
  };
  await fc.assert(fc.asyncProperty(diagrams, agrees), { seed: 6, numRuns: 20, endOnFailure: true });
});

test("a log aligns with inclusive gateways, sub-processes and loop markers", async () => {
  const model = bpmn(
    "start s > or g > task a loop > or j > sub p > end e",
    "g > task b > j",
    "p: start t > task c > end f",
  );
  const results = answers(await align(logOf("ac", "baac", "abac", "bc", "c", "bbc"), model));
  expect(results).toMatchObject({ cost: 2, "fitting-cases": 4 });
});

test("a mined tree becomes a sound diagram with a layout, which fits its log", async () => {
  const log = logOf("abcd", "acbd", "aed", "abcfbcd", "a<d");
  const { text } = await written(discover, log, { miner: "inductive", to: "bpmn" });
  expect(await check(text)).toMatchObject({
    warnings: [],
    results: expect.arrayContaining([expect.objectContaining({ property: "sound", verdict: "holds" })]),
  });
  expect(answers(await align(log, text)).cost).toBe(0);
  const { tags } = await parseDocument(text);
  const modelled = tags.filter(({ parent }) => parent?.localName === "process").map(({ attributes }) => attributes.id);
  expect(tags.map(({ attributes }) => attributes.bpmnElement)).toEqual(expect.arrayContaining(modelled));
});
