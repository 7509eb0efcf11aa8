import { InputError } from "../../base/errors.js";
import { type Expression, int, type ValueType, variable } from "../../base/expression.js";
import { quoted } from "../../base/wording.js";
import type { Chain, Command, RewardStructure, Update, Variable } from "../../engines/chains/chain.js";
import { composed } from "./composition.js";
import type { Constants } from "./constants.js";
import { Names, Renaming } from "./names.js";
import type { ModuleOutline, Outline } from "./outline.js";
import { withoutRounding } from "./rounding.js";
import { type CommandSyntax, itemsOf, type RewardsSyntax, type VariableSyntax } from "./syntax.js";
import { constantValue, expectType } from "./typing.js";

interface Declared {
  name: string;
  index: number;
  syntax: VariableSyntax;
  /** Absent for a global variable. */
  owner?: ModuleOutline;
  renaming?: Renaming;
}

/** The Chain of a model, once its open constants have values. */
export function lower(outline: Outline, constants: Constants): Chain {
  const chain = new Lowering(outline, constants).chain();
  const [system, another] = itemsOf(outline.items, "system");
  if (another) throw new InputError("a model may have only one system block", another.at);
  return system ? composed(chain, system.value, system.at) : chain;
}

class Lowering {
  private readonly names: Names;
  private readonly declared = new Map<string, Declared>();
  private readonly renamings = new Map<ModuleOutline, Renaming | undefined>();

  constructor(
    private readonly outline: Outline,
    constants: Constants,
  ) {
    this.names = new Names(constants);
    for (const declaration of itemsOf(outline.items, "constant", "formula")) this.names.declare(declaration);
    for (const global of itemsOf(outline.items, "global")) this.declareVariable(global);
    for (const module of outline.modules) {
      this.renamings.set(module, module.pairs && new Renaming(module.pairs));
      for (const syntax of module.variables) this.declareVariable(syntax, module);
    }
  }

  chain(): Chain {
    const { kind, items, modules } = this.outline;
    const definitions = itemsOf(items, "constant", "formula").map(({ name, at }) => ({
      name,
      value: this.names.resolve({ kind: "name", name, at }),
    }));
    const variables = [...this.declared.values()].map((declared) => this.variable(declared));
    return {
      kind,
      variables,
      initial: this.initial(variables),
      modules: modules.map((module) => ({
        name: module.name,
        commands: module.commands.map((command) => this.command(command, module)),
      })),
      labels: itemsOf(items, "label").map(({ name, value, at }) => {
        if (name === "init" || name === "deadlock") throw new InputError(`the label "${name}" is built in`, at);
        return { name, value: this.typed(value, "bool", "a label") };
      }),
      definitions,
      rewards: itemsOf(items, "rewards").map((structure) => this.rewards(structure)),
    };
  }

  private declareVariable(syntax: VariableSyntax, owner?: ModuleOutline): void {
    const renaming = owner && this.renamings.get(owner);
    const name = renaming?.apply(syntax.name) ?? syntax.name;
    const index = this.declared.size;
    this.names.define(name, variable(index, syntax.type), syntax.at);
    this.declared.set(name, { name, index, syntax, owner, renaming });
  }

  private typed(value: Expression, type: ValueType, role: string, renaming?: Renaming): Expression {
    return this.names.compiled(expectType(this.names.resolve(value, renaming), type, role));
  }

  private variable({ name, syntax: { type, range, at }, renaming }: Declared): Variable {
    const whole = type === "bool" ? [0, 1] : [-(2 ** 31), 2 ** 31 - 1];
    const [low, high] =
      range?.map((end) => constantValue(this.names.resolve(end, renaming), "int", `a bound of ${name}`)) ?? whole;
    if (low > high) throw new InputError(`the range of ${name}, [${low}..${high}], is empty`, at);
    return { name, type, low, high };
  }

  private initial(variables: Variable[]): Chain["initial"] {
    const [block, another] = itemsOf(this.outline.items, "init");
    if (another) throw new InputError("a model may have only one init block", another.at);
    const values = [...this.declared.values()].map(({ name, index, syntax, renaming }) => {
      const { type, low, high } = variables[index];
      if (!syntax.initial) return syntax.range ? low : 0;
      if (block) throw new InputError(`${name} cannot have an initial value beside an init block`, syntax.at);
      const value = constantValue(this.names.resolve(syntax.initial, renaming), type, `the initial value of ${name}`);
      if (value >= low && value <= high) return value;
      throw new InputError(`${name} starts at ${value}, outside its range [${low}..${high}]`, syntax.at);
    });
    return block ? { ...this.typed(block.value, "bool", "an init block"), at: block.at } : [{ probability: 1, values }];
  }

  private command(syntax: CommandSyntax, module: ModuleOutline): Command {
    const renaming = this.renamings.get(module);
    const weightRole = this.outline.kind === "dtmc" ? "a probability" : "a rate";
    const command: Command = {
      ...(syntax.action !== undefined && { action: renaming?.apply(syntax.action) ?? syntax.action }),
      guard: this.typed(syntax.guard, "bool", "a guard", renaming),
      branches: syntax.branches.map(({ weight, updates }) => {
        const written = new Set<string>();
        return {
          weight: weight ? this.typed(weight, "double", weightRole, renaming) : int(1),
          updates: updates.map(({ name: original, value, at }): Update => {
            const name = renaming?.apply(original) ?? original;
            const target = this.declared.get(name);
            if (!target) throw new InputError(`${quoted(name)} is no variable`, at);
            const refusal = written.has(name) ? "twice at once" : refusalToWrite(target, module, syntax);
            if (refusal) throw new InputError(`${name} cannot be updated ${refusal}`, at);
            written.add(name);
            const role = `the new value of ${name}`;
            return { variable: target.index, value: this.typed(value, target.syntax.type, role, renaming), at };
          }),
        };
      }),
      at: syntax.at,
    };
    return this.outline.kind === "dtmc" ? { ...command, branches: withoutRounding(command.branches) } : command;
  }

  private rewards({ name, items }: RewardsSyntax): RewardStructure {
    const structure: RewardStructure = { name, states: [], transitions: [] };
    for (const { transition, guard, value } of items) {
      const item = { guard: this.typed(guard, "bool", "a guard"), value: this.typed(value, "double", "a reward") };
      if (transition) structure.transitions.push({ ...item, ...transition });
      else structure.states.push(item);
    }
    return structure;
  }
}

function refusalToWrite({ owner }: Declared, module: ModuleOutline, { action }: CommandSyntax): string | undefined {
  if (owner) return owner === module ? undefined : `outside its module, ${owner.name}`;
  return action === undefined ? undefined : "by a command with an action, since it is global";
}
