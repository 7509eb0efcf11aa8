import type { CommonOptions } from "../base/options.js";
import type { ChainOptions } from "../engines/chains/options.js";
import type { MiningOptions } from "../engines/mining/options.js";
import type { NetOptions } from "../engines/nets/options.js";
import type { SimulationOptions } from "../engines/simulation/options.js";
import type { TimedOptions } from "../engines/timed/options.js";
import type { BpmnOptions } from "./bpmn/options.js";

/** Receives a large output piece by piece. The task waits for a promise that it returns. */
export type Sink = (text: string) => unknown;

/** The options of all tasks. Each task and notation reads those that concern it. */
export interface Options
  extends CommonOptions, NetOptions, ChainOptions, MiningOptions, TimedOptions, SimulationOptions, BpmnOptions {
  /** The name of the input's notation, where neither its content nor its name tells it. */
  from?: string;
  /** The properties to decide: names or formulas. Without any, the usual ones for the notation and those in the file. */
  property?: string[];
  /** The text of a properties file, in the property language of the input's notation. */
  properties?: string;
  /** Receives the repaired model, if `check` finds a repair. */
  repaired?: Sink;
}
