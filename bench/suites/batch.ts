// Many small files in one command, and long work through a queue. --file names a folder of your own nets.
import type { ChildProcess } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import { batch, check } from "soundly";
import { runTimed } from "../command.js";
import { wideWorkflow } from "../models/nets.js";
import { NO_SERVER, type Server, serverProgram, startQueueWorker, startServer, stop } from "../queue-server.js";
import type { Row, Suite } from "../suite.js";

const MODELS = 100_000;
const PARTS = 10;
const FILES = 1000;
/** How many files stand for all in the cost of a process for each. */
const SAMPLE = 20;
const SAMPLED_PATHS = 300_000;

const smallNets = [wideWorkflow(1), wideWorkflow(2)];
function* generated(count: number): Iterable<{ name: string; content: string }> {
  for (let index = 0; index < count; index++) {
    const content = smallNets[index % smallNets.length].replaceAll("start", `start${index}_`);
    yield { name: `${index}.pnml`, content };
  }
}

const suite: Suite = async function* ({ files }) {
  for (const folder of files) yield oneCommand(folder, folder);
  if (files.length > 0) return;
  const folder = mkdtempSync(join(tmpdir(), "soundly-"));
  for (const { name, content } of generated(FILES)) writeFileSync(join(folder, name), content);
  yield oneCommand("generated nets", folder);
  rmSync(folder, { recursive: true });
  yield* serverProgram ? throughQueue() : [{ name: `the queue was left out: ${NO_SERVER}`, seconds: 0 }];
  yield await evenness();
};
export default suite;

function oneCommand(name: string, folder: string): Row {
  const run = (path: string): ReturnType<typeof runTimed> =>
    runTimed(process.execPath, [
      "build/cli.js",
      "check",
      path,
      "-p",
      "safe",
      "-p",
      "option-to-complete",
      "--format",
      "summary",
    ]);
  const names = readdirSync(folder);
  const { wall, cpu, stdout } = run(folder);
  const sample = Array.from({ length: SAMPLE }, (_, index) => names[Math.floor((index * names.length) / SAMPLE)]);
  const apart = (sample.reduce((sum, file) => sum + run(join(folder, file)).cpu, 0) / SAMPLE) * names.length;
  return {
    name: `${name}, ${stdout.split("\n")[0]}`,
    seconds: wall,
    figures: `${cpu.toFixed(1)} CPU s; ${apart.toFixed(0)} CPU s with a process for each`,
    target: { text: "a tenth of that", met: cpu <= apart / 10 },
  };
}

async function evenness(): Promise<Row> {
  const marks = [{ time: performance.now(), megabytes: 0 }];
  let done = 0;
  for await (const { error } of batch("check", generated(MODELS), { property: ["safe"] })) {
    if (error) throw new Error(error.message);
    if (++done % (MODELS / PARTS) === 0)
      marks.push({ time: performance.now(), megabytes: process.memoryUsage.rss() / 2 ** 20 });
  }
  const rates = marks.slice(1).map(({ time }, index) => (1000 * MODELS) / PARTS / (time - marks[index].time));
  const sizes = marks.slice(1).map(({ megabytes }) => megabytes);
  const spelt = (values: number[]): string => values.map(Math.round).join(" ");
  return {
    name: `${MODELS} generated nets`,
    seconds: (marks[PARTS].time - marks[0].time) / 1000,
    figures: `by tenths, nets a second: ${spelt(rates)}; resident MB: ${spelt(sizes)}`,
    target: {
      text: "the last tenth within 25% of the second",
      met: rates.at(-1)! > 0.75 * rates[1] && sizes.at(-1)! < 1.25 * sizes[1],
    },
  };
}

async function* throughQueue(): AsyncIterable<Row> {
  const server = await startServer();
  const workers: ChildProcess[] = [];
  const model = readFileSync("examples/helpdesk.sm");
  const sampling = { property: ['R{"waiting"}=? [ C<=200 ]'], const: "agents=3", engine: "sample", seed: 1 };
  const sample = (samples: number): Promise<unknown> => check(model, { ...sampling, samples, queue: server.url });
  try {
    let alone = 0;
    for (const name of ["one worker", "two workers"]) {
      workers.push(await startQueueWorker(server.url, ["--threads", "1"]));
      await sample(SAMPLED_PATHS / 10);
      const { seconds, figures } = await served(server, () => sample(SAMPLED_PATHS));
      const target = alone
        ? { text: `${(alone / seconds).toFixed(2)} times one worker, of 1.7`, met: alone / seconds >= 1.7 }
        : undefined;
      yield { name: `${SAMPLED_PATHS} paths, ${name}`, seconds, figures, target };
      alone = seconds;
    }
    const checkAll = async (): Promise<void> => {
      for await (const { error } of batch("check", generated(FILES), { queue: server.url }))
        if (error) throw new Error(error.message);
    };
    yield { name: `${FILES} generated nets, two workers`, ...(await served(server, checkAll)) };
  } finally {
    await Promise.all([...workers, server.process].map((child) => stop(child)));
  }
}

/** What some work costs the server and this process, for each job. */
async function served(server: Server, work: () => Promise<unknown>): Promise<{ seconds: number; figures: string }> {
  const redis = new Redis(server.url);
  const read = async (): Promise<number[]> => {
    const text = await redis.info("everything");
    const sum = (pattern: RegExp): number =>
      [...text.matchAll(pattern)].reduce((all, [, value]) => all + Number(value), 0);
    const { user, system } = process.cpuUsage();
    return [
      sum(/cmdstat_rpush:calls=(\d+)/g),
      sum(/^used_cpu_(?:sys|user):([\d.]+)/gm) * 1000,
      (user + system) / 1000,
      sum(/^total_net_(?:in|out)put_bytes:(\d+)/gm) / 1000,
    ];
  };
  const before = await read();
  const started = performance.now();
  await work();
  const seconds = (performance.now() - started) / 1000;
  const [jobs, ...costs] = (await read()).map((value, index) => value - before[index]);
  redis.disconnect();
  const [onServer, onRun, kilobytes] = costs.map((cost) => (cost / jobs).toFixed(2));
  return {
    seconds,
    figures: `${jobs} jobs, each ${kilobytes} kB, ${onServer} CPU ms of the server and ${onRun} of the run`,
  };
}
