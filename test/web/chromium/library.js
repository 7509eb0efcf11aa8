import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { blocksDiagram, logOfSize, switchesNet } from "../../../bench/browser/inputs.js";
import { LIBRARY_PAGE, STRICT_POLICY } from "../../../bench/browser/site.js";
import * as node from "../../../build/node.js";
import { answers } from "../../support/product.js";
import { host } from "./pages.js";

const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
const text = (name) => ({ name, content: readFileSync(`examples/${name}`, "utf8") });
const withoutTimes = (report) => JSON.parse(JSON.stringify({ ...report, seconds: undefined, effort: undefined }));

const log = { name: "log.xes", content: logOfSize(20_000) };
/** Unbounded, so that only the state equation, and thus the LP solver, can prove `a = b`. */
const IN_STEP = { name: "step.spec", content: "vars a b rules a>=0 -> a'=a+1, b'=b+1; init a=0, b=0 target a>=1" };
const CALLS = [
  ["check", text("claim.yawl"), { draw: true }],
  ["check", blocksDiagram(2).replace('parallelGateway id="split0"', 'exclusiveGateway id="split0"'), {}],
  ["check", "<pnml><net>", {}],
  ["explore", text("loan.pnml"), {}],
  ["discover", log, {}],
  ["check", text("approval.pm"), { property: ["P=? [ F stage=3 ]"], engine: "sample", seed: 1, threads: 2 }],
  ["check", text("timed/mutex.tck"), {}],
  ["simulate", text("robots/arena.scel"), { samples: 4, seed: 1, threads: 2 }],
  ["check", IN_STEP, { property: ["A[] a = b"] }],
  ["align", text("loans.csv"), text("loans.pnml"), { replayer: "ilp" }],
];

test.each([false, true])("gives the Reports that Node gives (cross-origin isolated: %s)", async (isolated) => {
  const { page } = await host(LIBRARY_PAGE, { headers: { ...STRICT_POLICY, ...(isolated && ISOLATION) } });
  expect(await page.evaluate("crossOriginIsolated")).toBe(isolated);
  for (const [task, ...values] of CALLS) {
    const report = await page.evaluate(([name, given]) => window.soundly[name](...given), [task, values]);
    expect(withoutTimes(report)).toEqual(withoutTimes(await node[task](...values)));
  }
});

test("reads Files, streams and archives, and writes to sinks", async () => {
  const { page } = await host(LIBRARY_PAGE);
  const { reports, written } = await page.evaluate(
    async (numbers) => {
      const { info, convert } = window.soundly;
      // As in Safari.
      Reflect.deleteProperty(ReadableStream.prototype, Symbol.asyncIterator);
      const bytes = Uint8Array.from(numbers);
      const file = new File([bytes], "log.xes.gz");
      const inputs = [file, bytes, { name: "stream", content: file.stream() }, file.slice(0, -20)];
      const pieces = [];
      await convert(file, { to: "csv", output: (piece) => pieces.push(piece) });
      // More tasks than there are workers.
      return { reports: await Promise.all([...inputs, bytes].map((input) => info(input))), written: pieces.join("") };
    },
    [...gzipSync(log.content)],
  );
  const expected = answers(await node.info(log));
  const [cutOff] = reports.splice(3, 1);
  expect(reports.map((report) => answers(report))).toEqual([expected, expected, expected, expected]);
  expect(reports[0].file).toBe("log.xes.gz");
  expect(cutOff.error.message).toMatch(/damaged or cut off/);
  expect(written.trim().split("\n")).toHaveLength(expected.events + 1);
});

test("reports progress, stops on request, and works on afterwards", async () => {
  const { page } = await host(LIBRARY_PAGE);
  const [searching, waiting, unstarted, later] = await page.evaluate(
    async ([large, small]) => {
      const { explore } = window.soundly;
      const stop = new AbortController();
      const searching = await explore(large, {
        engine: "explicit",
        signal: stop.signal,
        onProgress: () => stop.abort(),
      });
      // A stream that never delivers leaves the task no chance to heed the signal.
      const stalled = { name: "stalled", content: new ReadableStream() };
      const waiting = await explore(stalled, { signal: AbortSignal.timeout(20) });
      return [searching, waiting, await explore(small, { signal: AbortSignal.abort() }), await explore(small)];
    },
    [switchesNet(40), switchesNet(3)],
  );
  for (const { results } of [searching, waiting, unstarted]) {
    expect(results[0]).toMatchObject({ verdict: "unknown", reason: expect.stringContaining("stopped on request") });
  }
  expect(answers(later).states).toBe(8);
});

test("no chunk imports the worker's entry, which Safari would then run twice", () => {
  const chunks = readdirSync("build/web").filter((name) => name.startsWith("worker-"));
  expect(chunks.length).toBeGreaterThan(0);
  expect(chunks.filter((name) => readFileSync(`build/web/${name}`, "utf8").includes("./worker.js"))).toEqual([]);
});

test("says so when its worker cannot be loaded", async () => {
  const { page } = await host({ ...LIBRARY_PAGE, "/soundly/worker.js": 'import "./missing.js";' });
  await expect(page.evaluate(() => window.soundly.check("<pnml/>"))).rejects.toThrow(/worker could not be loaded/);
});
