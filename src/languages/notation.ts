import type { Figure } from "../base/figure.js";
import type { Outcome } from "../base/report.js";
import type { Chain } from "../engines/chains/chain.js";
import type { Log } from "../engines/mining/log.js";
import type { ProcessTree } from "../engines/mining/process-tree.js";
import type { NetModel } from "../engines/nets/model.js";
import type { Simulation } from "../engines/simulation/simulator.js";
import type { TimedModel } from "../engines/timed/model.js";
import type { Context } from "../runtime/platform.js";
import type { Options } from "./options.js";
import type { Source } from "./source.js";

/** A line in the table of notations. Its code loads on demand. */
export interface Notation {
  /** As `--from`, `--to` and Reports spell it. */
  name: string;
  title: string;
  /** Lower case, with the dot. They decide when no notation recognises the content. */
  extensions: string[];
  /** Whether the start of a file is unmistakably of this notation. */
  detect(start: Start): boolean;
  load(): Promise<NotationModule>;
}

export interface Start {
  text: string;
  /** The local name of the root element, if the text is XML. */
  root?: string;
}

export interface NotationModule {
  read?(source: Source, options: Options, context: Context): Promise<Contents>;
  /** Throws InputError if the contents have no lowering that this notation can express. */
  write?(contents: Contents, options: Options, context: Context): Promise<Written>;
}

export interface Written extends Partial<Outcome> {
  text: string | Iterable<string> | AsyncIterable<string>;
}

/** `traces` are compared with a log, so only their activities matter. In `runs`, any element may also be observed. */
export type NetUse = "traces" | "runs";

/** What a file holds, as one lowering for each engine model that its notation supports. */
export interface Contents {
  /** Warnings, assumptions and settings from reading, which every Report on this file shows. */
  notes: Omit<Outcome, "results">;
  /** What `info` reports. */
  summary(): Outcome | Promise<Outcome>;
  draw?(): Figure[] | Promise<Figure[]>;
  nets?(use?: NetUse): Promise<NetModel[]>;
  /** `constants` take the place of those in the options, for one point of a sweep. */
  chain?(constants?: ReadonlyMap<string, number | boolean>): Promise<Chain>;
  timed?(): Promise<TimedModel>;
  log?(): Promise<Log>;
  /** The process tree that a mined net was made from. */
  tree?(): Promise<ProcessTree>;
  simulation?(): Promise<Simulation>;
  /** Adds proved repairs to the findings of a check, and gives the text with the best of them applied. */
  repair?(checked: Outcome): Promise<string | undefined>;
}
