// What reading a log has in common, whatever its format.
import type { Chain } from "../../engines/chains/chain.js";
import type { Context } from "../../runtime/platform.js";
import type { Contents } from "../notation.js";
import type { Options } from "../options.js";
import type { Source } from "../source.js";
import { type Draft, finishLog, type Notes } from "./draft.js";
import { drawLog, summariseLog } from "./summary.js";

/** Pieces of this size stay in the processor's cache from decoding to parsing. */
const PIECE_BYTES = 1 << 16;

interface Reader {
  write(text: string): void;
  end(): Draft;
}

/** Whether the task writes the log as a log again, and so needs all its attributes. */
export function keepsAll(options: Options): boolean {
  return "to" in options && /^(xes|csv)$/i.test(String(options.to));
}

/** Feeds a reader with the text of a source, and makes the contents of the log. `decode` gets no bytes at the end. */
export async function readLog(
  source: Source,
  decode: (bytes?: Uint8Array) => string | Promise<string>,
  reader: Reader,
  options: Options,
  context: Context,
): Promise<Contents & { notes: Notes }> {
  for await (const chunk of source.chunks()) {
    for (let start = 0; start < chunk.length; start += PIECE_BYTES) {
      reader.write(await decode(chunk.subarray(start, start + PIECE_BYTES)));
    }
    await context.budget.pause({ activity: "reading", unit: "bytes", ...source.position() });
  }
  reader.write(await decode());
  const draft = reader.end();
  const { notes } = draft;
  const log = finishLog(draft, options);
  let chain: Promise<Chain> | undefined;
  const buildChain = async (): Promise<Chain> => {
    const { estimateChain } = await import("../../engines/mining/markov/estimate.js");
    const estimate = await estimateChain(log, options, context);
    notes.assumptions.push(...estimate.assumptions);
    notes.warnings.push(...estimate.warnings);
    Object.assign(notes.settings, estimate.settings);
    return estimate.chain;
  };
  return {
    notes,
    summary: () => summariseLog(log),
    draw: () => [drawLog(log)],
    log: () => Promise.resolve(log),
    chain: () => (chain ??= buildChain()),
  };
}
