import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check, info } from "../../build/node.js";
import { answers, example } from "../support/product.js";
import { bpmn } from "./sketch.js";

const PLAIN = bpmn("start s > task a > end e").content;
const warningsOf = async (input) =>
  (await info(input)).warnings.map(({ element, message }) => `${element}: ${message}`);

test("info counts what the file holds", async () => {
  expect(answers(await info(example("claim-handling.bpmn")))).toEqual({
    nodes: 17,
    "sequence-flows": 15,
    "message-flows": 2,
    pools: 2,
  });
});

describe("a file as vendors save it reads like a clean one", () => {
  const latin1 = `<?xml version="1.0" encoding="ISO-8859-1"?>${PLAIN.replace('name="a"', 'name="Prüfen"')}`;
  test.each([
    ["with a prefix", PLAIN.replace("xmlns=", "xmlns:x=").replace(/<(\/?)/g, "<$1x:")],
    [
      "with a byte-order mark, a blank line and CRLF",
      `\ufeff\r\n<?xml version="1.0"?>${PLAIN.replaceAll("\n", "\r\n")}`,
    ],
    ["in Latin-1", Buffer.from(latin1, "latin1")],
    ["in UTF-16", Buffer.from(`\ufeff${PLAIN}`, "utf16le")],
    ["with ids that are not ASCII", PLAIN.replaceAll('"a"', '"Prüfen"')],
    ["with ids that start with a digit", PLAIN.replaceAll('"a"', '"1 x"')],
    [
      "with ids that name properties of objects",
      PLAIN.replaceAll('"a"', '"__proto__"').replaceAll('"s"', '"constructor"'),
    ],
    ["with references that have a prefix", PLAIN.replace('targetRef="a"', 'targetRef="tns:a"')],
    ["with flows that have no id", PLAIN.replace(/ id="\w_\w"/g, "")],
  ])("%s", async (_, content) => {
    const report = await check({ name: "export.xml", content });
    expect(report.warnings).toEqual([]);
    expect(answers(report).sound).toBe("holds");
  });
});

describe("a dirty diagram gets a warning on the element", () => {
  test.each([
    [PLAIN.replace(' targetRef="e"', ""), "a_e: the sequence flow from the task 'a' has no target, and is left out"],
    [PLAIN.replace("<task", '<tusk id="t"/><task'), "left out: unknown type <bpmn:Tusk>"],
    [bpmn("task a > end e"), "a: the task 'a' has no incoming flow and there is no start event, so it starts at once"],
    [bpmn("start s > end e", "task a > e"), "a: the task 'a' has no incoming flow, so it never starts"],
    [bpmn("start s > task a"), "a: the task 'a' has no outgoing flow, so its token ends there"],
    [bpmn("start s > task a > end e", "a > end f"), "a: the task 'a' has several outgoing flows, which are all taken"],
    [
      bpmn("start s > task a > end e", "start t > a"),
      "a: the task 'a' has several incoming flows, and runs once for each token",
    ],
    [bpmn("start s > race g > task a > end e"), "g: the event-based gateway 'g' leads to 'a', which awaits no event"],
    [
      bpmn("start s > task a > end e", "Q: start t > task b > a"),
      "b_a: the sequence flow from the task 'b' to the task 'a' crosses",
    ],
    [bpmn("start s > throw l on=link key=x"), "l: the event 'l' has no link to jump to"],
  ])("%#", async (input, expected) => {
    expect((await warningsOf(input)).join("\n")).toContain(expected);
  });
});

test("cancel plus terminate is an exported multiple event, and terminates nothing", async () => {
  const { content } = bpmn(
    "start s > and g > end e on=terminate",
    "g > receive r > end f",
    "Q: catch c > task t ~ r",
    "Q: start q",
  );
  expect(answers(await check(content))["option-to-complete"]).toBe("holds");
  const multiple = content.replace("<terminateE", "<cancelEventDefinition/><terminateE");
  expect(answers(await check(multiple))["option-to-complete"]).toBe("violated");
});

test.each([
  ["cut off", PLAIN.slice(0, -20), /cut off/],
  ["mismatched", PLAIN.replace("</process>", "</proces>"), /malformed/],
  ["of another namespace", PLAIN.replace("20100524", "20990101"), /no BPMN 2.0 file/],
  ["ambiguous", PLAIN.replace("<task", '<task id="a"/>\n<task'), /already used on line 4/],
  [
    "deep",
    PLAIN.replace("<task", `${"<subProcess>".repeat(300)}${"</subProcess>".repeat(300)}<task`),
    /nested more than/,
  ],
])("a file that is %s is refused, with its line", async (_, content, message) => {
  const { error } = await check({ name: "bad.bpmn", content });
  expect(error.message).toMatch(message);
  expect(error.line).toBeGreaterThan(0);
});

test("calls that multiply without end are refused", async () => {
  const levels = Array.from(
    { length: 30 },
    (_, n) => `C${n}: start s${n} > call a${n} calls=C${n + 1} > call b${n} calls=C${n + 1}`,
  );
  expect((await check(bpmn(...levels))).error.message).toMatch(/unfolds to more than/);
});

test("no mutation of a file causes an internal error", async () => {
  const pieces = example("claim-handling.bpmn")
    .content.toString()
    .split(/(?<=["\n])/);
  const semantic = pieces.findIndex((piece) => piece.includes("BPMNDiagram"));
  const values = [...pieces.keys()].filter((index) => index < semantic && /^[^=<>]*"$/.test(pieces[index]));
  const mutation = fc.oneof(
    { weight: 8, arbitrary: fc.tuple(fc.constantFrom(...values), fc.constantFrom(...values)) },
    { weight: 1, arbitrary: fc.tuple(fc.nat(semantic), fc.nat(pieces.length)) },
  );
  const survives = async (mutations) => {
    const mutated = pieces.slice();
    for (const [to, from] of mutations) mutated[to] = pieces[from] ?? "";
    const { error } = await check(
      { name: "mutant.bpmn", content: mutated.join("") },
      { timeout: 0.2, draw: true, repaired: () => {} },
    );
    expect(error?.message ?? "").not.toMatch(/internal error/);
  };
  await fc.assert(fc.asyncProperty(fc.array(fc.noBias(mutation), { minLength: 1, maxLength: 6 }), survives), {
    seed: 6,
    numRuns: 60,
  });
});
