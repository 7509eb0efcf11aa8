// Simulation: SCEL steps a second, chains beside check's sampler, the memory of logging, and diff.
import { readFileSync } from "node:fs";
import * as soundly from "soundly";
import { type Row, type Suite, timed } from "../suite.js";

const LEAST_SCEL_RATE = 1e6;
const MOST_SLOWDOWN = 2;
const LOGGED_STEPS = 10_000_000;
const MOST_GROWTH_MEGABYTES = 5;
const ONE_THREAD = { threads: 1, seed: 1, timeout: 600 };

const example = (name: string): soundly.Input => ({ name, content: readFileSync(`examples/${name}`) });
const millions = (rate: number): string => `${(rate / 1e6).toPrecision(3)} million`;

/** Walkers on lines of their own. With four, the chain is too large for the sampler's tables. */
function walkers(count: number): soundly.Input {
  const module = (index: number): string => {
    const x = `x${index}`;
    return `module m${index} ${x} : [0..100] init 50; [] true -> 0.5:(${x}'=min(100,${x}+1)) + 0.5:(${x}'=max(0,${x}-1)); endmodule`;
  };
  const modules = Array.from({ length: count }, (_, index) => module(index));
  return { name: "walkers.pm", content: `dtmc ${modules.join(" ")} label "far" = x0 > 65;` };
}

const suite: Suite = async function* () {
  yield* arena();
  yield await besideCheck(1, 1000, 200_000);
  yield await besideCheck(1, 20, 3_000_000);
  yield await besideCheck(4, 1000, 20_000);
  yield await logging();
  yield await ownModule();
  yield await difference();
};

export default suite;

async function* arena(): AsyncIterable<Row> {
  const [samples, steps] = [500, 5000];
  for (const sensors of [4, 8]) {
    const options = { ...ONE_THREAD, samples, steps, const: { sensors } };
    const before = process.cpuUsage();
    const { seconds, value } = await timed(() => soundly.simulate(example("robots/arena.scel"), options), 1);
    const rate = (samples * steps) / (process.cpuUsage(before).user / 1e6);
    const [informed, normal] = value.results.map(({ interval }) =>
      interval!.map((end) => Number(end).toFixed(1)).join(" to "),
    );
    yield {
      name: `robot arena, ${sensors} sensors`,
      seconds,
      figures: `${millions(rate)} steps a CPU second; collisions: informed ${informed}, normal ${normal}`,
      target: { text: "1 million steps a second", met: rate >= LEAST_SCEL_RATE },
    };
  }
}

async function besideCheck(count: number, steps: number, samples: number): Promise<Row> {
  const options = { ...ONE_THREAD, samples };
  const checked = await timed(() =>
    soundly.check(walkers(count), { ...options, property: [`P=? [ F<=${steps} "far" ]`] }),
  );
  const { seconds } = await timed(() =>
    soundly.simulate(walkers(count), { ...options, property: [`E[ within(${steps}, "far") ]`] }),
  );
  return {
    name: `${samples} runs of up to ${steps} steps, ${101 ** count} states`,
    seconds,
    figures: `${(seconds / checked.seconds).toFixed(2)} times the ${checked.seconds.toPrecision(3)} s of check`,
    target: { text: "within a factor of 2", met: seconds <= MOST_SLOWDOWN * checked.seconds },
  };
}

// The heap's low points are what stays in use, whenever the collector happens to run.
async function logging(): Promise<Row> {
  const heaps: number[] = [];
  const log = (): unknown => heaps.push(process.memoryUsage().heapUsed / 2 ** 20);
  const { seconds } = await timed(
    () => soundly.simulate(walkers(4), { ...ONE_THREAD, samples: 1, steps: LOGGED_STEPS, log }),
    1,
  );
  const quarter = heaps.length >> 2;
  const [early, late] = [heaps.slice(0, quarter), heaps.slice(-quarter)].map((part) => Math.min(...part));
  return {
    name: "logging one run of 10 million steps",
    seconds,
    figures: `heap ${early.toFixed(0)} MB in the first quarter, ${late.toFixed(0)} MB in the last`,
    target: { text: "no growth", met: late - early <= MOST_GROWTH_MEGABYTES },
  };
}

async function ownModule(): Promise<Row> {
  const [samples, steps] = [100, 10_000];
  const options = { ...ONE_THREAD, samples, property: [`E[ at(${steps}, "queue") ]`] };
  const { seconds } = await timed(
    () => soundly.simulate(soundly.moduleSimulator("examples/simulators/counter.mjs"), options),
    1,
  );
  return {
    name: "a JavaScript module in a child process",
    seconds,
    figures: `${millions((samples * steps) / seconds)} steps a second`,
  };
}

async function difference(): Promise<Row> {
  const logs: soundly.Input[] = [];
  for (const name of ["arena-bug", "arena"]) {
    let content = "";
    await soundly.simulate(example(`robots/${name}.scel`), {
      ...ONE_THREAD,
      samples: 500,
      log: (text) => (content += text),
    });
    logs.push({ name: `${name}.csv`, content });
  }
  const { seconds } = await timed(() => soundly.diff(logs[0], logs[1]), 1);
  return { name: "diff of two logs of 501,000 events", seconds };
}
