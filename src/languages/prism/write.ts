// Writes a Chain in the PRISM language.
import type { Expression } from "../../base/expression.js";
import type { Chain, Command, InitialState, RewardStructure } from "../../engines/chains/chain.js";
import { initialCondition } from "../../engines/chains/derived.js";

/** The formula that gives each state of an init block its probability. PRISM itself has no initial distributions. */
export const INITIAL_PROBABILITY = "initial_probability";

const RESERVED = new Set(
  `A bool C clock const ctmc double dtmc E endinit endinvariant endmodule endobservables endrewards endsystem F false filter
  formula func G global I init int invariant label max mdp min module nondeterministic observable observables of P Pmax
  Pmin pomdp popta prob probabilistic pta R rate rewards Rmax Rmin S stochastic system true U W X`.split(/\s+/),
);
const SPELLINGS: Record<string, string> = { "==": "=", "&&": "&", "||": "|" };
/** From loosest to tightest. */
const LEVELS = [
  ["?"],
  ["||"],
  ["&&"],
  ["!"],
  ["==", "!="],
  ["<", "<=", ">", ">="],
  ["+", "-"],
  ["*", "/"],
  ["negative"],
];
const levelOf = (operator: string): number => LEVELS.findIndex((operators) => operators.includes(operator));

/** A name in quotes, as this reader takes it. */
export function quotedName(name: string): string {
  return `"${name.replace(/["\\]/g, "\\$&")}"`;
}

/** Turns names into distinct identifiers, which is all that PRISM allows even in quotes. */
class Identifiers {
  private readonly chosen = new Map<string, string>();
  private readonly taken: Set<string>;

  /** Names that are identifiers already stay as they are. */
  constructor(names: string[], builtIn: string[] = []) {
    this.taken = new Set([...RESERVED, ...builtIn]);
    for (const name of names) if (/^[A-Za-z_]\w*$/.test(name)) this.of(name);
  }

  of(name: string): string {
    if (!this.chosen.has(name)) {
      const base = name
        .normalize("NFKD")
        .replace(/\p{M}/gu, "")
        .replace(/\W+/g, "_")
        .replace(/^(?=\d|$)/, "_");
      let identifier = base;
      for (let number = 2; this.taken.has(identifier); number++) identifier = `${base}_${number}`;
      this.taken.add(identifier);
      this.chosen.set(name, identifier);
    }
    return this.chosen.get(name)!;
  }

  /** A comment that gives the original, if the identifier differs from it. */
  remark(name: string): string {
    return this.of(name) === name ? "" : ` // ${JSON.stringify(name)}`;
  }
}

export function writeChain(chain: Chain): string {
  return new Writer(chain).lines().join("\n").trimEnd().concat("\n");
}

class Writer {
  private readonly names: Identifiers;
  private readonly others = new Identifiers([]);
  private readonly start?: number[];

  constructor(private readonly chain: Chain) {
    this.names = new Identifiers([...chain.variables, ...chain.definitions].map(({ name }) => name));
    if (Array.isArray(chain.initial) && chain.initial.length === 1) this.start = chain.initial[0].values;
  }

  lines(): string[] {
    const { kind, definitions, modules, labels, rewards } = this.chain;
    const labelNames = new Identifiers(
      labels.map(({ name }) => name),
      ["deadlock"],
    );
    const owners = this.owners();
    const declarations = (owner: number | undefined, prefix: string): string[] =>
      owners.flatMap((each, index) => (each === owner ? [prefix + this.declaration(index)] : []));
    const sections = [
      [kind],
      definitions.map(({ name, value }) => {
        const head = value.kind === "literal" ? `const ${value.type}` : "formula";
        return `${head} ${this.names.of(name)} = ${this.text(value)};`;
      }),
      declarations(undefined, "global "),
      ...modules.map(({ name, commands }, index) => [
        `module ${this.others.of(name)}`,
        ...declarations(index, "  "),
        ...commands.map((command) => `  ${this.command(command)}`),
        "endmodule",
      ]),
      this.initial(),
      labels.map(
        ({ name, value }) => `label "${labelNames.of(name)}" = ${this.text(value)};${labelNames.remark(name)}`,
      ),
      ...rewards.map((structure) => this.rewards(structure)),
    ];
    return sections.flatMap((section) => (section.length > 0 ? [...section, ""] : []));
  }

