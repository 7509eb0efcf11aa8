// The sampler's steps a second, its gain from a second thread and its memory, and the exact engine on a million states.
import { check, type Options, type Result } from "soundly";
import { type Row, type Suite, timed } from "../suite.js";

/** A walk on a square. Its far corner is too far to reach in time, so a path has as many steps as its bound. */
function walk(kind: string, side: number): string {
  return `${kind} const N = ${side - 1};
    module walker
      x : [0..N]; y : [0..N];
      [] true -> 0.3 : (x'=min(x+1, N)) + 0.2 : (x'=max(x-1, 0)) + 0.3 : (y'=min(y+1, N)) + 0.2 : (y'=max(y-1, 0));
    endmodule`;
}

/** Each of the runs of a batch job may fail and be tried again, until the retries are used up. */
const BATCH = `dtmc
  module batch
    done : [0..999]; retries : [0..999];
    [] done<999 & retries<999 -> 0.5 : (done'=done+1) + 0.5 : (retries'=retries+1);
  endmodule`;

const MANY_PATHS = 16e6;
const STEPS = 100;
const OUT_OF_TIME = `P=? [ F<=${STEPS} x=N & y=N ]`;
const AT_THE_BOUND = `P=? [ F[${STEPS},${STEPS}] x=y ]`;

async function run(content: string, property: string, options: Options): Promise<Result> {
  const { results, error } = await check(
    { name: "model.prism", content },
    { property: [property], seed: 1, threads: 1, examples: false, ...options },
  );
  if (error || results[0].value === undefined) throw new Error(JSON.stringify(error ?? results[0]));
  return results[0];
}

async function sampling(name: string, model: string, samples: number): Promise<Row> {
  const { seconds } = await timed(() => run(model, OUT_OF_TIME, { samples }));
  return { name, seconds, figures: `${((samples * STEPS) / seconds / 1e6).toFixed(0)} million steps a second` };
}

const suite: Suite = async function* () {
  yield await sampling("DTMC of 3,600 states, from alias tables", walk("dtmc", 60), 1e6);
  yield await sampling("CTMC of 3,600 states, from alias tables", walk("ctmc", 60), 1e6);
  yield await sampling("DTMC of 10^10 states, compiled", walk("dtmc", 1e5), 3e5);

  const onThreads = (threads: number, samples: number): Promise<Result> =>
    run(walk("dtmc", 60), AT_THE_BOUND, { samples, threads });
  const before = process.memoryUsage.rss();
  const one = await timed(() => onThreads(1, MANY_PATHS), 1);
  const growth = (process.memoryUsage.rss() - before) / 2 ** 20;
  yield {
    name: `${MANY_PATHS / 1e6} million paths on one thread`,
    seconds: one.seconds,
    figures: `memory grew by ${Math.max(0, growth).toFixed(0)} MB`,
    target: { text: "under 4 MB", met: growth < 4 },
  };
  await onThreads(2, 1e6);
  const two = await timed(() => onThreads(2, MANY_PATHS), 1);
  const gain = one.seconds / two.seconds;
  yield {
    name: "The same on two started threads",
    seconds: two.seconds,
    figures: `${gain.toFixed(2)} times as fast`,
    target: { text: "1.8 times, same digits", met: gain >= 1.8 && one.value.value === two.value.value },
  };

  const { seconds } = await timed(() => run(BATCH, "P=? [ F done=999 ]", { engine: "exact" }));
  yield { name: "Build and solve a million states", seconds, target: { text: "under 5 s", met: seconds < 5 } };
};

export default suite;
