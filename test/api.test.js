// What every task does with its input and options.
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { align, batch, check, convert, discover } from "soundly";
import { expect, test } from "vitest";
import { answers, example, scratchFolder, soundly } from "./support/product.js";

const PATH = "examples/claim.yawl";
const bytes = readFileSync(PATH);

test.each([
  ["text", () => String(bytes), "input"],
  ["an ArrayBuffer", () => new Uint8Array(bytes).buffer, "input"],
  ["a Blob", () => new Blob([bytes]), "input"],
  ["a File", () => new File([bytes], "mine.yawl"), "mine.yawl"],
  ["Node's stream", () => createReadStream(PATH), "input"],
  ["a named web stream", () => ({ name: "mine", content: new Response(bytes).body }), "mine"],
])("an input may be %s", async (_, input, file) => {
  const options = { property: ["sound"] };
  const reports = [await check(input(), options)];
  for await (const report of batch("check", [input()], options)) reports.push(report);
  expect(reports.map((report) => [report.file, answers(report, "Claim").sound])).toEqual([
    [file, "violated"],
    [file, "violated"],
  ]);
});

test.each([
  [/is the name of a file/, () => check(PATH)],
  [/give it with --properties/, () => check(example("helpdesk.csl"))],
  [/give it with --properties/, () => check(example("loan-formulas.xml"))],
  [/an input is text/, () => check()],
  [/an input is text/, () => check({ name: "a.yawl" })],
  [/must give bytes/, () => check(createReadStream(PATH, "utf8"))],
  [/cannot read the input: ENOENT/, () => check(createReadStream("no such file"))],
  [/property is a list/, () => check(bytes, { property: "sound" })],
  [/text of a file/, () => check(bytes, { properties: ["sound"] })],
  [/--reduce must be one of/, () => check(bytes, { reduce: "all" })],
  [/output is a function/, () => discover(readFileSync("examples/loans.csv"), { output: "mined.pnml" })],
  [/needs the options to and output/, () => convert(bytes, { to: "pnml" })],
])("a caller's mistake is told: %s", async (message, call) => {
  expect((await call()).error.message).toMatch(message);
});

test.each([
  [
    "loan.pnml",
    { const: "N=2", fair: true, messages: "fifo", case: "id" },
    ["--messages", "--fair", "--case", "--const"],
  ],
  ["approval.pm", { samples: 10, duration: ["a=1"], property: ['P=? [ F "paid" ]'] }, ["--duration"]],
  ["timed/pizza.bpmn", { fair: true, capacity: 2, instances: 2, property: ["safe"], samples: 10 }, ["--samples"]],
])("options that mean nothing to %s get a warning", async (name, options, flags) => {
  const { results, warnings } = await check(example(name), options);
  expect(results).not.toEqual([]);
  expect(warnings.flatMap(({ message }) => /^\S+(?= has no effect)/.exec(message) ?? [])).toEqual(flags);
});

test("an output that cannot be had is refused before the work", () => {
  const path = join(scratchFolder(), "out.html");
  expect(soundly("check", PATH, "--report", join(path, "in.html"))).toMatchObject({ status: 2, stdout: "" });
  expect(soundly("check", PATH, "--report", path, "--repaired", path).stderr).toMatch(/named for two outputs/);
  expect(existsSync(path)).toBe(false);
});

test.each([
  ["loan.pnml", "--csv"],
  ["order.yawl", "--repaired"],
])("an output that %s does not give is missed aloud", (model, option) => {
  const path = join(scratchFolder(), "out");
  expect(soundly("check", `examples/${model}`, option, path).stderr).toBe(`there is nothing to write to ${path}\n`);
});

test("paths that are too short to tell anything leave a probability unknown", async () => {
  const options = { property: ['P=? [ F "paid" ]'], engine: "sample", samples: 1000, pathLength: 1, seed: 1 };
  const { results } = await check(example("approval.pm"), options);
  expect(results[0]).toMatchObject({ verdict: "unknown", reason: expect.stringContaining("--path-length") });
});

test("align takes the net that is named", async () => {
  const [log, model] = ["case,activity\n1,a\n", example("visa/application.yawl")];
  expect((await align(log, model, { net: "Allocate_marks" })).assumptions.join()).toContain("'Allocate_marks'");
  expect((await align(log, model, { net: "none" })).error.message).toMatch(/has no net 'none'; choose 'Overview'/);
});
