// What reading a log has in common, whatever its format.
import type { Log } from "../../engines/mining/log.js";
import type { Context } from "../../runtime/platform.js";
import type { Contents } from "../notation.js";
import type { Options } from "../options.js";
import type { Source } from "../source.js";
import { type Draft, finishLog, type Notes } from "./draft.js";
import { drawLog, summariseLog } from "./summary.js";

interface Reader {
  write(text: string): void;
  end(): Draft;
}

/** Whether the task writes the log as a log again, and so needs all its attributes. */
export function keepsAll(options: Options): boolean {
  return "to" in options && /^(xes|csv)$/i.test(String(options.to));
}

/** Feeds a reader with the text of a source, and makes the contents of the log that results. */
export async function readLog(
  source: Source,
  texts: AsyncIterable<string>,
  reader: Reader,
  options: Options,
  context: Context,
): Promise<Contents & { notes: Notes }> {
  for await (const text of texts) {
    reader.write(text);
    await context.budget.pause({ activity: "reading", unit: "bytes", ...source.position() });
  }
  const draft = reader.end();
  return contentsOf(finishLog(draft, options), draft.notes);
}

function contentsOf(log: Log, notes: Notes): Contents & { notes: Notes } {
  return {
    notes,
    summary: () => summariseLog(log),
    draw: () => [drawLog(log)],
    log: () => Promise.resolve(log),
  };
}
