import { InputError } from "../../base/errors.js";
import { type Expression, variable } from "../../base/expression.js";
import { listed, quoted } from "../../base/wording.js";
import { completionOf } from "../../engines/nets/final-marking.js";
import type { NetModel, Task } from "../../engines/nets/model.js";
import type { Marking, Net } from "../../engines/nets/net.js";

export const SOUNDNESS = ["sound", "option-to-complete", "proper-completion", "no-dead-tasks"];
const WITHOUT_AN_END = ["no-deadlock", "no-dead-tasks", "safe", "live"];

/** A net that stands for itself. It completes in any of `finals`, or else at its sinks. */
export function plainModel(net: Net, finals: Marking[] = [], tasks = transitionsAsTasks(net)): NetModel {
  const completion = completionOf(net, finals);
  const model = {
    net,
    completion,
    tasks,
    usual: completion ? SOUNDNESS : WITHOUT_AN_END,
    resolve: placeResolver(net),
    restsWhenComplete: false,
  };
  const hasSeveralFinals = !completion?.final && finals.some((final) => final.some(Boolean));
  if (!completion || hasSeveralFinals) return model;
  return {
    ...model,
    reduce: async (mode) =>
      mode === "reset" || mode === "both"
        ? (await import("../../engines/nets/reduction/reduce-net.js")).reduceNet(model)
        : { model, rules: [] },
  };
}

function transitionsAsTasks({ transitions }: Net): Task[] {
  return transitions.map(({ id, name, line, column }, index) => ({ id, name, line, column, starts: [index] }));
}

/** Finds a place by its id or, failing that, by a name that it alone has. */
export function placeResolver({ places }: Net): (name: string) => Expression | undefined {
  return (name) => {
    const byId = places.findIndex(({ id }) => id === name);
    if (byId >= 0) return variable(byId);
    const named = [...places.keys()].filter((place) => places[place].name === name);
    if (named.length <= 1) return named.length === 1 ? variable(named[0]) : undefined;
    const ids = named.map((place) => quoted(places[place].id));
    throw new InputError(`several places are called ${quoted(name)}; use the id ${listed(ids, "or")}`);
  };
}
