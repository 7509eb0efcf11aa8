import type { Report } from "../base/report.js";
import type { Options } from "../languages/options.js";
import type { Input } from "../languages/source.js";
import type { AlignOptions } from "./align.js";
import { check } from "./check.js";
import type { CompareOptions } from "./compare.js";
import type { ConvertOptions } from "./convert.js";
import type { DiffOptions } from "./diff.js";
import type { DiscoverOptions } from "./discover.js";
import { explore } from "./explore.js";
import { info } from "./info.js";
import type { Host } from "./session.js";
import type { Simulated, SimulateOptions } from "./simulate.js";

/** The public API. Each function resolves to a Report, which also holds any complaint about the input. */
export interface Api {
  /** Decides properties of a model or log. */
  check(input: Input, options?: Options): Promise<Report>;
  /** Measures the whole state space of a model. */
  explore(input: Input, options?: Options): Promise<Report>;
  /** Says what a file holds. */
  info(input: Input, options?: Options): Promise<Report>;
  /** Translates between notations. */
  convert(input: Input, options: ConvertOptions): Promise<Report>;
  /** Mines a model from a log. */
  discover(log: Input, options?: DiscoverOptions): Promise<Report>;
  /** Replays a log on a net, YAWL or BPMN model. */
  align(log: Input, model: Input, options?: AlignOptions): Promise<Report>;
  /** Checks properties of a log on every miner and replayer, and ranks them. */
  compare(log: Input, options?: CompareOptions): Promise<Report>;
  /** Estimates MultiQuaTEx queries and logs the runs. */
  simulate(model: Simulated, options?: SimulateOptions): Promise<Report>;
  /** Shows how two logs, or a log and a model, differ. */
  diff(first: Input, second: Input, options?: DiffOptions): Promise<Report>;
}

export function createApi(host: Host): Api {
  return {
    check: (input, options = {}) => check(input, options, host),
    explore: (input, options = {}) => explore(input, options, host),
    info: (input, options = {}) => info(input, options, host),
    convert: async (input, options) => (await import("./convert.js")).convert(input, options, host),
    discover: async (log, options = {}) => (await import("./discover.js")).discover(log, options, host),
    align: async (log, model, options = {}) => (await import("./align.js")).align(log, model, options, host),
    compare: async (log, options = {}) => (await import("./compare.js")).compare(log, options, host),
    simulate: async (model, options = {}) => (await import("./simulate.js")).simulate(model, options, host),
    diff: async (first, second, options = {}) => (await import("./diff.js")).diff(first, second, options, host),
  };
}
