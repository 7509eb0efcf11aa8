import { LimitReached } from "../base/errors.js";
import type { Report } from "../base/report.js";
import type { Input } from "../languages/input.js";
import type { Options } from "../languages/options.js";
import type { AlignOptions } from "./align.js";
import { check } from "./check.js";
import type { CompareOptions } from "./compare.js";
import type { ConvertOptions } from "./convert.js";
import type { DiffOptions } from "./diff.js";
import type { DiscoverOptions } from "./discover.js";
import { explore } from "./explore.js";
import { info } from "./info.js";
import { joinQueue, type QueueExecutor, type QueueOptions } from "./queue.js";
import { type Host, reportOn } from "./session.js";
import type { Simulated, SimulateOptions } from "./simulate.js";

/** The public API. Each function resolves to a Report, which also holds any complaint about the input. */
export interface Api {
  /** Decides properties of a model or log. */
  check(input: Input, options?: Options & QueueOptions): Promise<Report>;
  /** Measures the whole state space of a model. */
  explore(input: Input, options?: Options & QueueOptions): Promise<Report>;
  /** Says what a file holds. */
  info(input: Input, options?: Options): Promise<Report>;
  /** Translates between notations. */
  convert(input: Input, options: ConvertOptions): Promise<Report>;
  /** Mines a model from a log. */
  discover(log: Input, options?: DiscoverOptions): Promise<Report>;
  /** Replays a log on a net, YAWL or BPMN model. */
  align(log: Input, model: Input, options?: AlignOptions & QueueOptions): Promise<Report>;
  /** Checks properties of a log on every miner and replayer, and ranks them. */
  compare(log: Input, options?: CompareOptions & QueueOptions): Promise<Report>;
  /** Estimates MultiQuaTEx queries and logs the runs. */
  simulate(model: Simulated, options?: SimulateOptions & QueueOptions): Promise<Report>;
  /** Shows how two logs, or a log and a model, differ. */
  diff(first: Input, second: Input, options?: DiffOptions): Promise<Report>;
}

export function createApi(host: Host): Api {
  return {
    check: (input, options = {}) => placed(input, options, host, (on) => check(input, options, on)),
    explore: (input, options = {}) => placed(input, options, host, (on) => exploreWhole(input, options, on)),
    info: (input, options = {}) => info(input, options, host),
    convert: async (input, options) => (await import("./convert.js")).convert(input, options, host),
    discover: async (log, options = {}) => (await import("./discover.js")).discover(log, options, host),
    align: (log, model, options = {}) =>
      placed(log, options, host, async (on) => (await import("./align.js")).align(log, model, options, on)),
    compare: (log, options = {}) =>
      placed(log, options, host, async (on) => (await import("./compare.js")).compare(log, options, on)),
    simulate: (model, options = {}) =>
      placed(model, options, host, async (on) => (await import("./simulate.js")).simulate(model, options, on)),
    diff: async (first, second, options = {}) => (await import("./diff.js")).diff(first, second, options, host),
  };
}

/** Runs a task with the queue that the options name, if any. A failure to join it is the input's Report. */
async function placed(
  input: Simulated,
  options: Options & QueueOptions,
  host: Host,
  task: (host: Host) => Promise<Report>,
): Promise<Report> {
  if (options.queue === undefined) return task(host);
  let queue: QueueExecutor | undefined;
  try {
    queue = await joinQueue(options, host);
    return await task({ ...host, executor: queue });
  } catch (error) {
    return reportOn(input as Input, options, host, () => Promise.reject(error));
  } finally {
    await queue?.close();
  }
}

/** A search cannot be divided among machines, so a queue takes it whole, as a batch of one. */
async function exploreWhole(input: Input, options: Options, host: Host): Promise<Report> {
  if (!host.executor) return explore(input, options, host);
  const { batch } = await import("./batch/batch.js");
  for await (const report of batch("explore", [input], { ...options, queue: undefined }, host)) return report;
  throw new LimitReached("cancelled", "stopped on request");
}
