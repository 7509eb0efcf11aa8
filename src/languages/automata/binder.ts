// Lowers expressions over names, arrays, structs and quantifiers to expressions over a network's variables.
import { InputError } from "../../base/errors.js";
import { allOf, anyOf, binary, bool, type Expression, int, not, sumOf, variable } from "../../base/expression.js";
import { counted, grouped, quoted } from "../../base/wording.js";
import { constantOf } from "../../engines/timed/clauses.js";
import type { Network } from "../../engines/timed/network.js";
import { dottedName } from "./formulas.js";
import { allocate, type Meaning, Scope } from "./scope.js";
import type { Declarator, TypeSyntax } from "./syntax.js";
import {
  elementOf,
  isScalar,
  nodeOf,
  partsOf,
  type Place,
  sameShape,
  scalarsOf,
  sizeOf,
  type Type,
  WIDE,
} from "./types.js";

/** Where an expression stands. */
export interface Site {
  scope: Scope;
  /** Whether it may change the state, as an update may and a guard may not. */
  writes?: boolean;
}

type Node<Kind> = Expression & { kind: Kind };

const BUILT_IN_ARITY = new Map([
  ["abs", 1],
  ["min", 2],
  ["max", 2],
]);
const PLAIN_INT: Type = { kind: "int", least: -32768, most: 32767 };
const MOST_NODES = 1_000_000;
/** Copying or comparing one element takes about this many. */
const NODES_OF_AN_ELEMENT = 6;

export abstract class Binder {
  private nodes = 0;

  constructor(readonly network: Network) {}

  protected abstract call(node: Node<"call">, callee: Meaning & { kind: "function" }, site: Site): Meaning;

  expression(node: Expression, site: Site): Expression {
    this.spend(1, node);
    switch (node.kind) {
      case "literal":
        return node;
      case "unary":
        return folded({ ...node, operands: [this.expression(node.operands[0], site)] });
      case "binary":
        return this.binary(node, site);
      case "conditional": {
        const test = this.expression(node.operands[0], site);
        const branch = (index: number): Expression => this.expression(node.operands[index], site);
        return test.kind === "literal"
          ? branch(test.value ? 1 : 2)
          : { ...node, operands: [test, branch(1), branch(2)] };
      }
      case "quantifier": {
        const cases = this.valuesOf(node.operands[0], site).map((value) => {
          const scope = new Scope(site.scope).define(node.name, { kind: "value", value: int(value) });
          return this.expression(node.operands[1], { ...site, scope });
        });
        return folded({ forall: allOf, exists: anyOf, sum: sumOf }[node.operator](cases));
      }
      case "assignment":
        return this.assignment(node, site);
      default:
        return this.valueOf(this.meaning(node, site), node);
    }
  }

  constant(node: Expression, site: Site): number {
    const value = constantOf(this.expression(node, site));
    if (value === undefined) throw new InputError("a constant is needed here", node.at);
    return value;
  }

  place(node: Expression, site: Site): Place {
    const meaning = this.meaning(node, site);
    if (meaning.kind !== "place") throw new InputError("a variable is needed here", node.at);
    return meaning;
  }

  /** The type of a declared name. */
  typeOf({ type, sizes }: Pick<Declarator, "type" | "sizes">, site: Site): Type {
    return sizes.reduceRight(
      (of, size): Type => {
        const [first, last] = this.rangeOf(size, site) ?? [0, this.constant(size, site) - 1];
        if (last < first) throw new InputError("an array needs at least one element", size.at);
        return { kind: "array", of, first, length: last - first + 1 };
      },
      this.baseType(type, site),
    );
  }

  /** The first and last value of a range, which is written out or is the name of a type. */
  endsOf(range: Expression, site: Site): [number, number] {
    const ends = this.rangeOf(range, site);
    if (!ends || ends[1] - ends[0] >= 2 ** 16 - 1)
      throw new InputError("a range of at most 65,535 integers is needed here", range.at);
    return ends;
  }

  valuesOf(range: Expression, site: Site): number[] {
    const [first, last] = this.endsOf(range, site);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  }

