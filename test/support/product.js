// The product as tests reach it: the built command, and the context that engines take.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { nodeHost } from "../../src/entries/node-host.js";
import { contextFor } from "../../src/tasks/session.js";

export const testContext = (options = {}) => contextFor(nodeHost, { threads: 1, ...options });

/** Runs the built command from the project's root. */
export function soundly(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["build/cli.js", ...args], { encoding: "utf8" });
  return { status, stdout, stderr };
}

/** A file of examples/ as an input. */
export const example = (name) => ({ name, content: readFileSync(join("examples", name)) });

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "soundly-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A Report's verdicts or values by property, for one scope. */
export function answers(report, scope) {
  const results = report.results.filter((result) => result.scope === scope);
  return Object.fromEntries(results.map(({ property, verdict, value }) => [property, verdict ?? value]));
}
