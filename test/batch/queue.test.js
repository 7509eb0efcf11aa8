// Each test has a real server of its own, on a free loopback port.
import { once } from "node:events";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { describe, expect, test as plainTest } from "vitest";
import { kanban } from "../../bench/models/nets.js";
import { NO_SERVER, serverProgram, startQueueWorker, startServer, stop } from "../../bench/queue-server.js";
import { nodeHost } from "../../src/entries/node-host.js";
import { check, explore, moduleSimulator, simulate } from "../../src/entries/node.js";
import { Ledger } from "../../src/entries/queue/ledger.js";
import { example, testContext } from "../support/product.js";
import { FAULTS, nets, reportsIn, SOUND, test } from "./support.js";

const SAFE = ["-p", "safe", "--json"];
const ONE_THREAD = ["--threads", "1"];
const verdicts = ({ stdout }) =>
  reportsIn(stdout).map(({ file, error, results }) => [file, error?.message ?? results[0].verdict]);
const expected = (files) => Object.entries(files).map(([name, text]) => [name, text === SOUND ? "holds" : "violated"]);

async function serverFor(site, port, ...settings) {
  const server = await startServer(port, ...settings);
  site.children.push(server.process);
  return server;
}

async function workerFor(site, { url }, args = ONE_THREAD, env = {}) {
  return site.children[site.children.push(await startQueueWorker(url, args, env)) - 1];
}

async function withClient({ url }, use) {
  const redis = new Redis(url);
  return use(redis).finally(() => redis.disconnect());
}

/** Resolves when some worker has a job in hand. */
const untilBusy = (server) =>
  withClient(server, async (redis) => {
    while ((await redis.keys("*:lock")).length === 0) await sleep(5);
  });

