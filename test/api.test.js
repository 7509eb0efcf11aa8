// What every task does with its input and options.
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { batch, check, convert, discover } from "soundly";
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

test("an output that cannot be had is refused before the work", () => {
  const path = join(scratchFolder(), "out.html");
  expect(soundly("check", PATH, "--report", join(path, "in.html"))).toMatchObject({ status: 2, stdout: "" });
  expect(soundly("check", PATH, "--report", path, "--repaired", path).stderr).toMatch(/named for two outputs/);
  expect(existsSync(path)).toBe(false);
});
