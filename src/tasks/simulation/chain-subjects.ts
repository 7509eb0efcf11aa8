// Chains and nets, which both run in the chain sampler.
import { InputError } from "../../base/errors.js";
import { bool, type Expression, walk } from "../../base/expression.js";
import { quoted } from "../../base/wording.js";
import type { Chain } from "../../engines/chains/chain.js";
import { earningRate } from "../../engines/chains/derived.js";
import { initialStates } from "../../engines/chains/initial.js";
import type { NetModel } from "../../engines/nets/model.js";
import { guardOrJoins } from "../../engines/nets/or-joins.js";
import { chainOfNet } from "../../engines/simulation/net-chain.js";
import { ENDINGS } from "../../engines/simulation/query.js";
import type { ChainSimulation, Constants } from "../../engines/simulation/simulator.js";
import type { Contents } from "../../languages/notation.js";
import { PropertyScope } from "../../languages/prism/properties.js";
import { parseProperty } from "../../languages/prism/syntax.js";
import type { Context } from "../../runtime/platform.js";
import { chosenNet } from "../nets/choice.js";
import { checkAgainst, type Subject } from "./subject.js";

const MOST_USUAL_LABELS = 20;

export async function chainSubject(contents: Contents, constants: Constants, context: Context): Promise<Subject> {
  const values = Object.entries(constants).map(([name, value]) => {
    if (typeof value === "string")
      throw new InputError(`the constant ${quoted(name)} needs one number, or true or false`);
    return [name, value] as const;
  });
  const chain = await contents.chain!(new Map(values));
  const unknown = Object.keys(constants).find((name) => !chain.definitions.some((each) => each.name === name));
  if (unknown !== undefined) throw new InputError(`the model has no constant ${quoted(unknown)}`);
  if (!Array.isArray(chain.initial) && initialStates(chain, context.budget).length > 1) {
    throw new InputError("an init block of several states gives no distribution to sample");
  }
  const activities = chain.modules.flatMap(({ name, commands }) =>
    commands.map(({ action }, index) => action ?? `${name}.${index + 1}`),
  );
  const labels = chain.labels.map(({ name }) => name);
  const examples = [...chain.variables.map(({ name }) => name), ...labels];
  return {
    ...observing({ chain, activities, complete: bool(false) }, (name) => observationOf(chain, name), examples),
    usual: [...new Set([...labels.slice(0, MOST_USUAL_LABELS), "deadlock"])],
    context,
  };
}

export async function netSubject(models: NetModel[], scope: string | undefined, context: Context): Promise<Subject> {
  const model = chosenNet(models, scope);
  const net = await guardOrJoins(model.net, context);
  const activities = net.transitions.map(({ label = "" }) => label);
  const lowered = { chain: chainOfNet(net), activities, complete: model.completion?.complete ?? bool(false) };
  const resolve = (name: string): Expression | undefined => (ENDINGS.includes(name) ? undefined : model.resolve(name));
  const choice = models.length > 1 && scope === undefined && model.scope !== undefined;
  return {
    ...observing(
      lowered,
      resolve,
      net.places.map(({ name }) => name),
    ),
    usual: ["completed", "deadlock"],
    assumptions: [
      "whatever is enabled is equally likely to happen next",
      ...(choice ? [`the net is ${quoted(model.scope!)}; pick another with --net`] : []),
    ],
    context,
  };
}

function observing(
  lowered: Pick<ChainSimulation, "chain" | "activities" | "complete">,
  resolve: (name: string) => Expression | undefined,
  examples: string[],
): Pick<Subject, "simulation" | "checkObservation"> {
  const observations = new Map<string, Expression>();
  const has = (name: string): boolean => {
    const meaning = observations.get(name) ?? resolve(name);
    if (meaning) observations.set(name, meaning);
    return meaning !== undefined;
  };
  return { simulation: { kind: "chain", ...lowered, observations }, checkObservation: checkAgainst(has, examples) };
}

// A label, a reward structure, or any expression over the state.
function observationOf(chain: Chain, text: string): Expression | undefined {
  const label = chain.labels.find(({ name }) => name === text);
  if (label) return label.value;
  try {
    const value = new PropertyScope(chain, [], new Map()).resolve(parseProperty(text).value);
    let isOfState = true;
    walk(value, ({ kind }) => (isOfState &&= kind !== "query" && kind !== "temporal"));
    return isOfState ? value : undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const structure = chain.rewards.find(({ name }) => name === text);
    return structure && earningRate(chain, structure);
  }
}
