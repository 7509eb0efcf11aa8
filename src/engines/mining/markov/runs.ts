// The sequences of steps from which a chain is estimated: the log's own traces, or their alignments with a mined net.
import { InputError, LimitReached } from "../../../base/errors.js";
import type { Context } from "../../../runtime/platform.js";
import { isMarking } from "../../nets/conditions.js";
import { type Alignment, forEachMove, isAligned } from "../align/alignment.js";
import { type Labels, NO_LABEL } from "../align/labels.js";
import { replayLog, type ReplayRequest } from "../align/replay-log.js";
import type { Variant, Variants } from "../log.js";
import type { MinedNet } from "../miners/net-draft.js";
import type { Moves } from "../options.js";

/** One run for each variant of the log. A step is one of the log's activities or, numbered after them, a silent move. */
export interface Run extends Variant {
  /** By step, the position of its event in the variant, or -1. Absent if the run is the variant itself. */
  positions?: Int32Array;
}

export interface Replayed {
  alignments: Alignment[];
  labels: Labels;
  shortestRun: number;
}

/** Aligns every variant with a mined net. Throws InputError if that cannot be, and LimitReached if it was not done. */
export async function replayAll(
  log: Variants,
  { net, final }: MinedNet,
  request: ReplayRequest,
  context: Context,
): Promise<Replayed> {
  const { labels, reachability, replays } = await replayLog(log, { net, complete: isMarking(final) }, request, context);
  if (!replays && reachability.verdict === "violated") {
    throw new InputError(`the mined net cannot reach its final marking: ${reachability.reason}`);
  }
  if (!replays) throw new LimitReached("size", `in search of the mined net's final marking, ${reachability.reason}`);
  const alignments = replays.map((replay) => {
    if (isAligned(replay)) return replay;
    throw new LimitReached("size", `not every trace was aligned: ${replay.reason}`);
  });
  return { alignments, labels, shortestRun: request.replayer === "prefix" ? 0 : reachability.shortestRun! };
}

export function runsOf(
  { activities, variants }: Variants,
  { alignments, labels }: Replayed,
  moves: Moves = "model",
): Run[] {
  const activityOf = labels.names.map((_, label) => labels.ofActivity.indexOf(label));
  return variants.map(({ trace, cases }, index) => {
    const [steps, positions]: number[][] = [[], []];
    forEachMove(alignments[index], (_kind, position, transition) => {
      const isSilent = transition >= 0 && labels.ofTransition[transition] === NO_LABEL;
      if ((transition < 0 && moves === "model") || (isSilent && moves !== "all")) return;
      steps.push(
        transition < 0 ? trace[position] : isSilent ? activities.length : activityOf[labels.ofTransition[transition]],
      );
      positions.push(position);
    });
    return { trace: Int32Array.from(steps), positions: Int32Array.from(positions), cases };
  });
}