  /** Stores a value of any shape. `from` is where the value is written. */
  store(target: Place, value: Expression, from: Site): Expression {
    const assign = (place: Place, source: Expression): Expression => {
      const isBool = place.type.kind === "int" && place.type.isBool;
      return {
        kind: "assignment",
        operands: [nodeOf(place), isBool ? folded(binary("!=", source, int(0))) : source],
        at: value.at,
      };
    };
    if (isScalar(target.type)) return assign(target, this.expression(value, from));
    if (value.kind === "conditional") {
      const [test, first, second] = value.operands;
      const operands = [this.expression(test, from), this.store(target, first, from), this.store(target, second, from)];
      return { ...value, operands } as Expression;
    }
    // Indexes are worked out once, since the copy may change what they read, as in "node = nodes[node.next]".
    const steps: Expression[] = [];
    const [to, source] = [target, this.place(value, from)].map((place) => {
      if (!place.offset) return place;
      const offset = allocate(this.network, "index", WIDE, "scratch", value.at);
      steps.push(assign(offset, place.offset));
      return { ...place, offset: variable(offset.first) };
    });
    const sources = this.alike(to, source, value);
    return sumOf([...steps, ...scalarsOf(to).map(([, part], index) => assign(part, sources[index]))].map(not));
  }

  /** Counts what is written out, since quantifiers, selections and calls multiply it. */
  protected spend(nodes: number, { at }: Expression): void {
    if ((this.nodes += nodes) <= MOST_NODES) return;
    throw new InputError(`the model has more than ${grouped(MOST_NODES)} terms once it is written out`, at);
  }

  protected meaning(node: Expression, site: Site): Meaning {
    const name = dottedName(node);
    const named = name === undefined ? undefined : site.scope.find(name);
    if (named) return named;
    if (node.kind === "name" || node.kind === "label")
      throw new InputError(`nothing is called ${quoted(node.name)}`, node.at);
    if (node.kind === "call") return this.callMeaning(node, site);
    if (node.kind === "member") {
      const owner = this.meaning(node.operands[0], site);
      const field = owner.kind === "place" && partsOf(owner).find(([suffix]) => suffix === `.${node.name}`)?.[1];
      const member = owner.kind === "process" ? owner.scope.own(node.name) : field;
      if (member) return member;
      throw new InputError(
        `there is no ${quoted(node.name)} in ${quoted(dottedName(node.operands[0]) ?? "this")}`,
        node.at,
      );
    }
    if (node.kind !== "index") return { kind: "value", value: this.expression(node, site) };
    const array = this.place(node.operands[0], site);
    // In TChecker every variable is an array, if only of one element.
    const single = isScalar(array.type) && constantOf(node.operands[1]) === 0;
    if (single) return array;
    if (array.type.kind !== "array") throw new InputError("only an array can be indexed", node.at);
    return elementOf(array, array.type, { ...this.expression(node.operands[1], site), at: node.at });
  }

  private callMeaning(node: Node<"call">, site: Site): Meaning {
    if (node.name.startsWith(".")) {
      const [owner, ...operands] = node.operands;
      const member = this.meaning({ kind: "member", name: node.name.slice(1), operands: [owner], at: node.at }, site);
      if (member.kind !== "function") throw new InputError(`${quoted(node.name.slice(1))} is no function`, node.at);
      return this.call({ ...node, operands }, member, site);
    }
    const callee = site.scope.find(node.name);
    if (callee?.kind === "function") return this.call(node, callee, site);
    if (node.name === "with unit") throw new InputError("this model's times have no unit", node.at);
    const operands = node.operands.map((operand) => this.expression(operand, site));
    const arity = BUILT_IN_ARITY.get(node.name);
    if (arity === operands.length) return { kind: "value", value: folded({ ...node, operands }) };
    if (arity) throw new InputError(`${node.name} takes ${counted(arity, "argument")}`, node.at);
    const instance = `${node.name}(${operands.map((operand) => constantOf(operand) ?? "...").join(",")})`;
    const process = site.scope.find(instance);
    if (!process) throw new InputError(`no function or process is called ${quoted(instance)}`, node.at);
    return process;
  }

