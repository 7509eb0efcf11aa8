import { InputError } from "../../base/errors.js";
import { flatten } from "../../base/expression.js";
import type { Outcome } from "../../base/report.js";
import { quoted } from "../../base/wording.js";
import type { Chain } from "../../engines/chains/chain.js";
import { initialStates, weighted } from "../../engines/chains/initial.js";
import type { Context } from "../../runtime/platform.js";
import type { NotationModule } from "../notation.js";
import type { Options } from "../options.js";
import { constantPoints, type Constants } from "./constants.js";
import { lower } from "./lower.js";
import { type Outline, outlineOf } from "./outline.js";
import { itemsOf, parseModel } from "./syntax.js";
import { INITIAL_PROBABILITY, writeChain } from "./write.js";

export const read: NotationModule["read"] = async (source, options, context) => {
  const outline = outlineOf(parseModel(await source.text()));
  const chain = async (constants = onlyPoint(options)): Promise<Chain> =>
    withDistribution(lower(outline, constants), context);
  return {
    notes: {},
    summary: () => summaryOf(outline),
    chain,
    draw: async () => (await import("./draw.js")).drawChain(chain, context),
  };
};

export const write: NotationModule["write"] = async (contents) => {
  if (!contents.chain) throw new InputError("only a Markov chain or a log can be written in the PRISM language");
  return { text: writeChain(await contents.chain()) };
};

function onlyPoint(options: Options): Constants {
  const [point, another] = constantPoints(options);
  if (another) throw new InputError("only check can sweep a constant; give each a single value");
  return point;
}

// Reads back the initial distribution that the writer left in a formula.
function withDistribution(chain: Chain, { budget }: Context): Chain {
  const formula = chain.definitions.find(({ name }) => name === INITIAL_PROBABILITY);
  if (!formula || Array.isArray(chain.initial)) return chain;
  const initial = weighted(initialStates(chain, budget), flatten(formula.value, "+"), budget);
  const sum = initial.reduce((total, { probability }) => total + (probability >= 0 ? probability : NaN), 0);
  if (Math.abs(sum - 1) <= 1e-9) return { ...chain, initial };
  throw new InputError(`${quoted(INITIAL_PROBABILITY)} must add up to 1 over the initial states`, formula.value.at);
}

function summaryOf({ kind, modules, items }: Outline): Outcome {
  const open = itemsOf(items, "constant").filter(({ value }) => !value);
  const actions = modules.flatMap(({ commands, pairs }) =>
    commands.flatMap(({ action }) => (action ? [pairs?.get(action) ?? action] : [])),
  );
  const labels = itemsOf(items, "label").map(({ name }) => name);
  const rewards = itemsOf(items, "rewards").map(({ name }, index) => name ?? `${index + 1}`);
  const counts = {
    modules: modules.length,
    variables: modules.reduce((sum, { variables }) => sum + variables.length, itemsOf(items, "global").length),
    commands: modules.reduce((sum, { commands }) => sum + commands.length, 0),
    actions: new Set(actions).size,
  };
  const lists = { labels, "reward-structures": rewards, "open-constants": open.map(({ name }) => name) };
  return {
    results: [
      { property: "type", value: kind },
      ...Object.entries(counts).map(([property, value]) => ({ property, value })),
      ...Object.entries(lists).map(([property, names]) => ({
        property,
        value: names.length,
        ...(names.length > 0 && { details: { named: names.join(", ") } }),
      })),
    ],
  };
}
