import { readFileSync } from "node:fs";
import { join } from "node:path";
import { instance } from "@viz-js/viz";
import fc from "fast-check";
import { expect, test } from "vitest";
import { yawlFile } from "../../bench/models/yawl.js";
import { check, convert, explore, info } from "../../src/entries/node.js";
import { readXml } from "../../src/languages/xml/read.js";
import { lowerWorkflow } from "../../src/languages/yawl/lower.js";
import { answers, example, scratchFolder, soundly } from "../support/product.js";
import { judge } from "./judge.js";
import { workflowOf, workflows } from "./random-workflows.js";
import { pnml, yawl } from "./sketch.js";

async function converted(input, to, options) {
  let text = "";
  const report = await convert(input, { to, output: (piece) => (text += piece), ...options });
  return { text, ...report };
}

test("a workflow without OR-joins reads back from PNML with the same verdicts and markings", async () => {
  const property = ["sound", "option-to-complete", "proper-completion", "no-dead-tasks", "safe", "live"];
  const plain = workflows
    .map((tasks) => tasks.map((task) => (task.join === "or" ? { ...task, join: "xor" } : task)))
    .filter((tasks) => judge(lowerWorkflow(workflowOf(tasks))) !== undefined);
  const readsBack = async (tasks) => {
    const original = yawlFile(tasks);
    const { text, warnings } = await converted(original, "pnml");
    expect(warnings).toEqual([]);
    expect(answers(await check(text, { property }))).toEqual(answers(await check(original, { property }), "main"));
    expect(answers(await explore(text))).toEqual(answers(await explore(original), "main"));
  };
  await fc.assert(fc.asyncProperty(plain, readsBack), { seed: 1, numRuns: 20, endOnFailure: true });
});

test("a task stays alive in PNML although one way into it is dead", async () => {
  const { text } = await converted(yawl("A: xor i,never -> o"), "pnml");
  expect(answers(await check(text))["no-dead-tasks"]).toBe("holds");
});

test("PNML keeps weights, special arcs and silence, so writing it again changes nothing", async () => {
  const special = (type) =>
    `<arc source="p" target="t"><inscription><text>2</text></inscription><type value="${type}"/></arc>`;
  const nodes =
    '<place id="p" initialMarking="3"/><transition id="t"><toolspecific activity="$invisible$"/></transition>';
  const { text } = await converted(pnml(nodes, ...["normal", "reset", "inhibitor"].map(special)), "pnml");
  expect(answers(await info(text))).toMatchObject({ arcs: 3, tokens: 3, extensions: "reset arcs, inhibitor arcs" });
  expect(text).toContain("$invisible$");
  expect((await converted(text, "pnml")).text).toBe(text);
});

test("an OR-join is approximated with a warning, and too wide an OR-split is refused", async () => {
  const { warnings } = await converted(example("order.yawl"), "pnml");
  expect(warnings).toMatchObject([{ element: "Pack", message: expect.stringContaining("XOR-join") }]);
  const branches = Array.from({ length: 17 }, (_, index) => `c${index}`);
  expect((await converted(yawl(`S: i -> or ${branches}`), "pnml")).error).toMatchObject({ element: "S" });
});

test("--net picks one net of several", async () => {
  const visa = example("visa/application.yawl");
  const { places, transitions } = answers(await info((await converted(visa, "pnml", { net: "Allocate_marks" })).text));
  expect(places + transitions).toBe(2119);
  expect((await converted(visa, "dot", { net: "Other" })).error.message).toContain("'Overview'");
});

test("names stay text in DOT and SVG", async () => {
  const name = '"]; \\N <b>&amp;';
  const net = pnml(`<transition id="t"><name><text><![CDATA[${name}]]></text></name></transition>`);
  const textsIn = (element) => [element.text, ...element.children.flatMap(textsIn)];
  const drawn = (await instance()).renderString((await converted(net, "dot")).text, { format: "svg" });
  expect(textsIn(readXml(drawn))).toContain(name);
  expect(textsIn(readXml((await converted(net, "svg")).text))).toContain(name);
});

test("the command tells the format from the output's name", () => {
  const output = join(scratchFolder(), "order.dot");
  expect(soundly("convert", "examples/order.yawl", output).status).toBe(0);
  expect(readFileSync(output, "utf8")).toMatch(/^digraph/);
});
