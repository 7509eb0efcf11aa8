import { Budget } from "../base/budget.js";
import { resultOfFailure } from "../base/errors.js";
import { mergeOutcomes, type Outcome, type Report } from "../base/report.js";
import { mine } from "../engines/mining/miners/mine.js";
import type { MinedNet } from "../engines/mining/miners/net-draft.js";
import { checkMinerOptions } from "../engines/mining/options.js";
import { formatTree } from "../engines/mining/process-tree.js";
import type { Input } from "../languages/input.js";
import { netContents } from "../languages/nets/contents.js";
import { plainModel } from "../languages/nets/plain-model.js";
import type { Contents } from "../languages/notation.js";
import type { Options, Sink } from "../languages/options.js";
import type { Context } from "../runtime/platform.js";
import { withFrequencies } from "./logs/annotations.js";
import { logOf } from "./logs/input.js";
import { drawingOf, type Host, reportOn } from "./session.js";
import { writeContents } from "./write.js";

/** The model appears only when the task ends, so its check must not keep the user waiting, unless `timeout` allows it. */
const SECONDS_FOR_SOUNDNESS = 15;

export interface DiscoverOptions extends Options {
  /** The name of the notation to write, or "dot" or "svg" for a drawing. The default is "pnml". */
  to?: string;
  /** Receives the mined model. */
  output?: Sink;
}

export function discover(input: Input, options: DiscoverOptions, host: Host): Promise<Report> {
  return reportOn(input, options, host, async (open, context) => {
    const { miner = "inductive", to = "pnml", output } = options;
    checkMinerOptions(miner, options);
    const log = await logOf(await open(input));
    const mined = await mine(log, miner, options, context.budget);
    const { net, final, tree } = mined;
    const contents = { ...netContents([plainModel(net, [final])]), ...(tree && { tree: () => Promise.resolve(tree) }) };
    const results = [
      { property: "places", value: net.places.length },
      { property: "transitions", value: net.transitions.length },
      ...(tree ? [{ property: "tree", value: formatTree(tree) }] : []),
    ];
    return mergeOutcomes([
      { results, settings: { miner } },
      ...(output ? [await writeContents(contents, to, output, options, context)] : []),
      await soundnessOf(mined, contents, options, context),
      withFrequencies(await drawingOf(contents, options), log),
    ]);
  });
}

/** The task was to mine a model, so the verdict on it is advice and leaves the exit status alone. */
async function soundnessOf(
  { tree }: MinedNet,
  contents: Contents,
  options: Options,
  context: Context,
): Promise<Outcome> {
  if (tree) return { results: [{ property: "sound", verdict: "holds", method: "construction from a process tree" }] };
  const { check } = await import("./nets/check.js");
  const budget = new Budget(
    { ...options, timeout: options.timeout ?? SECONDS_FOR_SOUNDNESS },
    context.platform.yieldToHost,
  );
  const outcome = await check(
    contents,
    { ...options, property: ["sound"], properties: undefined },
    { ...context, budget },
  ).catch((error: unknown): Outcome => ({ results: [resultOfFailure("sound", error)] }));
  const results = outcome.results.map((result) => ({
    ...result,
    advice: true,
    ...(result.verdict === "violated" && {
      reason: "the mined net is not sound; the inductive miner's nets always are",
    }),
  }));
  return { ...outcome, results };
}
