import { group } from "d3-array";
import { InputError } from "../../base/errors.js";
import { type Expression, variable } from "../../base/expression.js";
import { listed, quoted } from "../../base/wording.js";
import { completionOf } from "../../engines/nets/final-marking.js";
import type { NetModel, Task } from "../../engines/nets/model.js";
import type { Element, Marking, Net } from "../../engines/nets/net.js";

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
    reduce: async (mode) => {
      const { reduceNet } = await import("../../engines/nets/reduction/reduce-net.js");
      return reduceNet(model, mode === "reset" || mode === "both" ? undefined : []);
    },
  };
}

function transitionsAsTasks({ transitions }: Net): Task[] {
  return transitions.map(({ id, name, line, column }, index) => ({ id, name, line, column, starts: [index] }));
}

const directories = new WeakMap<Element[], Record<"id" | "name", Map<string, number[]>>>();

/** The positions of the elements with this id or, if there is none, with this name. */
export function indexesCalled(elements: Element[], name: string): number[] {
  if (!directories.has(elements)) {
    const by = (key: "id" | "name"): Map<string, number[]> => group(elements.keys(), (index) => elements[index][key]);
    directories.set(elements, { id: by("id"), name: by("name") });
  }
  const directory = directories.get(elements)!;
  return directory.id.get(name) ?? directory.name.get(name) ?? [];
}

/** Finds a place by its id or, failing that, by a name that it alone has. */
export function placeResolver({ places }: Net): (name: string) => Expression | undefined {
  return (name) => {
    const named = indexesCalled(places, name);
    if (named.length <= 1) return named.length === 1 ? variable(named[0]) : undefined;
    const ids = named.map((place) => quoted(places[place].id));
    throw new InputError(`several places are called ${quoted(name)}; use the id ${listed(ids, "or")}`);
  };
}
