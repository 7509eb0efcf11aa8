import { checkChoice, refuseOptions } from "../../base/option-checks.js";

export const PAPER_MINERS = ["alpha", "decomposition", "heuristics", "transition-system"] as const;
export const MINERS = [...PAPER_MINERS, "inductive"] as const;
export type Miner = (typeof MINERS)[number];

/** The paper's replayers, in its order. */
export const PAPER_REPLAYERS = [
  "heuristic",
  "a-star",
  "best-first",
  "dijkstra",
  "ilp",
  "lp",
  "prefix",
  "splitting",
] as const;
export const REPLAYERS = ["auto", ...PAPER_REPLAYERS] as const;
export type Replayer = (typeof REPLAYERS)[number];

export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export const ABSTRACTIONS = ["set", "multiset", "sequence"] as const;

/** The moves of an alignment that a chain takes as steps: the model's visible ones, the log's too, or silent ones too. */
export const MOVES = ["model", "visible", "all"] as const;
export type Moves = (typeof MOVES)[number];

/** Milliseconds by unit. */
export const TIME_UNITS = { seconds: 1e3, minutes: 6e4, hours: 36e5, days: 864e5 };

export const MINING_DEFAULTS = {
  noise: 0.2,
  dependency: 0.9,
  loopThreshold: 0.9,
  relativeToBest: 0.05,
  andThreshold: 0.1,
  observations: 1,
  horizon: 1,
  maxStates: 200_000,
  compareSeconds: 300,
};

export interface ReadingOptions {
  /** The column, or the attribute of a trace, that names the case. */
  case?: string;
  activity?: string;
  /** The column or attribute that holds the time; "DATE+TIME" for two columns, and "none" for the file's order. */
  timestamp?: string;
  /** The name of one of the file's classifiers, or a list of keys, whose values together make the activity. */
  classifier?: string;
  /** Keeps only the events with one of these lifecycle transitions, separated by commas, or with none. */
  lifecycle?: string;
  /** The column or attribute that holds the cost of an event. */
  cost?: string;
  /** Further columns or attributes of events to keep. One that the file lacks is left out. */
  columns?: string[];
  separator?: string;
  encoding?: string;
  dateOrder?: DateOrder;
  /** The zone of times that name none, such as Europe/Berlin. */
  timeZone?: string;
  /** The order of a case's CSV rows of equal time: "file", "reversed", or a column of numbers. */
  ties?: string;
  /** Leaves out CSV rows without a case, with a warning, where they would be refused. */
  skipCaseless?: boolean;
}

export interface DiscoveryOptions {
  miner?: Miner;
  /** Inductive: the share of its source's strongest edge below which an edge may be ignored. */
  noise?: number;
  /** Heuristics: the least dependency of an arc. */
  dependency?: number;
  /** Heuristics: the least measure of a loop of length one or two. */
  loopThreshold?: number;
  /** Heuristics: how far below the best arc of its ends an arc may lie. */
  relativeToBest?: number;
  /** Heuristics: the least measure at which two arcs of an activity are parallel. */
  andThreshold?: number;
  /** Heuristics: how often an arc must have been seen. */
  observations?: number;
  /** Transition system: how many past events make a state. */
  horizon?: number;
  /** Transition system: what a state keeps of those events. */
  abstraction?: (typeof ABSTRACTIONS)[number];
}

export interface ReplayOptions {
  replayer?: Replayer;
  /** The most states to visit for one trace. The default replayer has no such limit unless this is given. */
  maxStates?: number;
  /** For a-star: activities on which no model move is allowed. */
  ban?: string[];
  /** For a-star: pairs "A=B", where an event A may stand for the model's B at the cost of one move. */
  replace?: string[];
  /** For a-star: pairs "A=B", where the events A, B may stand for the model's B, A at the cost of one move. */
  swap?: string[];
}

export interface LogChainOptions {
  /** Builds a continuous-time chain from the timestamps. */
  ctmc?: boolean;
  /** Builds the paper's chain, which has no end state. */
  endless?: boolean;
  /** The unit of rates, time bounds and the reward "time". The default is days. */
  timeUnit?: keyof typeof TIME_UNITS;
  /** With a miner or replayer. The default is "model". */
  moves?: Moves;
  /** For `check`: activities whose chance is asked, with the mean rewards of the runs that reach them. */
  outcome?: string[];
  /** The activity from which the outcomes count, in place of the start of a case. */
  after?: string;
}

export interface MiningOptions extends ReadingOptions, DiscoveryOptions, ReplayOptions, LogChainOptions {}

const DEPENDENCY_MINERS: Miner[] = ["heuristics", "decomposition"];

/** The miners that read each option. */
export const MINER_OPTIONS: Record<Exclude<keyof DiscoveryOptions, "miner">, Miner[]> = {
  noise: ["inductive"],
  dependency: DEPENDENCY_MINERS,
  loopThreshold: DEPENDENCY_MINERS,
  relativeToBest: DEPENDENCY_MINERS,
  observations: DEPENDENCY_MINERS,
  andThreshold: ["heuristics"],
  horizon: ["transition-system"],
  abstraction: ["transition-system"],
};
export const REPLAY_OPTIONS = ["maxStates", "ban", "replace", "swap"];
/** What changes the chain of a log, or asks about it. */
export const LOG_CHAIN_OPTIONS = [
  ...["outcome", "after", "ctmc", "endless", "timeUnit", "moves", "miner", "replayer"],
  ...Object.keys(MINER_OPTIONS),
  ...REPLAY_OPTIONS,
];

/** Refuses the options of other miners. */
export function checkMinerOptions(miner: Miner, options: DiscoveryOptions): void {
  checkChoice("--miner", miner, MINERS);
  for (const [name, miners] of Object.entries(MINER_OPTIONS)) {
    if (!miners.includes(miner)) refuseOptions(options, [name], `needs --miner ${miners.join(" or ")}`);
  }
}
