import { forEachMove, isAligned } from "../../engines/mining/align/alignment.js";
import type { LogReplay } from "../../engines/mining/align/replay-log.js";
import type { Log } from "../../engines/mining/log.js";
import type { Net } from "../../engines/nets/net.js";
import { csvRow } from "../../languages/logs/csv-writer.js";
import type { Sink } from "../../languages/options.js";
import { exampleCases } from "./conformance.js";

/** Writes one row for each move, silent ones included, and one for each variant that is undecided. */
export async function writeMoves(log: Log, net: Net, { replays }: LogReplay, sink: Sink): Promise<void> {
  if (!replays) return;
  const examples = exampleCases(log);
  await sink(csvRow(["variant", "cases", "first case", "move", "event", "task", "element"]));
  for (const [index, replay] of replays.entries()) {
    const { trace, cases } = log.variants[index];
    const variant = [index + 1, cases, examples[index]];
    let rows = "";
    if (!isAligned(replay)) rows = csvRow([...variant, "undecided", "", "", ""]);
    else {
      forEachMove(replay, (kind, position, transition) => {
        const { id, element = id, label } = net.transitions[transition] ?? {};
        const move = kind === "model" && label === undefined ? "silent" : kind;
        rows += csvRow([...variant, move, log.activities[trace[position]], label, element]);
      });
    }
    await sink(rows);
  }
}
