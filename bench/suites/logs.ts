// Reading, mining and aligning generated logs. With --file LOG --file MODEL it also aligns that log with that model.
import { readFileSync } from "node:fs";
import { align, compare, discover, info, type Input, type Report } from "soundly";
import { type Row, type Suite, timed } from "../suite.js";

const MEGABYTE = 2 ** 20;
const ONE_THREAD = { threads: 1, timeout: 600 };
const STAGES = 5;
const BRANCHES = 4;

/** Cases that pass through stages of parallel branches. `noise` is the chance that an event is lost or comes early. */
function* generatedTraces(count: number, noise: number): Iterable<string[]> {
  let state = 1;
  const random = (): number => (state = (state * 48271) % 2147483647) / 2147483647;
  for (let index = 0; index < count; index++) {
    const trace: string[] = [];
    for (let stage = 0; stage < STAGES; stage++) {
      const first = trace.push(`Open stage ${stage}`);
      for (let branch = 0; branch < BRANCHES; branch++) {
        const position = first + Math.floor(random() * (trace.length - first + 1));
        if (branch > 0 || random() < 0.5) trace.splice(position, 0, `Task ${stage}.${branch}`);
      }
    }
    const kept = trace.filter(() => random() >= noise / 2);
    kept.forEach((activity, position) => {
      if (position > 2 && random() < noise / 2) [kept[position], kept[position - 3]] = [kept[position - 3], activity];
    });
    yield kept;
  }
}

function csvLog(cases: number, noise: number): Input {
  const rows = Array.from(generatedTraces(cases, noise), (trace, id) =>
    trace.map((name) => `${id},${name}\n`).join(""),
  );
  return { name: "log.csv", content: Buffer.from(`case,activity\n${rows.join("")}`) };
}

/** A stream that repeats one block of a few hundred cases. */
function xesLog(megabytes: number): Input {
  const attribute = (type: string, key: string, value: string): string => `<${type} key="${key}" value="${value}"/>\n`;
  const event = (name: string, minute: number): string =>
    [
      "<event>\n",
      attribute("string", "concept:name", name),
      attribute("string", "org:resource", `clerk ${minute}`),
      attribute("string", "lifecycle:transition", "complete"),
      attribute("date", "time:timestamp", new Date(Date.UTC(2025, 0, 1, 8, minute)).toISOString()),
      "</event>\n",
    ].join("");
  const traces = Array.from(
    generatedTraces(200, 0),
    (trace, id) => `<trace>${attribute("string", "concept:name", `case ${id}`)}${trace.map(event).join("")}</trace>\n`,
  );
  const block = Buffer.from(traces.join(""));
  async function* content(): AsyncIterable<Uint8Array> {
    yield Buffer.from("<log>\n");
    for (let bytes = 0; bytes < megabytes * MEGABYTE; bytes += block.length) yield block;
    yield Buffer.from("</log>\n");
  }
  return { name: "log.xes", content: content() };
}

function figuresOf({ error, results }: Report, ...properties: string[]): string {
  if (error) throw new Error(error.message);
  const shown = results.filter(({ property }) => properties.includes(property));
  return shown.map(({ property, value, verdict }) => `${property} ${value ?? verdict}`).join(", ");
}

async function row(name: string, task: () => Promise<Report>, properties: string[], iterations = 1): Promise<Row> {
  const { seconds, value } = await timed(task, iterations);
  return { name, seconds, figures: figuresOf(value, ...properties) };
}

async function* reading(): AsyncIterable<Row> {
  const small = await row("read 100 MB of XES", () => info(xesLog(100), ONE_THREAD), ["events"]);
  yield { ...small, figures: `${small.figures}, ${Math.round(100 / small.seconds)} MB/s` };
  const large = await row("read 1,000 MB of XES", () => info(xesLog(1000), ONE_THREAD), ["events"]);
  const [peak, ratio] = [process.resourceUsage().maxRSS / 1024, large.seconds / small.seconds];
  yield {
    ...large,
    figures: `${large.figures}, ${ratio.toFixed(1)} times as long, peak ${Math.round(peak)} MB`,
    target: { text: "under 500 MB, in about ten times the time", met: peak < 500 && ratio < 11 },
  };
  const csv = csvLog(40_000, 0);
  yield row("read CSV", () => info(csv, ONE_THREAD), ["events"], 3);
}

const suite: Suite = async function* ({ files }) {
  yield* reading();
  const noisy = csvLog(2000, 0.05);
  let model = "";
  await discover(csvLog(2000, 0), { output: (text) => (model += text) });
  for (const miner of ["inductive", "decomposition", "heuristics"] as const) {
    yield row(`discover, ${miner}`, () => discover(noisy, { ...ONE_THREAD, miner }), ["transitions", "sound"]);
  }
  const replayers = ["auto", "dijkstra", "best-first", "lp", "ilp", "splitting", "heuristic", "prefix"] as const;
  for (const replayer of replayers) {
    yield row(`align 2,000 noisy cases, ${replayer}`, () => align(noisy, model, { ...ONE_THREAD, replayer }), ["cost"]);
  }
  const property = ['P=? [ F "Task 0.0" ]'];
  yield row(
    "compare 4 by 8 on 200 cases",
    () => compare(csvLog(200, 0), { ...ONE_THREAD, property, seed: 1 }),
    property,
  );
  if (files.length !== 2) return;
  const [log, net] = files.map((name) => ({ name, content: readFileSync(name) }));
  yield row(`align ${log.name}`, () => align(log, net, ONE_THREAD), ["cost"]);
};

export default suite;