  // A variable belongs to the module that writes it, and is global if several do.
  private owners(): (number | undefined)[] {
    const writers = this.chain.variables.map(() => new Set<number>());
    this.chain.modules.forEach(({ commands }, module) => {
      for (const { updates } of commands.flatMap(({ branches }) => branches))
        for (const { variable } of updates) writers[variable].add(module);
    });
    return writers.map((modules) => (modules.size > 1 ? undefined : ([...modules][0] ?? 0)));
  }

  private declaration(index: number): string {
    const { name, type, low, high } = this.chain.variables[index];
    const domain = type === "bool" ? "bool" : low === -(2 ** 31) ? "int" : `[${low}..${high}]`;
    const initial = this.start ? ` init ${this.text({ kind: "literal", type, value: this.start[index] })}` : "";
    return `${this.names.of(name)} : ${domain}${initial};`;
  }

  private initial(): string[] {
    const { chain } = this;
    if (this.start) return [];
    const block = `init ${this.text(initialCondition(chain))} endinit`;
    if (!Array.isArray(chain.initial) || chain.definitions.some(({ name }) => name === INITIAL_PROBABILITY))
      return [block];
    const term = (state: InitialState): string =>
      `(${this.text(initialCondition({ ...chain, initial: [state] }))} ? ${state.probability} : 0)`;
    return [
      `// In PRISM, ask for a value over this distribution as filter(sum, ${INITIAL_PROBABILITY} * P=? [ ... ], "init").`,
      `formula ${INITIAL_PROBABILITY} = ${chain.initial.map(term).join(" + ")};`,
      block,
    ];
  }

  private action(action?: string): string {
    return `[${action === undefined ? "" : this.others.of(action)}]`;
  }

  private command({ action, guard, branches }: Command): string {
    const outcomes = branches.map(({ weight, updates }) => {
      const changes = updates.map(({ variable, value }) => `(${this.variableName(variable)}'=${this.text(value)})`);
      return `${this.text(weight, levelOf("*"))} : ${changes.join(" & ") || "true"}`;
    });
    return `${this.action(action)} ${this.text(guard)} -> ${outcomes.join(" + ")};`;
  }

  private rewards({ name, states, transitions }: RewardStructure): string[] {
    const item = (guard: Expression, value: Expression): string =>
      `${this.text(guard, levelOf("||"))} : ${this.text(value)};`;
    return [
      name === undefined ? "rewards" : `rewards "${this.others.of(name)}"${this.others.remark(name)}`,
      ...states.map(({ guard, value }) => `  ${item(guard, value)}`),
      ...transitions.map(({ action, guard, value }) => `  ${this.action(action)} ${item(guard, value)}`),
      "endrewards",
    ];
  }

  private variableName(index: number): string {
    return this.names.of(this.chain.variables[index].name);
  }

  // In parentheses if it binds more loosely than `least`.
  private text(node: Expression, least = 0): string {
    const at = (level: number, text: string): string => (level < least ? `(${text})` : text);
    switch (node.kind) {
      case "variable":
        return this.variableName(node.index);
      case "unary": {
        const level = levelOf(node.operator === "!" ? "!" : "negative");
        return at(level, node.operator + this.text(node.operands[0], LEVELS.length));
      }
      case "binary": {
        const level = levelOf(node.operator);
        const isLogical = level < levelOf("!");
        const [left, right] = node.operands.map((operand, side) =>
          this.text(operand, isLogical ? level : level + side),
        );
        return at(level, [left, SPELLINGS[node.operator] ?? node.operator, right].join(isLogical ? " " : ""));
      }
      case "conditional": {
        const [test, ifTrue, ifFalse] = node.operands.map((operand) => this.text(operand, 1));
        return at(0, `${test} ? ${ifTrue} : ${ifFalse}`);
      }
      case "call":
        return `${node.name}(${node.operands.map((operand) => this.text(operand)).join(", ")})`;
      default:
        return literalText(node as Extract<Expression, { kind: "literal" }>);
    }
  }
}

function literalText({ type, value }: Extract<Expression, { kind: "literal" }>): string {
  if (type === "bool") return String(value === 1);
  if (!Number.isFinite(value)) return `(${Math.sign(value) || 0}/0)`;
  const digits = type === "double" && /^-?\d+$/.test(String(value)) ? `${value}.0` : String(value);
  return value < 0 ? `(${digits})` : digits;
}
