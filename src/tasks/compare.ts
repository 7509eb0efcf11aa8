import { checkChoice, checkCount } from "../base/option-checks.js";
import type { Outcome, Report, Result } from "../base/report.js";
import { seedFor } from "../base/statistics/seed.js";
import { chainOf } from "../engines/mining/markov/chain.js";
import { notesOn } from "../engines/mining/markov/estimate.js";
import { measuresOf } from "../engines/mining/markov/measures.js";
import {
  type Miner,
  MINERS,
  MINING_DEFAULTS,
  PAPER_MINERS,
  PAPER_REPLAYERS,
  type Replayer,
  REPLAYERS,
} from "../engines/mining/options.js";
import type { Input } from "../languages/input.js";
import type { Options } from "../languages/options.js";
import { checkSettings } from "./chains/settings.js";
import { type Missing, missingFor } from "./logs/compare/cell.js";
import { type Axes, type Pair, replayGrid } from "./logs/compare/grid.js";
import { Judge } from "./logs/compare/judge.js";
import { type Cell, gridTable, missingTable, propertyTables, rankingTable } from "./logs/compare/tables.js";
import { logOf } from "./logs/input.js";
import { type Host, reportOn } from "./session.js";

export interface CompareOptions extends Options {
  /** The rows. The default is `miner` if that is given, and otherwise the paper's four. */
  miners?: Miner[];
  /** The columns. The default is `replayer` if that is given, and otherwise the paper's eight. */
  replayers?: Replayer[];
}

export function compare(input: Input, given: CompareOptions, host: Host): Promise<Report> {
  const options = {
    ...given,
    timeout: given.timeout ?? MINING_DEFAULTS.compareSeconds,
    seed: seedFor(given),
    property: given.property?.length ? given.property : undefined,
  };
  return reportOn(input, options, host, async (open, context) => {
    checkSettings(options);
    checkCount("--max-states", options.maxStates);
    const axes = axesOf(options);
    const log = await logOf(await open(input));
    const measures = measuresOf(log, options);
    const notes = notesOn(log, measures, options);
    const judge = new Judge(log, measures, chainOf(log, log.variants, measures, options).chain, options, context);
    const cells: Cell[] = [];
    const missing: (Pair & Missing)[] = [];
    for await (const replayed of replayGrid(log, axes, options, context)) {
      const { miner, replayer } = replayed;
      try {
        if ("reason" in replayed) {
          missing.push(replayed);
          continue;
        }
        const { runs, ...rest } = replayed;
        const { chain, ...size } = chainOf(log, runs, measures, options);
        cells.push({ ...rest, ...size, ...(await judge.judge(chain)) });
      } catch (error) {
        missing.push({ miner, replayer, ...missingFor(error) });
      }
    }
    return { ...notes, ...present(cells, missing, axes, judge), settings: { ...notes.settings, seed: options.seed } };
  });
}

function axesOf({ miner, replayer, ...lists }: CompareOptions): Axes {
  const { miners = miner ? [miner] : PAPER_MINERS, replayers = replayer ? [replayer] : PAPER_REPLAYERS } = lists;
  for (const each of miners) checkChoice("each of --miners", each, MINERS);
  for (const each of replayers) checkChoice("each of --replayers", each, REPLAYERS);
  return { miners: [...new Set(miners)], replayers: [...new Set(replayers)] };
}

/** The results are the answers of the cell that ranks first, and the tables list the best first. */
function present(cells: Cell[], missing: (Pair & Missing)[], given: Axes, { properties, own }: Judge): Outcome {
  const ranked = cells.toSorted(
    (left, right) => left.distance - right.distance || right.fitness - left.fitness || right.precision - left.precision,
  );
  const [best] = ranked;
  if (!best) {
    const unknown = (property: string): Result => ({ property, verdict: "unknown", reason: "every cell is empty" });
    return {
      results: (properties.length > 0 ? properties : ["distance"]).map(unknown),
      figures: missingTable(missing),
    };
  }
  const axes = {
    miners: [...new Set([...ranked.map(({ miner }) => miner), ...given.miners])],
    replayers: [...new Set([...ranked.map(({ replayer }) => replayer), ...given.replayers])],
  };
  const through = { miner: best.miner, replayer: best.replayer };
  const results = properties.map((property, index): Result => {
    const answer = best.answers[index];
    const inLog = own[index] !== undefined && { "in the log": own[index] };
    return { property, ...answer, ...(!answer.error && { details: { ...inLog, ...through, ...answer.details } }) };
  });
  return {
    results: properties.length > 0 ? results : [{ property: "distance", value: best.distance, details: through }],
    figures: [
      rankingTable(ranked),
      ...properties.flatMap((property, index) => propertyTables(property, index, own[index], axes, cells)),
      gridTable("States", axes, cells, ({ states }) => states),
      gridTable("Transitions", axes, cells, ({ transitions }) => transitions),
      ...missingTable(missing),
    ],
  };
}
