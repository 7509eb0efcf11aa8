import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { scratchFolder, soundly } from "../support/product.js";

function reportOf(name, ...args) {
  const path = join(scratchFolder(), name);
  return { status: soundly(...args, "--report", path).status, text: readFileSync(path, "utf8") };
}

test("an HTML report holds every file's verdicts and picture, also of a file that failed, and names no other file", () => {
  const { status, text } = reportOf(
    "all.html",
    "check",
    "examples/claim.yawl",
    "examples/shipping.bpmn",
    "missing.pnml",
  );
  expect(status).toBe(2);
  expect([...text.matchAll(/<h2>(.*?)<\/h2>/g)].map(([, name]) => name)).toEqual([
    "examples/claim.yawl",
    "examples/shipping.bpmn",
    "missing.pnml",
  ]);
  expect(text.match(/<figure class="graph"/g)).toHaveLength(2);
  expect(text).toContain("cannot open the file");
  expect(text).not.toMatch(/\b(src|href)="(?!data:)|url\(|@import/);
});

test("an SVG report is well formed, marks the fault, and has its colours spelt out", () => {
  const { status, text } = reportOf("claim.svg", "check", "examples/claim.yawl");
  expect(status).toBe(1);
  new SaxesParser({ xmlns: true }).write(text).close();
  expect(text).toMatch(/sound +violated/);
  expect(text).toContain('class="node at-fault"');
  expect(text).toMatch(/fill: #[0-9a-f]{6}/);
  expect(text).not.toMatch(/var\(|undefined/);
});

test("a run says so if it is too long to show its tokens throughout", () => {
  const path = join(scratchFolder(), "counter.spec");
  const runTo = (count) => {
    writeFileSync(path, `vars a b rules a>=1 -> a'=a-1, b'=b+1; init a=${count}, b=0 target b>=${count}`);
    return reportOf("run.html", "check", path).text;
  };
  expect([2000, 2001].map((count) => runTo(count).includes("too long to show its tokens"))).toEqual([false, true]);
});
