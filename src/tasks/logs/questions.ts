import { InputError } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import type { Chain } from "../../engines/chains/chain.js";
import { FollowsGraph } from "../../engines/mining/follows.js";
import type { Log } from "../../engines/mining/log.js";
import { reservedName } from "../../engines/mining/markov/chain.js";
import type { Options } from "../../languages/options.js";
import type { Constants } from "../../languages/prism/constants.js";
import { PropertyScope } from "../../languages/prism/properties.js";
import { quotedName } from "../../languages/prism/write.js";
import { propertyFile, questionsOf } from "../chains/questions.js";

const MOST_USUAL_ACTIVITIES = 50;

/** How likely each of the most frequent activities is to occur, and each reward of a whole case. */
export function usualProperties(log: Log, { rewards }: Chain, { endless }: Options): string[] {
  const { occurrences } = new FollowsGraph(log.activities.length, log.variants);
  const frequent = [...log.activities.keys()].sort((left, right) => occurrences[right] - occurrences[left]);
  const end = quotedName(reservedName(log, "end"));
  return [
    ...frequent.slice(0, MOST_USUAL_ACTIVITIES).map((activity) => `P=? [ F ${quotedName(log.activities[activity])} ]`),
    ...(endless ? [] : rewards.map(({ name }) => `R{"${name}"}=? [ F ${end} ]`)),
  ];
}

export function asksProperties({ property, properties }: Options): boolean {
  return Boolean(property?.length) || properties !== undefined;
}

export interface Asked {
  text: string;
  /** The property in the chain's terms, or why it is refused. */
  query: Expression | InputError;
}

export function resolveProperties(chain: Chain, options: Options, constants: Constants): Asked[] {
  const file = propertyFile(options);
  const scope = new PropertyScope(chain, file, constants);
  return questionsOf(chain, file, options).map(({ text, syntax }) => {
    try {
      return { text, query: scope.resolve(syntax()) };
    } catch (error) {
      if (error instanceof InputError) return { text, query: error };
      throw error;
    }
  });
}
