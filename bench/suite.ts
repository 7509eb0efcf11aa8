import { Bench } from "tinybench";

/** One line of the benchmark's table. */
export interface Row {
  name: string;
  seconds: number;
  /** What was measured beside the time, such as a rate. */
  figures?: string;
  /** The figure aimed at, and whether this run met it. */
  target?: { text: string; met: boolean };
}

export interface SuiteOptions {
  /** The user's own models, for suites that take them. */
  files: string[];
  /** Paths of peer programs by name, from --peer NAME=PATH. */
  peers: Record<string, string>;
}

/** The default export of each file in bench/suites. */
export type Suite = (options: SuiteOptions) => AsyncIterable<Row>;

/** Runs `work` a number of times, and gives its median time and its last value. */
export async function timed<Value>(
  work: () => Promise<Value>,
  iterations = 3,
): Promise<{ seconds: number; value: Value }> {
  let value!: Value;
  const bench = new Bench({ iterations, time: 0, warmup: false, throws: true });
  bench.add("work", async () => void (value = await work()), { async: true });
  const [{ result }] = await bench.run();
  if (result.state !== "completed") throw new Error(`the benchmark ended as ${result.state}`);
  return { seconds: result.latency.p50 / 1000, value };
}
