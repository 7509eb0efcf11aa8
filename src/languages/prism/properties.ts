// Resolves PCTL and CSL properties against a Chain.
import { InputError } from "../../base/errors.js";
import { bool, type Expression, type TimeBound, variable } from "../../base/expression.js";
import { listed, quoted } from "../../base/wording.js";
import type { Chain } from "../../engines/chains/chain.js";
import { deadlockCondition, initialCondition } from "../../engines/chains/derived.js";
import { FILTERS } from "../../engines/chains/filters.js";
import { real } from "../../engines/chains/types.js";
import type { Constants } from "./constants.js";
import { literalOf, Names } from "./names.js";
import { type Declaration, itemsOf, type PropertySyntax } from "./syntax.js";
import { constantValue, expectType } from "./typing.js";

type Node<Kind> = Extract<Expression, { kind: Kind }>;

const FILTER_SPELLINGS: Record<string, string> = { "+": "sum", "&": "forall", "|": "exists" };

/**
 * What a property may name: all that the chain defines, the declarations of a properties file, and any other constant
 * that is given. In a resolved property, bounds and thresholds are literals and `reward` indexes the chain's rewards.
 */
export class PropertyScope {
  private readonly names: Names;
  private readonly labels = new Map<string, () => Expression>();

  constructor(
    private readonly chain: Chain,
    items: (Declaration | PropertySyntax)[],
    constants: Constants,
  ) {
    this.names = new Names(constants, (node) => this.resolveSpecial(node));
    const declarations = itemsOf(items, "constant", "formula");
    chain.variables.forEach(({ name, type }, index) => this.names.define(name, variable(index, type)));
    for (const { name, value } of chain.definitions) this.names.define(name, value);
    for (const declaration of declarations) this.names.declare(declaration);
    const declared = new Set([...chain.definitions, ...declarations].map(({ name }) => name));
    for (const [name, value] of constants) if (!declared.has(name)) this.names.define(name, literalOf(value));

    this.labels
      .set("init", () => initialCondition(chain))
      .set("deadlock", () => this.names.asOneTerm(deadlockCondition(chain)));
    for (const { name, value } of chain.labels) this.labels.set(name, () => value);
    for (const { item, name, value, at } of itemsOf(items, "label", "property")) {
      if (name === undefined || (item === "property" && this.labels.has(name))) continue;
      if (this.labels.has(name)) throw new InputError(`there is already a label ${quoted(name)}`, at);
      let resolved: Expression | undefined;
      this.labels.set(name, () => (resolved ??= this.names.withoutCycle(`"${name}"`, at, () => this.resolve(value))));
    }
  }

  resolve(property: Expression): Expression {
    return withoutPaths(this.names.resolve(property));
  }

  private resolveSpecial(node: Expression): Expression | undefined {
    if (node.kind === "label") return this.label(node);
    if (node.kind === "query") return this.query(node);
    if (node.kind === "call" && node.name.startsWith("filter ")) return this.filter(node);
    if (node.kind !== "temporal") return undefined;
    const role = `an operand of ${node.operator}`;
    const operands = node.operands.map((operand) => expectType(this.names.resolve(operand), "bool", role));
    return { ...node, operands, bound: node.bound && this.bound(node.bound, node) };
  }

  private label({ name, at }: Node<"label">): Expression {
    const value = this.labels.get(name);
    if (value) return value();
    const all = [...this.labels.keys()].reverse();
    const plain = (text: string): string =>
      text
        .normalize()
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]/gu, "");
    const similar = all.filter((label) => plain(label).includes(plain(name)));
    const spelt = (labels: string[], conjunction: string): string =>
      listed(
        labels.map((label) => `"${label}"`),
        conjunction,
      );
    const help = similar.length > 0 ? `did you mean ${spelt(similar, "or")}?` : `the labels are ${spelt(all, "and")}`;
    throw new InputError(`there is no label "${name}"; ${help}`, at);
  }

  private query(node: Node<"query">): Expression {
    const { operator, threshold, at } = node;
    const operand = expectType(this.names.resolve(node.operands[0]), "bool", `the operand of ${operator}`);
    const query = { ...node, operands: [operator === "S" ? withoutPaths(operand) : operand] };
    if (operator === "R") query.reward = this.rewardIndex(node);
    if (!threshold) return query;
    const value = constantValue(this.names.resolve(threshold.value), "double", "a threshold");
    if (operator === "R" ? !(value >= 0) : !(value >= 0 && value <= 1)) {
      throw new InputError(
        `the threshold of ${operator} must be ${operator === "R" ? "0 or more" : "from 0 to 1"}`,
        at,
      );
    }
    return { ...query, threshold: { comparison: threshold.comparison, value: real(value) } };
  }

  private rewardIndex({ reward, at }: Node<"query">): number {
    const { rewards } = this.chain;
    if (rewards.length === 0) throw new InputError("the model has no rewards", at);
    if (reward === undefined) return 0;
    if (typeof reward === "string") {
      const index = rewards.findIndex(({ name }) => name === reward);
      if (index >= 0) return index;
      const known = listed(rewards.map(({ name }, place) => (name === undefined ? `{${place + 1}}` : `{"${name}"}`)));
      throw new InputError(`there is no reward structure "${reward}"; the model has ${known}`, at);
    }
    // Until it is resolved, the number of a structure is an expression.
    const number = constantValue(this.names.resolve(reward as unknown as Expression), "int", "a reward's number");
    if (number >= 1 && number <= rewards.length) return number - 1;
    throw new InputError(`there is no reward structure ${number}; they are numbered from 1 to ${rewards.length}`, at);
  }

  // The result is closed at both ends, but for an open start in continuous time.
  private bound({ from, to, openFrom, openTo }: TimeBound, { at }: Expression): TimeBound {
    const discrete = this.chain.kind === "dtmc";
    const time = (end: Expression): number => {
      const value = constantValue(this.names.resolve(end), "double", "a bound");
      if (!(value >= 0 && value < Infinity)) throw new InputError(`a bound cannot be ${value}`, at);
      if (discrete && !Number.isInteger(value))
        throw new InputError("in a DTMC a bound is a whole number of steps", at);
      return value;
    };
    const first = from ? time(from) + Number(discrete && openFrom === true) : 0;
    const last = to ? time(to) - Number(discrete && openTo === true) : Infinity;
    if (last < first || (!discrete && openTo && last === 0)) throw new InputError("this bound is empty", at);
    return { from: from && real(first), to: to && real(last), openFrom: !discrete && openFrom };
  }

  private filter({ name, operands, at }: Node<"call">): Expression {
    const written = name.slice("filter ".length);
    const operator = FILTER_SPELLINGS[written[0]] ?? written;
    const filter = FILTERS.get(operator);
    if (!filter)
      throw new InputError(`there is no filter ${quoted(written)}; use ${[...FILTERS.keys()].join(", ")}`, at);
    const [property, states = bool(true)] = operands.map((operand) => this.resolve(operand));
    if (filter.takes) expectType(property, filter.takes, `the property of filter ${operator}`);
    expectType(states, "bool", "the states of a filter");
    return { kind: "call", name: `filter ${operator}`, operands: [property, states], at };
  }
}

function withoutPaths(node: Expression): Expression {
  if (node.kind === "temporal") throw new InputError(`${node.operator} must stand inside P, R, E or A`, node.at);
  if ("operands" in node && node.kind !== "query") node.operands.forEach(withoutPaths);
  return node;
}
