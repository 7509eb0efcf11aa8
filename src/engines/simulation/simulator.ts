import type { Expression } from "../../base/expression.js";
import type { Platform } from "../../runtime/platform.js";
import type { Chain } from "../chains/chain.js";
import type { ScelSystem } from "./scel/system.js";

/** Anything that can be run step by step. A run must depend on its seed alone. */
export interface Simulator {
  /** The names of the constants that it takes. Any other is refused, since a misspelt one would be ignored. */
  constants?: readonly string[];
  /** Returns to the initial state, and reseeds with a whole number below 2^31. It may return `{ state }`. */
  reset(seed: number): unknown;
  /**
   * Takes one step and tells what happened: an Event, or just its activity. `false` means that the run is complete, and
   * the activity "deadlock" without a component that it is stuck. Neither changes the state.
   */
  step(): Event | string | false | undefined;
  /** A fact about the present state, or undefined if there is none of that name. */
  observe(name: string): number | boolean | undefined;
  /** Says more about the latest step, or the start, when a run is replayed. */
  explain?(): string;
}

export interface Event {
  /** The step's name in a log. The default is "step", and an empty name keeps the step out of the log. */
  activity?: string;
  /** The part of the system that acted. */
  component?: string;
  /** The name of the state after the step. */
  state?: string;
  /** The simulated time after the step. By default each step takes one unit. */
  time?: number;
  /** Set if the run cannot go on after this step. */
  end?: Ending;
}

export type Ending = "completed" | "deadlock";

// The activities that MultiVeStA's logs reserve.
export const RESET = "reset";
export const DEADLOCK = "deadlock";
export const CUT_OFF = "noMoreStepsNecessary";

/** A simulator that answers lines of text with lines of JSON, as docs/simulators.md describes. */
export interface Connection {
  send(lines: string): void;
  /** The lines that have arrived, at least one. Rejects if the other side has gone or stays silent too long. */
  receive(): Promise<string[]>;
  /** `inOrder` tells that every run was finished, so that the other side can serve again. */
  close(inOrder: boolean): void;
}

/** The values given by `const`, which tell one configuration of a model from another. */
export type Constants = Record<string, number | boolean | string>;

/**
 * A user's own simulator, as it is named to a host. Each call makes one that is independent of the others.
 * `release` ends what was kept for further connections.
 */
export type OwnSimulator = { name: string } & (
  { create(constants: Constants): Simulator } | { connect(constants: Constants): Connection; release(): void }
);

/** A platform to which simulators have been named. Jobs refer to them, and never carry code or commands. */
export interface SimulatingPlatform extends Platform {
  simulators?: ReadonlyMap<string, OwnSimulator>;
}

/** What can be simulated, as plain data that can travel in a job. */
export type Simulation =
  ChainSimulation | { kind: "scel"; system: ScelSystem } | { kind: "own"; name: string; constants: Constants };

export interface ChainSimulation {
  kind: "chain";
  chain: Chain;
  /** What the queries name in `s.rval`, beside how a run ends. */
  observations: Map<string, Expression>;
  /** Holds where a run that cannot go on is complete, and not stuck. */
  complete: Expression;
  /** The name in a log of each command, counted over all modules. It is empty if the command is silent. */
  activities: string[];
}