  private valueOf(meaning: Meaning, node: Expression): Expression {
    if (meaning.kind === "value") return meaning.value;
    if (meaning.kind !== "place" || (meaning.type.kind !== "int" && meaning.type.kind !== "clock")) {
      throw new InputError(`${quoted(dottedName(node) ?? "this")} is not a number or a condition`, node.at);
    }
    const known = meaning.known && !meaning.offset;
    return { ...(known ? int(this.network.variables[meaning.first].initial[0]) : nodeOf(meaning)), at: node.at };
  }

  private binary(node: Node<"binary">, site: Site): Expression {
    const { operator, operands } = node;
    const first = this.meaning(operands[0], site);
    if (first.kind === "place" && !isScalar(first.type) && (operator === "==" || operator === "!=")) {
      const others = this.alike(first, this.place(operands[1], site), node);
      const same = allOf(
        scalarsOf(first).map(([, part], index) => binary("==", this.valueOf(part, node), others[index])),
      );
      return operator === "==" ? same : not(same);
    }
    const left = this.valueOf(first, operands[0]);
    // The right operand may have no meaning where the left one decides, as in "i > 0 && P(i - 1).busy".
    if (left.kind === "literal" && operator === (left.value ? "||" : "&&")) return bool(left.value !== 0);
    return folded({ ...node, operands: [left, this.expression(operands[1], site)] });
  }

  private alike(model: Place, other: Place, node: Expression): Expression[] {
    if (!sameShape(model.type, other.type)) throw new InputError("the two sides have different types", node.at);
    this.spend(NODES_OF_AN_ELEMENT * sizeOf(other.type), node);
    return scalarsOf(other).map(([, part]) => this.valueOf(part, node));
  }

  private assignment(node: Node<"assignment">, site: Site): Expression {
    const target = this.place(node.operands[0], site);
    if (target.readOnly || target.type.kind === "channel") throw new InputError("this cannot be assigned", node.at);
    if (!site.writes && this.network.variables[target.first].kind !== "scratch") {
      throw new InputError("a guard, invariant or formula cannot change a variable", node.at);
    }
    if (!node.operator) return this.store(target, node.operands[1], site);
    return { ...node, operands: [this.valueOf(target, node), this.expression(node.operands[1], site)] };
  }

  private rangeOf(node: Expression, site: Site): [number, number] | undefined {
    if (node.kind === "call" && node.name === "int") {
      return [this.constant(node.operands[0], site), this.constant(node.operands[1], site)];
    }
    if (node.kind === "name" && node.name === "bool") return [0, 1];
    const meaning = node.kind === "name" ? site.scope.find(node.name) : undefined;
    return meaning?.kind === "type" && meaning.type.kind === "int"
      ? [meaning.type.least, meaning.type.most]
      : undefined;
  }

  private baseType({ name, prefixes, range, fields, at }: TypeSyntax, site: Site): Type {
    if (fields)
      return { kind: "struct", fields: new Map(fields.map((field) => [field.name, this.typeOf(field, site)])) };
    if (range) {
      const [least, most] = range.map((end) => this.constant(end, site));
      if (least > most || least < -(2 ** 31) || most >= 2 ** 31)
        throw new InputError("the range is empty or too wide", at);
      return { kind: "int", least, most };
    }
    if (name === "int") return prefixes.includes("const") || prefixes.includes("wide") ? WIDE : PLAIN_INT;
    if (name === "bool") return { kind: "int", least: 0, most: 1, isBool: true };
    if (name === "clock") return { kind: "clock" };
    if (name === "chan")
      return { kind: "channel", urgent: prefixes.includes("urgent"), broadcast: prefixes.includes("broadcast") };
    const meaning = site.scope.find(name);
    if (meaning?.kind !== "type") throw new InputError(`no type is called ${quoted(name)}`, at);
    return meaning.type;
  }
}

// A division by zero is left for the run that meets it.
function folded(node: Expression): Expression {
  if (!("operands" in node) || !node.operands.every((operand) => operand.kind === "literal")) return node;
  if (node.kind === "binary" && ["div", "%"].includes(node.operator) && constantOf(node.operands[1]) === 0) return node;
  const value = constantOf(node);
  return value === undefined ? node : { ...int(value), at: node.at };
}
