import { InputError } from "../../base/errors.js";
import { mergeOutcomes, type Outcome, type Result } from "../../base/report.js";
import { Frequencies } from "../../engines/mining/markov/frequency.js";
import { measuresOf } from "../../engines/mining/markov/measures.js";
import { constantPoints } from "../../languages/prism/constants.js";
import type { Analysis } from "../analysis.js";
import { check as checkChain } from "../chains/check.js";
import { checkOutcomes } from "./outcomes.js";
import { asksProperties, resolveProperties, usualProperties } from "./questions.js";

const INFINITE =
  "a reward is infinite if a run may miss its goal; --outcome gives the mean over the runs that reach it";

/** Checks the log's chain, and puts the log's own answer beside each of the chain's where it has one. */
export const check: Analysis = async (contents, given, context) => {
  const [log, chain] = [await contents.log!(), await contents.chain!()];
  const measures = measuresOf(log, given);
  const frequencies = new Frequencies(log, measures, chain);
  const outcomes: Outcome[] = [];
  if (given.outcome?.length) {
    outcomes.push(await checkOutcomes(chain, frequencies, given, measures.timeUnit, context));
    if (!asksProperties(given)) return outcomes[0];
  } else if (given.after !== undefined) {
    throw new InputError("--after needs --outcome, the activity to be reached");
  }
  const options = asksProperties(given) ? given : { ...given, property: usualProperties(log, chain, given) };
  const outcome = await checkChain(contents, options, context);
  const asked = constantPoints(options).flatMap((point) => resolveProperties(chain, options, point));
  const results = outcome.results.map((result, index): Result => {
    const { query } = asked[index];
    const own = query instanceof InputError ? undefined : frequencies.of(query);
    return own === undefined ? result : { ...result, details: { "in the log": own, ...result.details } };
  });
  const hints = results.some(({ value }) => value === "Infinity") ? [{ message: INFINITE }] : [];
  return mergeOutcomes([...outcomes, { ...outcome, results }, { results: [], warnings: hints }]);
};