function queueTests() {
  test("a batch waits for a worker, and outlives it and the server with each file reported once", async (site) => {
    const files = nets(120);
    site.write(files);
    let server = await serverFor(site);
    const run = site.start(["check", ".", ...SAFE, "--queue", server.url]);
    await run.until(({ stderr }) => stderr.includes("waiting for a worker"));
    const [firstHold, secondHold] = [site.holdAt(6), site.holdAt(15)];
    const first = await workerFor(site, server, ONE_THREAD, firstHold.env);
    await firstHold.reached();
    await stop(first);
    const second = await workerFor(site, server, ONE_THREAD, secondHold.env);
    await secondHold.reached();
    await stop(server.process);
    await run.until(({ stderr }) => stderr.includes("does not answer"));
    secondHold.release();
    server = await serverFor(site, server.port);
    const ended = await run.ended;
    expect(verdicts(ended)).toEqual(expected(files));
    expect(ended.status).toBe(1);
    await stop(second, "SIGTERM");
    expect(second.exitCode).toBe(0);
    expect(await withClient(server, (redis) => redis.keys("*"))).toEqual([]);
  });

  test("a seeded estimate has the digits of one thread, though a worker and the server are killed", async (site) => {
    const server = await serverFor(site);
    const [firstHold, secondHold] = [site.holdAt(1), site.holdAt(1)];
    const [first] = await Promise.all(
      [firstHold, secondHold].map(({ env }) => workerFor(site, server, ONE_THREAD, env)),
    );
    const model = [resolve("examples/helpdesk.sm"), "--const", "agents=3", "-p", 'R{"waiting"}=? [ C<=200 ]'];
    const args = ["check", ...model, "--engine", "sample", "--samples", "120000", "--seed", "7", "--json"];
    const run = site.start([...args, "--queue", server.url, "--timeout", "600"]);
    await Promise.all([firstHold.reached(), secondHold.reached()]);
    await stop(first);
    await stop(server.process);
    secondHold.release();
    await serverFor(site, server.port);
    const [shared, alone] = await Promise.all([run.ended, site.run(...args, "--threads", "1")]);
    expect(reportsIn(alone.stdout)[0].results[0].value).toBeGreaterThan(0);
    expect(reportsIn(shared.stdout)[0].results).toEqual(reportsIn(alone.stdout)[0].results);
  });

  test("a file that kills every worker, or its thread, fails alone", async (site) => {
    site.write({ ...nets(3), "0000-kills-process.pnml": SOUND, "0003-kills-thread.pnml": SOUND });
    const server = await serverFor(site);
    const run = site.start(["check", ".", ...SAFE, "--queue", server.url]);
    let deaths = 0;
    const died = async () => once(await workerFor(site, server, ["--threads", "3"], FAULTS), "exit");
    while (Array.isArray(await Promise.race([run.ended, died()]))) deaths++;
    const givenUp = expect.stringContaining("given up, since 3 workers died");
    expect(verdicts(await run.ended)).toEqual([
      ["0000-kills-process.pnml", givenUp],
      ...expected(nets(3)),
      ["0003-kills-thread.pnml", givenUp],
    ]);
    expect(deaths).toBe(3);
  });

  test("runs on one server do not mix, and one that is stopped frees its worker", async (site) => {
    const server = await serverFor(site);
    await workerFor(site, server);
    const queue = server.url;
    const stopping = new AbortController();
    const endless = explore(kanban(40), { engine: "explicit", timeout: 600, queue, signal: stopping.signal });
    await untilBusy(server);
    stopping.abort();
    expect((await endless).results[0].reason).toBe("stopped on request");
    const reports = await Promise.all([1, 2, 3].map((cards) => explore(kanban(cards), { queue })));
    expect(reports.map(({ results }) => results[0].value)).toEqual([160, 4600, 58400]);
  });

  test("a worker runs only the simulator that it was started with, and no job that shares memory", async (site) => {
    const server = await serverFor(site);
    const path = "examples/simulators/counter.mjs";
    await workerFor(site, server, [...ONE_THREAD, path]);
    const options = { property: ['E[ at(20, "queue") ]'], samples: 1500, seed: 3, threads: 1 };
    const [shared, alone] = await Promise.all(
      [server.url, undefined].map((queue) => simulate(moduleSimulator(path), { ...options, queue })),
    );
    expect(shared.results[0].value).toBeGreaterThan(0);
    expect(shared.results).toEqual(alone.results);
    const other = await simulate(moduleSimulator(`./${path}`), { ...options, queue: server.url });
    expect(JSON.stringify(other)).toContain("a worker was not started with the simulator");

    const executor = await nodeHost.joinQueue({ queue: server.url });
    const outputs = executor.run([{ kind: "explore-shards", input: {} }], testContext());
    await expect(outputs.next().finally(() => executor.close())).rejects.toThrow("a worker refused the job");
  });

  test("workers of another version refuse a run", async (site) => {
    const server = await serverFor(site);
    const { error } = await withClient(server, async (redis) => {
      await new Ledger(redis).announce({ id: "old", version: "0.0.1", threads: 4 });
      return check(example("order.yawl"), { queue: server.url });
    });
    expect(error.message).toContain("are of version 0.0.1, and refuse jobs of");
  });

  test("a lost server is reported for each file that is left, and no password is ever shown", async (site) => {
    site.write(nets(400));
    const server = await serverFor(site, undefined, "--requirepass", "open-sesame");
    const url = server.url.replace("//", "//:open-sesame@");
    const hold = site.holdAt(5);
    await workerFor(site, server, ONE_THREAD, { ...hold.env, SOUNDLY_QUEUE_PASSWORD: "open-sesame" });
    const mistakes = await Promise.all([
      site.run("check", ".", "--queue", url.replace("open", "shut")),
      site.run("check", ".", "--queue", url.replace("open-", "12/")),
      site.run("info", ".", `--queue=${url}`),
      site.run("check", ".", "--queue", url.replace("open-", "100%")),
    ]);
    expect(mistakes.map(({ status }) => status)).toEqual([2, 2, 2, 2]);
    expect(mistakes[3].stderr).toContain("in a password as");
    expect(mistakes[0].stderr).toContain("refuses: WRONGPASS");
    const run = site.start(["check", ".", ...SAFE, "--queue", url, "--reconnect", "0.5"]);
    await hold.reached();
    await stop(server.process);
    const ended = await run.ended;
    expect(verdicts(ended)).toHaveLength(400);
    expect(verdicts(ended)[399][1]).toContain(`127.0.0.1:${server.port} does not answer`);
    expect(JSON.stringify([ended, mistakes])).not.toContain("sesame");
  });
}

if (serverProgram || process.env.SOUNDLY_REQUIRE_QUEUE) describe("the queue", queueTests);
else {
  process.stderr.write(`The tests of the queue were left out: ${NO_SERVER}.\n`);
  plainTest.skip(`the tests of the queue (${NO_SERVER})`);
}
