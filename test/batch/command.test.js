import { existsSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import Papa from "papaparse";
import { expect } from "vitest";
import { readXml } from "../../src/languages/xml/read.js";
import { example } from "../support/product.js";
import { FAULTS, nets, reportsIn, SOUND, test, UNSAFE } from "./support.js";

const SAFE = ["-p", "safe", "--json"];
const outcomes = ({ stdout }) =>
  reportsIn(stdout).map(({ file, error, results }) => [file, error?.message ?? results[0].verdict]);

test("a file that kills or hangs its worker costs only its own Report", async (site) => {
  site.write({ ...nets(9), "0003-kills-thread.pnml": SOUND, "0005-hangs.pnml": SOUND, "0007-cut.pnml": "<pnml><n" });
  const ended = await site.start(["check", ".", ...SAFE, "--timeout", "2", "--threads", "2"], FAULTS).ended;
  const found = new Map(outcomes(ended));
  expect([...found.keys()]).toEqual([...found.keys()].sort());
  expect(found.size).toBe(12);
  expect(found.get("0003-kills-thread.pnml")).toMatch(/^a worker thread died/);
  expect(found.get("0005-hangs.pnml")).toBe("unknown");
  for (const [name, text] of Object.entries(nets(9)))
    expect(found.get(name)).toBe(text === SOUND ? "holds" : "violated");
  expect(ended.status).toBe(2);
});

test("folders and globs give their models once each, in order, and a few need no worker or queue", async (site) => {
  site.write({
    "m/b.pnml.gz": gzipSync(UNSAFE),
    "m/a/order.yawl": example("order.yawl").content,
    "m/net.xml": SOUND,
    "m/listing.cdata": "",
    "m/pom.xml": "<project/>",
    "m/prices.csv": "item,price\n",
    "m/.git/old.pnml": SOUND,
    "m/node_modules/other.pnml": SOUND,
    "odd[1].pnml": SOUND,
    "empty/notes.txt": "",
  });
  const args = ["check", "m", "./m/net.xml", "**/*.yawl", "odd[1].pnml", "*.bpmn", "empty", "gone.pnml", ...SAFE];
  expect(outcomes(await site.start(args, { ...FAULTS, HEAVY_LOG: site.path("heavy") }).ended)).toEqual([
    ["m/a/order.yawl", "holds"],
    ["m/b.pnml.gz", "violated"],
    ["m/net.xml", "holds"],
    ["odd[1].pnml", "holds"],
    ["*.bpmn", "no file matches this pattern"],
    ["empty", "the folder holds no model or log"],
    ["gone.pnml", "cannot open the file: no such file or directory"],
  ]);
  expect(existsSync(site.path("heavy"))).toBe(false);
});

test("a folder names the files that it leaves out", async (site) => {
  site.write({ "a.pnml": SOUND, "titled.csv": "Our log\n\nid,step\n1,Pay\n" });
  expect((await site.run("check", ".", ...SAFE)).stderr).toContain("left out titled.csv");
});

test("a mistyped option does not echo a password", async (site) => {
  expect((await site.run("check", "a.pnml", "--queu=:secret@host")).stderr).not.toContain("secret");
});

test("a folder reports a file that it cannot look into", async (site) => {
  site.write({ "a.pnml": SOUND, "cut.xml.gz": gzipSync(SOUND).subarray(0, 40) });
  expect(outcomes(await site.run("check", ".", ...SAFE))).toEqual([
    ["a.pnml", "holds"],
    ["cut.xml.gz", expect.stringContaining("the archive is damaged")],
  ]);
});

test("every format tells the same, and names stay text", async (site) => {
  const name = '=1+<script>"&.pnml';
  site.write({ [name]: UNSAFE, "cut.pnml": "<pnml>", "good.pnml": SOUND });
  const [text, csv, junit, html] = await Promise.all(
    ["text", "csv", "junit", "html"].map((format) => site.run("check", ".", "-p", "safe", "--format", format)),
  );
  const summary = "3 files: 1 passed, 1 violated, 1 with errors\n";
  expect(text.stdout).toContain(summary);
  expect(text.stdout).toContain("  could not be used: 1 file\n    cut.pnml\n");
  expect(csv.stderr).toContain(summary);

  const rows = Papa.parse(csv.stdout, { header: true, skipEmptyLines: true }).data;
  expect(rows.map(({ file, verdict }) => [file, verdict])).toEqual([
    [`'${name}`, "violated"],
    ["cut.pnml", "error"],
    ["good.pnml", "holds"],
  ]);

  const countsOf = (suite) => ["tests", "failures", "errors"].map((count) => suite.attribute(count)).join("");
  expect(readXml(junit.stdout).children.map((suite) => [suite.attribute("name"), countsOf(suite)])).toEqual([
    [name, "110"],
    ["cut.pnml", "101"],
    ["good.pnml", "100"],
  ]);

  expect(html.stdout).toContain(`<h1>${summary.trim()}</h1>`);
  expect(html.stdout).toContain("=1+&lt;script&gt;");
  expect(html.stdout).not.toContain("<script");
});

test("a run resumes, but takes no Report whose file or options have changed", async (site) => {
  site.write(nets(4));
  const args = ["check", ".", ...SAFE, "--resume", "out.jsonl"];
  const journal = () => readFileSync(site.path("out.jsonl"), "utf8");
  const first = await site.run("check", ".", ...SAFE);
  site.write({ "out.jsonl": first.stdout, "0001.pnml": UNSAFE });
  truncateSync(site.path("out.jsonl"), Buffer.byteLength(first.stdout) - 20);

  const second = await site.run(...args, "--threads", "1");
  expect(second.stderr).toContain("took 2 Reports from out.jsonl");
  expect(outcomes(second).map(([, verdict]) => verdict)).toEqual(["violated", "violated", "holds", "violated"]);
  expect(reportsIn(second.stdout)[2]).toEqual(reportsIn(first.stdout)[2]);
  expect(journal()).toBe(second.stdout);

  const third = await site.run(...args, "-p", "sound");
  expect(third.stderr).not.toContain("took");
  expect(journal()).toBe(third.stdout);
});

test("--resume leaves a file of something else as it is", async (site) => {
  site.write({ "a.pnml": SOUND, "notes.txt": "my notes" });
  expect((await site.run("check", "a.pnml", "--resume", "notes.txt")).stderr).toContain("line 1 is no Report");
  expect((await site.run("check", ".", "--resume", "a.pnml")).stderr).toContain("is an input");
  expect(readFileSync(site.path("notes.txt"), "utf8")).toBe("my notes");
  const settings = '{"file":"a.pnml","owner":"me"}';
  site.write({ "settings.json": settings });
  expect((await site.run("check", "a.pnml", "--resume", "settings.json")).stderr).toContain("line 1 is no Report");
  expect(readFileSync(site.path("settings.json"), "utf8")).toBe(settings);
});

test("--resume takes a last line without its line end, and sees a change in the properties file", async (site) => {
  site.write({ "a.pnml": SOUND, "asked.txt": "E<> true\n" });
  const args = ["check", "a.pnml", "--properties", "asked.txt", "--json", "--resume", "out.jsonl"];
  const first = await site.run(...args);
  site.write({ "out.jsonl": first.stdout.trimEnd() });
  expect((await site.run(...args)).stderr).toContain("took 1 Report");
  expect(readFileSync(site.path("out.jsonl"), "utf8")).toBe(first.stdout);
  site.write({ "asked.txt": "E<> false\n" });
  expect([first, await site.run(...args)].flatMap(outcomes).map(([, verdict]) => verdict)).toEqual([
    "holds",
    "violated",
  ]);
});

test("a server's URL in the place of a file is refused without its password", async (site) => {
  site.write({ "a.pnml": SOUND });
  const url = "redis://:sesame@127.0.0.1";
  const runs = await Promise.all([site.run("check", "a.pnml", url), site.run("align", url, "a.pnml")]);
  for (const { stderr } of runs) expect(stderr).toContain("put --queue before it");
  expect(JSON.stringify(runs)).not.toContain("sesame");
});

test("Ctrl-C stops a long run, which does not pass, and a closed pipe ends one quietly", async (site) => {
  site.write({ "a.pnml": SOUND });
  const args = ["check", ...Array(20_000).fill("a.pnml"), ...SAFE];
  const [interrupted, piped] = [site.start(args), site.start(args)];
  await interrupted.until(({ stdout }) => stdout !== "");
  interrupted.child.kill("SIGINT");
  await piped.until(({ stdout }) => stdout !== "");
  piped.child.stdout.destroy();
  const { status, stdout, stderr } = await interrupted.ended;
  expect(Number(/stopped after ([\d,]+) of 20,000 files/.exec(stderr)[1].replace(",", ""))).toBe(
    reportsIn(stdout).length,
  );
  expect(status).toBe(3);
  expect(await piped.ended).toMatchObject({ stderr: "", status: 3 });
});

test("--watch runs what is saved or added, and ends with the status of the files as they stand", async (site) => {
  site.write({ "m/a.pnml": UNSAFE, "m/b.pnml": SOUND, "m/c.pnml": "" });
  const run = site.start(["check", "m", ...SAFE, "--watch"]);
  const round = (count) => run.until(({ stderr }) => stderr.split("watching").length > count);
  await round(1);
  site.write({ "m/a.pnml": SOUND });
  await round(2);
  rmSync(site.path("m/c.pnml"));
  await round(3);
  site.write({ "m/new/d.pnml": SOUND });
  await round(4);
  run.child.kill("SIGINT");
  const ended = await run.ended;
  expect(outcomes(ended).slice(3)).toEqual([
    ["m/a.pnml", "holds"],
    ["m/new/d.pnml", "holds"],
  ]);
  expect(ended.status).toBe(0);
});
