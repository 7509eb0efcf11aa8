// What every entry exports beside the tasks.
export type * from "../base/figure.js";
export type { Progress } from "../base/options.js";
export type { Effort, Finding, Problem, Repair, Report, Result, Step, Verdict, Witness } from "../base/report.js";
export { statusOf } from "../base/report.js";
export type { Event as SimulatorEvent, OwnSimulator, Simulator } from "../engines/simulation/simulator.js";
export type { Options, Sink } from "../languages/options.js";
export type { Input } from "../languages/input.js";
export { renderText } from "../report/text.js";
export type { AlignOptions } from "../tasks/align.js";
export type { CompareOptions } from "../tasks/compare.js";
export type { ConvertOptions } from "../tasks/convert.js";
export type { DiffOptions } from "../tasks/diff.js";
export type { DiscoverOptions } from "../tasks/discover.js";
export type { SimulateOptions } from "../tasks/simulate.js";
