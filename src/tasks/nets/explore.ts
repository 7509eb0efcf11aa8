import { LimitReached } from "../../base/errors.js";
import { countValue, type Effort, mergeOutcomes, type Outcome, type Result } from "../../base/report.js";
import { grouped } from "../../base/wording.js";
import { measure } from "../../engines/nets/census.js";
import type { NetModel } from "../../engines/nets/model.js";
import type { Options } from "../../languages/options.js";
import type { Context } from "../../runtime/platform.js";
import type { Analysis } from "../analysis.js";

const PROPERTIES = ["states", "edges", "max-tokens-in-place", "max-tokens-in-marking"];

export const explore: Analysis = async (contents, options, context) => {
  const outcomes: Outcome[] = [];
  for (const model of await contents.nets!()) outcomes.push(await exploreModel(model, options, context));
  return mergeOutcomes(outcomes);
};

async function exploreModel(model: NetModel, options: Options, context: Context): Promise<Outcome> {
  const { net, scope, assumptions } = model;
  const spent: Effort[] = [];
  const outcomeOf = (answer: (index: number) => Partial<Result>): Outcome => ({
    results: PROPERTIES.map((property, index) => ({ property, scope, ...answer(index) })),
    effort: spent.map((effort) => ({ ...effort, scope })),
    assumptions,
  });
  try {
    const { found, method } = await measure(net, options.engine, spent, context);
    if ("states" in found) {
      const values = [found.states, found.edges, found.maxTokensInPlace, found.maxTokensInMarking];
      return outcomeOf((index) => ({ value: countValue(values[index]), method }));
    }
    const { explain } = await import("../../engines/nets/checking/explain.js");
    const { lastMarking } = await import("../../engines/nets/replay.js");
    const findings = explain(model, { kind: "unbounded", ...found, marking: lastMarking(net, found.run) });
    return outcomeOf((index) => ({ value: "Infinity", method, ...(index === 0 && { findings }) }));
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    const states = spent.find((effort) => effort.states)?.states;
    const reason = states ? `there are at least ${grouped(states)} states; ${error.message}` : error.message;
    return outcomeOf(() => ({ verdict: "unknown", reason }));
  }
}
