import { InputError } from "../base/errors.js";
import { refuseOptions } from "../base/option-checks.js";
import { mergeOutcomes, type Outcome, type Report } from "../base/report.js";
import { LOG_CHAIN_OPTIONS } from "../engines/mining/options.js";
import type { Input } from "../languages/input.js";
import type { Contents } from "../languages/notation.js";
import type { Options } from "../languages/options.js";
import { propertyLines } from "../languages/properties/lines.js";
import type { Context } from "../runtime/platform.js";
import type { Analysis } from "./analysis.js";
import { idleChainOptions } from "./idle-options.js";
import { drawingOf, type Host, reportOn } from "./session.js";

const checkNets: Analysis = async (...all) => (await import("./nets/check.js")).check(...all);
const checkTimed: Analysis = async (...all) => (await import("./timed/check.js")).check(...all);
const checkChain: Analysis = async (...all) => (await import("./chains/check.js")).check(...all);
const checkLog: Analysis = async (...all) => (await import("./logs/check.js")).check(...all);

export function check(input: Input, given: Options, host: Host): Promise<Report> {
  const options = { ...given, property: given.property?.length ? given.property : undefined };
  return reportOn(input, options, host, async (open, context) => {
    const contents = await open(input);
    const outcome = await analysisFor(contents, options)(contents, options, context);
    const repaired = await contents.repair?.(outcome);
    if (repaired !== undefined) await options.repaired?.(repaired);
    const warnings = idleChainOptions(contents, options);
    return mergeOutcomes([{ results: [], warnings }, outcome, await drawingOf(contents, options)]);
  });
}

function analysisFor(contents: Contents, options: Options): Analysis {
  if (!contents.log) refuseOptions(options, LOG_CHAIN_OPTIONS, "is for an event log, and this file is a model");
  if (contents.nets) return contents.timed && !options.untimed ? checkWithTime : checkNets;
  if (contents.timed) return checkTimed;
  if (contents.log) return checkLog;
  if (contents.chain) return checkChain;
  throw new InputError("this kind of model cannot be checked; try simulate");
}

// Where a model has both readings, its named properties are untimed and its formulas are timed.
async function checkWithTime(contents: Contents, options: Options, context: Context): Promise<Outcome> {
  if (options.property === undefined && options.properties === undefined) {
    return mergeOutcomes([await checkNets(contents, options, context), await checkTimed(contents, options, context)]);
  }
  const asked = [...(options.property ?? []), ...propertyLines(options.properties ?? "")];
  const [{ isPropertyName }, timed] = await Promise.all([import("./nets/check.js"), contents.timed!()]);
  const named = asked.filter((property) => isPropertyName(property) && !timed.named?.has(property));
  const formulas = asked.filter((property) => !named.includes(property));
  const part = async (analysis: Analysis, property: string[]): Promise<Outcome> =>
    property.length > 0
      ? analysis(contents, { ...options, property, properties: undefined }, context)
      : { results: [] };
  const outcome = mergeOutcomes([await part(checkNets, named), await part(checkTimed, formulas)]);
  outcome.results.sort((left, right) => asked.indexOf(left.property) - asked.indexOf(right.property));
  return outcome;
}
