// The limits on the size of a file that keep a reader from taking long or much memory.
import { info } from "soundly";
import { expect, test } from "vitest";
import { blocksDiagram } from "../bench/browser/inputs.js";

const MEGABYTE = 2 ** 20;
const numbered = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join("");
const diagram = (content) =>
  `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p">${content}</process></definitions>`;

test.each([
  ["a.pnml", "1,000 attributes", () => `<pnml${numbered(1001, (index) => ` a${index}=""`)}/>`],
  ["a.bpmn", "500,000 XML elements", () => diagram("<documentation/>".repeat(500_000))],
  ["a.bpmn", "50,000 nodes", () => diagram(numbered(50_001, (index) => `<task id="t${index}"/>`))],
  ["a.bpmn", "25,000 sequence flows", () => diagram("<sequenceFlow/>".repeat(25_001))],
  ["a.bpmn", "2,000 elements that BPMN does not have", () => diagram("<tusk/>".repeat(2001))],
  ["a.spec", "300,000 rules", () => `vars a rules ${"true ->;".repeat(300_001)}`],
  ["a.spec", "32 MB", () => `vars a rules${" ".repeat(32 * MEGABYTE)}`],
  ["a.scel", "1 MB", () => `start${" ".repeat(MEGABYTE)}`],
  ["a.multiquatex", "1 MB", () => `eval${" ".repeat(MEGABYTE)}`],
  ["a.dot", "1 MB", () => `digraph {${" ".repeat(MEGABYTE)}}`],
  ["a.ddlotos", "4 MB", () => `specification${" ".repeat(4 * MEGABYTE)}`],
  ["a.xta", "4 MB", () => `int x;${" ".repeat(4 * MEGABYTE)}`],
  ["a.xml", "4 MB", () => `<nta><declaration>int${" ".repeat(4 * MEGABYTE)}x;</declaration></nta>`],
  ["a.csv", "20,000 columns", () => `case,activity${",x".repeat(20_000)}\n1,a\n`],
  ["a.xes", "32 MB", () => `<log><!--${"x".repeat(34 * MEGABYTE)}`],
])("%s is refused past %s", async (name, limit, content) => {
  expect((await info({ name, content: content() })).error.message).toContain(limit);
});

test("a vendor's elements in extensionElements do not count as foreign", async () => {
  const extended = `<task id="t"><extensionElements><form>${"<field/>".repeat(3000)}</form></extensionElements></task>`;
  expect((await info(diagram(extended))).results).toContainEqual({ property: "nodes", value: 1 });
});

test("nor do the parts of a large diagram and its layout", async () => {
  const { error, warnings } = await info(blocksDiagram(700));
  expect({ error, warnings }).toEqual({ error: undefined, warnings: [] });
});
