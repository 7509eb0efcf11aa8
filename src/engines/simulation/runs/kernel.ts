import type { Expression } from "../../../base/expression.js";
import type { Context } from "../../../runtime/platform.js";
import type { Workspace } from "../../../runtime/workspace.js";
import type { WalkExports } from "../../chains/sampling/tables.js";
import type { Drive, Tracker } from "./drive.js";

/** The exports of assembly/simulate, where each is described. */
export interface Kernel extends WalkExports {
  startStream(seed: number, stream: number): void;
  /** `original` is the function without the loader's wrapper. */
  uniform: { original: () => number };
  placeRow(address: number, observations: number): void;
  placeFrames(live: number, initial: number, bytes: number, count: number): void;
  setRootSeed(seed: number, stream: number, lowest: number): void;
  runSeed(): number;
  startRuns(tallies: number, lists: number, first: number, count: number, stepLimit: number): void;
  startLongRun(cells: number, run: number): void;
  setGoal(step: number, time: number): void;
  areaOf(estimate: number): number;
  nextRequest(longRun: boolean): number;
  earlierSteps: WebAssembly.Global;
  idleSteps: WebAssembly.Global;
  serveChain(longRun: boolean, work: number, cost: number): number;
  beginChainRun(seed: number): void;
  stepChain(): number;
  observeChain(index: number): number;
  tabledState(): number;
  visit(key: number): void;
  listSuccessors(records: number, room: number, commands: number): number;
  followTo(key: number, scratch: number, room: number): number;
}

/** What it takes to start the kernel on a simulation. */
export interface Setting {
  module: WebAssembly.Module;
  workspace: Workspace;
  imports: Record<string, object>;
  /** The row's observations, and the conditions on them that queries watch for. */
  names: string[];
  watched: Expression[];
  /** Whether a chain is walked by tables, and whether each step is recorded. */
  tabled: boolean;
  recorded: boolean;
  context: Context;
}

export interface Started {
  kernel: Kernel;
  /** Gives nothing if the kernel can run the simulation by itself. */
  driveFor(tracker: Tracker): Drive | undefined;
  /** Calls the kernel, and tells a fault of a chain together with its state. */
  explaining?<Value>(run: () => Value): Value;
}
