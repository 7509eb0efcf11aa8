import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test as plainTest } from "vitest";
import { kanban, wideWorkflow } from "../../bench/models/nets.js";

export const SOUND = wideWorkflow(2);
export const UNSAFE = kanban(2);
export const FAULTS = { NODE_OPTIONS: `--require ${JSON.stringify(resolve("test/batch/faults.cjs"))}` };

/** `count` nets by name, of which every third is unsafe. */
export const nets = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`${String(index).padStart(4, "0")}.pnml`, index % 3 ? SOUND : UNSAFE]),
  );

export const reportsIn = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A folder, and the built command to run in it. */
class Site {
  folder = mkdtempSync(join(tmpdir(), "soundly-"));
  children = [];
  holds = 0;

  path = (name) => join(this.folder, name);

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
  }

  start(args, env = {}) {
    const options = { cwd: this.folder, env: { ...process.env, ...env } };
    const child = spawn(process.execPath, [resolve("build/cli.js"), ...args], options);
    this.children.push(child);
    const run = { child, stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        run[name] += text;
        child.emit("printed");
      });
    }
    run.ended = once(child, "close").then(([status]) => ({ status, stdout: run.stdout, stderr: run.stderr }));
    run.until = async (condition) => {
      const tooSoon = run.ended.then(
        ({ stderr }) => condition(run) || Promise.reject(new Error(`it ended: ${stderr}`)),
      );
      tooSoon.catch(() => undefined);
      while (!condition(run)) await Promise.race([once(child, "printed"), tooSoon]);
    };
    return run;
  }

  run = (...args) => this.start(args).ended;

  /** Keeps a worker that is started with `env` at its job of that number, so that no run ends before a test can act. */
  holdAt(job) {
    const file = this.path(`.hold-${this.holds++}`);
    writeFileSync(file, "");
    return {
      env: { ...FAULTS, HOLD_AT: String(job), HOLD_FILE: file },
      async reached() {
        while (!existsSync(`${file}-reached`)) await sleep(10);
      },
      release: () => rmSync(file),
    };
  }

  close() {
    for (const child of this.children) child.kill("SIGKILL");
    rmSync(this.folder, { recursive: true });
  }
}

/** These tests mostly wait for other processes, so they run side by side, each on a Site of its own. */
export function test(name, body) {
  plainTest.concurrent(name, { timeout: 240_000 }, async ({ onTestFinished }) => {
    const site = new Site();
    onTestFinished(() => site.close());
    await body(site);
  });
}
