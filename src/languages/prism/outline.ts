// What can be told of a model before its constants have values.
import { InputError } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { Chain } from "../../engines/chains/chain.js";
import { checkSize } from "../../engines/chains/size.js";
import { type CommandSyntax, itemsOf, type ModelItem, type VariableSyntax } from "./syntax.js";

/** A module as written, or another's text under a renaming. */
export interface ModuleOutline {
  name: string;
  variables: VariableSyntax[];
  commands: CommandSyntax[];
  pairs?: Map<string, string>;
}

export interface Outline {
  kind: Chain["kind"];
  modules: ModuleOutline[];
  items: ModelItem[];
}

const KINDS = new Map<string, Chain["kind"]>([
  ["dtmc", "dtmc"],
  ["probabilistic", "dtmc"],
  ["ctmc", "ctmc"],
  ["stochastic", "ctmc"],
]);

export function outlineOf(items: ModelItem[]): Outline {
  const kind = kindOf(items);
  const written = itemsOf(items, "module", "renaming");
  if (written.length === 0) throw new InputError("the model has no module", { line: 1, column: 1 });
  refuseRepeats(written, "module");
  refuseRepeats(itemsOf(items, "label"), "label");
  refuseRepeats(itemsOf(items, "rewards"), "reward structure");
  const bases = new Map(itemsOf(items, "module").map((module) => [module.name, module]));
  const modules = written.map((module): ModuleOutline => {
    if (module.item === "module") return module;
    const base = bases.get(module.base);
    if (!base) throw new InputError(`${quoted(module.base)} is no module that is written out in full`, module.at);
    const pairs = new Map(module.pairs);
    if (pairs.size < module.pairs.length) throw new InputError("this module renames one name twice", module.at);
    const kept = base.variables.find(({ name }) => !pairs.has(name));
    if (kept) throw new InputError(`this module must rename the variable ${quoted(kept.name)}`, module.at);
    return { ...base, name: module.name, pairs };
  });
  checkSize({ commands: modules.reduce((sum, { commands }) => sum + commands.length, 0) });
  checkSize({
    branches: modules.flatMap(({ commands }) => commands).reduce((sum, { branches }) => sum + branches.length, 0),
    variables: modules.reduce((sum, { variables }) => sum + variables.length, itemsOf(items, "global").length),
  });
  return { kind, modules, items };
}

function kindOf(items: ModelItem[]): Chain["kind"] {
  const [type, another] = itemsOf(items, "type");
  if (another) throw new InputError("the model's type is given twice", another.at);
  if (!type) {
    const message = "a model without a type is an MDP, and only DTMCs and CTMCs are supported; begin with dtmc or ctmc";
    throw new InputError(message, { line: 1, column: 1 });
  }
  const kind = KINDS.get(type.name);
  if (kind) return kind;
  const name = type.name === "nondeterministic" ? "MDP" : type.name.toUpperCase();
  throw new InputError(`${name} models are not supported, only DTMCs and CTMCs`, type.at);
}

function refuseRepeats(items: Pick<Extract<ModelItem, { item: "rewards" }>, "name" | "at">[], noun: string): void {
  const seen = new Set<string>();
  for (const { name, at } of items) {
    if (name === undefined) continue;
    if (seen.has(name)) throw new InputError(`there is already a ${noun} ${quoted(name)}`, at);
    seen.add(name);
  }
}
