// Answers "how likely is this activity after that one, and what does it take?" from the chain and from the cases.
import { InputError, resultOfFailure } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import type { Outcome, Result } from "../../base/report.js";
import { reported } from "../../engines/chains/answer.js";
import type { Chain } from "../../engines/chains/chain.js";
import { StateSpace } from "../../engines/chains/exact/state-space.js";
import { initialStates } from "../../engines/chains/initial.js";
import type { Frequencies } from "../../engines/mining/markov/frequency.js";
import { prospectOf } from "../../engines/mining/markov/outcome.js";
import type { Options } from "../../languages/options.js";
import { PropertyScope } from "../../languages/prism/properties.js";
import { quotedName } from "../../languages/prism/write.js";
import type { Context } from "../../runtime/platform.js";

export async function checkOutcomes(
  chain: Chain,
  frequencies: Frequencies,
  { outcome = [], after }: Options,
  timeUnit: string | undefined,
  context: Context,
): Promise<Outcome> {
  const scope = new PropertyScope(chain, [], new Map());
  const [origin, ...goals] = [after, ...outcome].map((name) =>
    name === undefined ? undefined : scope.resolve({ kind: "label", name }),
  );
  if (after !== undefined && outcome.includes(after)) {
    const name = quotedName(after);
    throw new InputError(
      `for the chance that an activity recurs, ask -p 'filter(state, P=? [ X F ${name} ], ${name})'`,
    );
  }
  const space = await StateSpace.build(chain, { starts: initialStates(chain, context.budget) }, context);
  try {
    const results: Result[] = [];
    for (const [index, name] of outcome.entries()) {
      const subject = quotedName(name) + (after === undefined ? "" : ` after ${quotedName(after)}`);
      results.push(
        ...(await resultsFor(subject, space, frequencies, timeUnit, goals[index]!, origin).catch((error: unknown) => [
          resultOfFailure(`chance of ${subject}`, error),
        ])),
      );
    }
    return { results, assumptions: ["a mean is over only those runs, or cases, that reach the outcome"] };
  } finally {
    space.matrix.close();
  }
}

async function resultsFor(
  subject: string,
  space: StateSpace,
  frequencies: Frequencies,
  timeUnit: string | undefined,
  goal: Expression,
  origin?: Expression,
): Promise<Result[]> {
  const prospect = await prospectOf(space, goal, origin);
  if (!prospect) throw new InputError("no run of the mined model has the activity of --after");
  const method = "exact: conditional rewards";
  const { cases, arrived, means } = frequencies.outcome(goal, origin);
  const details = { "in the log": arrived / cases, cases, "with the outcome": arrived };
  const results: Result[] = [{ property: `chance of ${subject}`, value: reported(prospect.chance), method, details }];
  for (const [index, reward] of prospect.chance > 0 ? space.chain.rewards.entries() : []) {
    const property = `mean ${reward.name} to ${subject}`;
    const result = await prospect.meanOf(index).then(
      (mean): Result => ({ property, value: reported(mean), method }),
      (error: unknown) => resultOfFailure(property, error),
    );
    const details = {
      ...(arrived > 0 && { "in the log": means[index] }),
      ...(reward.name === "time" && timeUnit && { unit: timeUnit }),
    };
    results.push(Object.keys(details).length > 0 ? { ...result, details } : result);
  }
  return results;
}
