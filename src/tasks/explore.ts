import { InputError } from "../base/errors.js";
import { mergeOutcomes, type Report } from "../base/report.js";
import type { Input } from "../languages/input.js";
import type { Contents } from "../languages/notation.js";
import type { Options } from "../languages/options.js";
import type { Analysis } from "./analysis.js";
import { idleChainOptions } from "./idle-options.js";
import { drawingOf, type Host, reportOn } from "./session.js";

export function explore(input: Input, options: Options, host: Host): Promise<Report> {
  return reportOn(input, options, host, async (open, context) => {
    const contents = await open(input);
    const { explore: measure } = await analysisFor(contents);
    const outcome = await measure(contents, options, context);
    const warnings = idleChainOptions(contents, options);
    return mergeOutcomes([{ results: [], warnings }, outcome, await drawingOf(contents, options)]);
  });
}

function analysisFor(contents: Contents): Promise<{ explore: Analysis }> {
  if (contents.nets) return import("./nets/explore.js");
  if (contents.timed) return import("./timed/explore.js");
  if (contents.chain) return import("./chains/explore.js");
  throw new InputError("this kind of file has no state space to explore");
}
