import { InputError } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import type { Location } from "../../base/report.js";
import { grouped, quoted } from "../../base/wording.js";
import type { Constants } from "./constants.js";
import type { Declaration } from "./syntax.js";
import { constantValue, type Operation, typed } from "./typing.js";

const DEEPEST_NESTING = 400;
const LARGEST_EXPRESSION = 200_000;
const LARGEST_MODEL = 1_000_000;

/** The pairs of a renamed module, with the formulas that were expanded under them. */
export class Renaming {
  readonly expanded = new Map<string, Expression>();

  constructor(readonly pairs: ReadonlyMap<string, string> = new Map()) {}

  apply(name: string): string {
    return this.pairs.get(name) ?? name;
  }
}

/** Gives labels, queries, filters and path operators their meaning, which they have only in a property. */
export type PropertyResolver = (node: Expression) => Expression | undefined;

/** The constants, formulas and variables in scope. It resolves names, checks types and folds constants. */
export class Names {
  private readonly declarations = new Map<string, Declaration>();
  private readonly values = new Map<string, Expression>();
  private readonly underWay = new Set<string>();
  private readonly extents = new Map<Expression, { size: number; depth: number }>();
  private readonly unrenamed = new Renaming();
  private depth = 0;
  private compiledTerms = 0;

  constructor(
    private readonly given: Constants,
    private readonly resolveInProperty?: PropertyResolver,
  ) {}

  /** Adds a constant or formula, which is resolved on first use. */
  declare(declaration: Declaration): void {
    const { name, value, at } = declaration;
    this.claim(name, at);
    if (value && this.given.has(name)) {
      throw new InputError(`${quoted(name)} already has a value, so --const cannot give it one`, at);
    }
    this.declarations.set(name, declaration);
  }

  /** Adds a name whose meaning is known. */
  define(name: string, value: Expression, at?: Location): void {
    this.claim(name, at);
    this.values.set(name, value);
  }

  resolve(node: Expression, renaming = this.unrenamed): Expression {
    try {
      if (++this.depth > DEEPEST_NESTING) throw tooDeep(node);
      if (node.kind === "name") return this.placed(this.lookUp(node.name, node.at, renaming), node.at);
      if (node.kind === "literal" && node.type === "int" && node.value >= 2 ** 31) {
        throw new InputError("this whole number does not fit in 32 bits; write it with a decimal point", node.at);
      }
      const special = this.resolveInProperty?.(node);
      if (special) return this.measured(special);
      if (!("operands" in node)) return node;
      const operands = node.operands.map((operand) => this.resolve(operand, renaming));
      return this.measured(typed(copyOf(node, { operands }) as Operation));
    } finally {
      this.depth--;
    }
  }

  /** Counts a resolved expression as part of the model's code, in which each use of a formula is a copy. */
  compiled(node: Expression): Expression {
    this.compiledTerms += this.extents.get(node)?.size ?? 1;
    if (this.compiledTerms <= LARGEST_MODEL) return node;
    throw new InputError(
      `with its formulas expanded, the model has more than ${grouped(LARGEST_MODEL)} terms`,
      node.at,
    );
  }

  /** Lets an expression that is derived from the model, and so no larger than it, count as one term. */
  asOneTerm(node: Expression): Expression {
    this.extents.set(node, { size: 1, depth: 1 });
    return node;
  }

  /** Resolves a definition, and refuses one that leads back to itself. */
  withoutCycle(name: string, at: Location | undefined, resolve: () => Expression): Expression {
    if (this.underWay.has(name)) throw new InputError(`${quoted(name)} is defined in terms of itself`, at);
    this.underWay.add(name);
    try {
      return resolve();
    } finally {
      this.underWay.delete(name);
    }
  }

  private claim(name: string, at?: Location): void {
    if (this.declarations.has(name) || this.values.has(name)) {
      throw new InputError(`the name ${quoted(name)} is declared twice`, at);
    }
  }

  // A formula is expanded before a module is renamed, so the renaming reaches its insides.
  private lookUp(written: string, at: Location | undefined, renaming: Renaming): Expression {
    const formula = this.declarations.get(written);
    if (formula?.item === "formula") {
      const { expanded } = renaming;
      if (!expanded.has(written)) {
        expanded.set(
          written,
          this.withoutCycle(written, at, () => this.resolve(formula.value, renaming)),
        );
      }
      return expanded.get(written)!;
    }
    const name = renaming.apply(written);
    const declaration = this.declarations.get(name);
    if (declaration?.item === "formula") return this.lookUp(name, at, this.unrenamed);
    if (declaration?.item === "constant" && !this.values.has(name)) {
      this.values.set(
        name,
        this.withoutCycle(name, at, () => this.constant(declaration)),
      );
    }
    const value = this.values.get(name);
    if (!value) throw new InputError(`${quoted(name)} is no variable, constant or formula`, at);
    return value;
  }

  private constant({ name, type, value, at }: Extract<Declaration, { item: "constant" }>): Expression {
    const given = this.given.get(name);
    if (!value && given === undefined) {
      throw new InputError(`the constant ${quoted(name)} has no value; give it one with --const ${name}=VALUE`, at);
    }
    const resolved = value ? this.resolve(value) : { ...literalOf(given!), at };
    return { kind: "literal", type, value: constantValue(resolved, type, `the value of ${name}`) };
  }

  // An error about a leaf should point at its use.
  private placed(value: Expression, at?: Location): Expression {
    return "operands" in value ? value : copyOf(value, { at });
  }

  // Formulas that use each other can expand to a tree of any size.
  private measured(node: Expression): Expression {
    if (!("operands" in node) || this.extents.has(node)) return node;
    const extent = { size: 1, depth: 1 };
    for (const operand of node.operands) {
      const { size, depth } = this.extents.get(this.measured(operand)) ?? { size: 1, depth: 0 };
      extent.size += size;
      extent.depth = Math.max(extent.depth, depth + 1);
    }
    if (extent.depth > DEEPEST_NESTING) throw tooDeep(node);
    if (extent.size > LARGEST_EXPRESSION) {
      throw new InputError(`this expression expands to more than ${grouped(LARGEST_EXPRESSION)} terms`, node.at);
    }
    this.extents.set(node, extent);
    return node;
  }
}

// V8 gives each spread copy a hidden class of its own once it gains a field, which doubles a large model's memory.
const copyOf = (node: Expression, changes: object): Expression => Object.assign({}, node, changes);

export function literalOf(value: number | boolean): Expression {
  const type = typeof value === "boolean" ? "bool" : value === (value | 0) ? "int" : "double";
  return { kind: "literal", type, value: Number(value) };
}

function tooDeep({ at }: Expression): InputError {
  return new InputError(`this expression is nested more than ${DEEPEST_NESTING} deep`, at);
}
