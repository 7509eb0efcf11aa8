// From a log to its chain, directly or through a miner and a replayer.
import { checkChoice, refuseOptions } from "../../../base/option-checks.js";
import type { Outcome } from "../../../base/report.js";
import { counted, quoted } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import type { Chain } from "../../chains/chain.js";
import type { Log } from "../log.js";
import {
  checkMinerOptions,
  type LogChainOptions,
  type MiningOptions,
  MINER_OPTIONS,
  MOVES,
  REPLAY_OPTIONS,
  TIME_UNITS,
} from "../options.js";
import { chainOf } from "./chain.js";
import { type Measures, measuresOf } from "./measures.js";
import type { Run } from "./runs.js";

export type ChainNotes = Required<Pick<Outcome, "assumptions" | "warnings" | "settings">>;

export async function estimateChain(
  log: Log,
  options: MiningOptions,
  context: Context,
): Promise<ChainNotes & { chain: Chain }> {
  const isMined = (options.miner ?? options.replayer) !== undefined;
  if (!isMined)
    refuseOptions(options, [...Object.keys(MINER_OPTIONS), ...REPLAY_OPTIONS, "moves"], "needs --miner or --replayer");
  const measures = measuresOf(log, options);
  const notes = notesOn(log, measures, options);
  let runs: Run[] = log.variants;
  if (isMined) {
    const { miner = "inductive", replayer = "auto", moves } = options;
    checkMinerOptions(miner, options);
    const [{ mine }, { replayAll, runsOf }] = await Promise.all([import("../miners/mine.js"), import("./runs.js")]);
    const mined = await mine(log, miner, options, context.budget);
    runs = runsOf(log, await replayAll(log, mined, options, context), moves);
    Object.assign(notes.settings, { miner, replayer });
  }
  const { chain, states, transitions } = chainOf(log, runs, measures, options);
  return { ...notes, chain, settings: { ...notes.settings, chain: chain.kind, states, transitions } };
}

/** What the user should know about any chain of this log. */
export function notesOn({ costs }: Log, measures: Measures, options: LogChainOptions): ChainNotes {
  const { timeUnit = "days", moves, endless } = options;
  checkChoice("--time-unit", timeUnit, Object.keys(TIME_UNITS));
  checkChoice("--moves", moves, MOVES);
  const faults = Object.entries(measures.faults).filter(([, fault]) => fault !== undefined);
  return {
    assumptions: [
      "in the chain the next step depends only on the last activity, so its answers can differ from the log's own",
      ...(endless ? ["the chain has no end, so a run goes on where its case stopped"] : []),
      ...(measures.costless ? [`a missing cost is 0, for ${counted(measures.costless, "event")}`] : []),
    ],
    warnings: faults.map(([reward, fault]) => ({ message: `there is no reward "${reward}": ${fault}` })),
    settings: {
      ...(measures.timeUnit && { "time unit": timeUnit }),
      ...(measures.costs && { "costs from": quoted(costs!.name) }),
    },
  };
}
