import { InputError } from "../base/errors.js";
import { mergeOutcomes, type Outcome, type Report } from "../base/report.js";
import { quoted } from "../base/wording.js";
import type { AlignmentModel } from "../engines/mining/align/alignment.js";
import { replayLog } from "../engines/mining/align/replay-log.js";
import { type Input, nameOf } from "../languages/input.js";
import type { Contents } from "../languages/notation.js";
import type { Options, Sink } from "../languages/options.js";
import type { Context } from "../runtime/platform.js";
import { withDeviations } from "./logs/annotations.js";
import { conformanceOf } from "./logs/conformance.js";
import { logOf } from "./logs/input.js";
import { chosenNet } from "./nets/choice.js";
import { drawingOf, type Host, reportOn } from "./session.js";

export interface AlignOptions extends Options {
  /** Receives every move of every variant, as CSV. */
  output?: Sink;
  /** The scope of the net to align with, where the file holds several. */
  net?: string;
}

export function align(input: Input, model: Input, options: AlignOptions, host: Host): Promise<Report> {
  return reportOn(input, options, host, async (open, context) => {
    const log = await logOf(await open(input));
    const contents = await open(model);
    const { target, notes } = await targetIn(contents, nameOf(model), options, context);
    const started = performance.now();
    const replay = await replayLog(log, target, options, context);
    const states = replay.replays?.reduce((sum, each) => sum + each.states, 0);
    const effort = [{ method: "alignment", seconds: (performance.now() - started) / 1000, states }];
    if (options.output)
      await (await import("./logs/moves-file.js")).writeMoves(log, target.net, replay, options.output);
    const conformance = conformanceOf(log, replay, options.replayer ?? "auto");
    return mergeOutcomes([
      { ...notes, results: [], effort },
      conformance,
      withDeviations(await drawingOf(contents, options), conformance.figures?.[0]),
    ]);
  });
}

async function targetIn(
  contents: Contents,
  name: string,
  options: AlignOptions,
  context: Context,
): Promise<{ target: AlignmentModel; notes: Partial<Outcome> }> {
  if (!contents.nets) throw new InputError(`${name}: a log can be aligned only with a Petri net, a YAWL model or BPMN`);
  const models = await contents.nets("traces");
  const model = chosenNet(models, options.net);
  if (!model.completion) throw new InputError(`${name}: the net has neither a final marking nor a sink to end in`);
  const assumptions = [...(model.assumptions ?? [])];
  if (model.scope !== undefined && models.length > 1) {
    assumptions.push(`the log is of the net ${quoted(model.scope)}, in which a composite task is one activity`);
  }
  const net = model.net.transitions.some(({ looksAhead }) => looksAhead)
    ? await (await import("../engines/nets/or-joins.js")).guardOrJoins(model.net, context)
    : model.net;
  return { target: { net, complete: model.completion.complete }, notes: { assumptions } };
}
