// Lowers declarations, statements and calls. No function recurses, so its parameters and locals are scratch variables.
import { InputError } from "../../base/errors.js";
import { binary, type Expression, int, variable } from "../../base/expression.js";
import { counted, quoted } from "../../base/wording.js";
import { contains } from "../../engines/timed/clauses.js";
import { assign, type Statement } from "../../engines/timed/network.js";
import { Binder, type Site } from "./binder.js";
import { allocate, type Meaning, Scope } from "./scope.js";
import type {
  FunctionSyntax,
  Initialiser,
  Parameter,
  StatementSyntax,
  TypedefSyntax,
  VariableSyntax,
} from "./syntax.js";
import { isScalar, partsOf, type Place, sameShape, scalarsOf, type Type, WIDE, within } from "./types.js";

interface Body extends Site {
  returns?: Type;
  /** Where an array or struct is returned. */
  result?: Place;
}

/** A function's body, and the scope of its parameters. */
interface Routine {
  call: Expression;
  scope: Scope;
  result?: Place;
}

const NODES_OF_A_CALL = 10;
const DEEPEST_CALL = 100;

export class ProgramBinder extends Binder {
  private readonly active = new Set<FunctionSyntax>();
  /** The routines of functions that deal only in copies, for guards and for updates. Any other call has its own. */
  private readonly shared = [new Map<Meaning, Routine>(), new Map<Meaning, Routine>()];

  /** Declares a variable or constant outside any function. Its initial value is written at `from`. */
  declare(syntax: VariableSyntax, scope: Scope, from: Site = { scope }): void {
    const { name, initial, at } = syntax;
    const known = syntax.type.prefixes.includes("const");
    const place = allocate(
      this.network,
      scope.prefix + name,
      this.typeOf(syntax, { scope }),
      known ? "scratch" : "state",
      at,
    );
    const values = initial
      ? this.pairs(place, initial).flatMap(([part, value]) => this.constants(part, value, from))
      : [];
    scalarsOf(place).forEach(([, { first, type }], index) => {
      const held = this.network.variables[first];
      const value = type.kind === "int" && type.isBool ? Number(Boolean(values[index])) : (values[index] ?? 0);
      if (type.kind === "clock" && value !== 0) throw new InputError("a clock starts at 0", at);
      if (value < held.least || value > held.most) {
        throw new InputError(`${quoted(held.name)} starts at ${value}, outside its range`, at);
      }
      held.initial = [value];
    });
    if (known) this.narrow(place);
    scope.define(name, { ...place, readOnly: known, known }, at);
  }

  declareType(syntax: TypedefSyntax, scope: Scope): void {
    scope.define(syntax.name, { kind: "type", type: this.typeOf(syntax, { scope }) }, syntax.at);
  }

  /** What a parameter that is passed by reference stands for. */
  reference(parameter: Parameter, type: Type, operand: Expression, from: Site): Place {
    const place = this.place(operand, from);
    if (!sameShape(type, place.type)) throw new InputError(`${quoted(parameter.name)} takes another type`, operand.at);
    return { ...place, readOnly: place.readOnly || parameter.type.prefixes.includes("const") };
  }

  statements(syntax: StatementSyntax[], outer: Body): Statement[] {
    const site = { ...outer, scope: new Scope(outer.scope) };
    return syntax.flatMap((statement) => this.statement(statement, site));
  }

  protected call(node: Expression & { kind: "call" }, callee: Meaning & { kind: "function" }, from: Site): Meaning {
    const { name, type, parameters } = callee.syntax;
    if (this.active.has(callee.syntax)) throw new InputError(`${quoted(name)} calls itself`, node.at);
    if (parameters.length !== node.operands.length) {
      throw new InputError(`${quoted(name)} takes ${counted(parameters.length, "argument")}`, node.at);
    }
    this.spend(NODES_OF_A_CALL, node);
    const returns = type.name === "void" ? undefined : this.typeOf({ type, sizes: [] }, callee);
    if (returns && isScalar(returns) && returns.kind !== "int")
      throw new InputError("a function cannot return a clock or a channel", type.at);
    // A call among the arguments might overwrite the shared copies of those before it.
    const canShare =
      (!returns || isScalar(returns)) &&
      !parameters.some(({ byReference }) => byReference) &&
      !node.operands.slice(1).some((operand) => contains(operand, ({ kind }) => kind === "call"));
    const shared = canShare ? this.shared[Number(from.writes ?? false)] : undefined;
    const known = shared?.get(callee);
    const scope = known?.scope ?? new Scope(callee.scope, "");
    const passing = parameters.flatMap((parameter, index) => this.pass(parameter, node.operands[index], scope, from));
    const routine = known ?? this.routineOf(callee.syntax, { scope, writes: from.writes, returns });
    shared?.set(callee, routine);
    const whole =
      passing.length > 0 ? this.addRoutine(name, [...passing, { kind: "return", value: routine.call }]) : routine.call;
    const call = { ...whole, at: node.at };
    // The call gives 0, and so can stand as the offset of its result.
    if (routine.result) return { ...routine.result, offset: call, readOnly: true };
    return {
      kind: "value",
      value: returns?.kind === "int" && returns !== WIDE ? within(call, returns.least, returns.most) : call,
    };
  }

  private routineOf(syntax: FunctionSyntax, site: Body): Routine {
    const { name, body, at } = syntax;
    const result =
      site.returns && !isScalar(site.returns) ? allocate(this.network, name, site.returns, "scratch", at) : undefined;
    if (this.active.size === DEEPEST_CALL) throw new InputError(`calls are nested more than ${DEEPEST_CALL} deep`, at);
    this.active.add(syntax);
    try {
      return { call: this.addRoutine(name, this.statements(body, { ...site, result })), scope: site.scope, result };
    } finally {
      this.active.delete(syntax);
    }
  }

  private addRoutine(functionName: string, statements: Statement[]): Expression {
    const name = `${functionName} ${this.network.routines.size}`;
    this.network.routines.set(name, statements);
    return { kind: "call", name, operands: [] };
  }

  // The range of a constant array bounds the clocks that are compared with its elements.
  private narrow(constant: Place): void {
    const held = scalarsOf(constant).map(([, { first }]) => this.network.variables[first]);
    const least = held.reduce((bound, { initial }) => Math.min(bound, initial[0]), Infinity);
    const most = held.reduce((bound, { initial }) => Math.max(bound, initial[0]), -Infinity);
    for (const each of held) Object.assign(each, { least, most });
  }

  private pass(parameter: Parameter, operand: Expression, scope: Scope, from: Site): Statement[] {
    const { name, at } = parameter;
    const type = this.typeOf(parameter, { scope });
    const isConstant = parameter.type.prefixes.includes("const");
    if (!parameter.byReference || (isConstant && type.kind === "int")) {
      if (!scope.own(name))
        scope.define(name, { ...allocate(this.network, name, type, "scratch", at), readOnly: isConstant }, at);
      return [{ kind: "do", expression: this.store(scope.own(name) as Place, operand, from) }];
    }
    const place = this.reference(parameter, type, operand, from);
    if (!place.offset) return (scope.define(name, place, at), []);
    // The index is worked out once, at the call.
    const { first: offset } = allocate(this.network, name, WIDE, "scratch", at);
    scope.define(name, { ...place, offset: variable(offset) }, at);
    return [assign(offset, place.offset)];
  }

  private statement(syntax: StatementSyntax, site: Body): Statement[] {
    const lower = (node: Expression): Expression => this.expression(node, site);
    const nested = (body: StatementSyntax[]): Statement[] => this.statements(body, site);
    switch (syntax.kind) {
      case "variable":
        return this.local(syntax, site);
      case "typedef":
        return (this.declareType(syntax, site.scope), []);
      case "block":
        return nested(syntax.body);
      case "do":
        return [{ kind: "do", expression: lower(syntax.expression) }];
      case "if":
        return [
          { kind: "if", test: lower(syntax.test), body: nested(syntax.body), otherwise: nested(syntax.otherwise) },
        ];
      case "while":
        return [{ ...syntax, test: lower(syntax.test), body: nested(syntax.body) }];
      case "return": {
        if (site.result && syntax.value)
          return [{ kind: "do", expression: this.store(site.result, syntax.value, site) }, { kind: "return" }];
        const value = syntax.value && lower(syntax.value);
        const isBool = site.returns?.kind === "int" && site.returns.isBool;
        return [{ kind: "return", value: value && isBool ? binary("!=", value, int(0)) : value }];
      }
      case "each": {
        const [first, last] = this.endsOf(syntax.range, site);
        if (last < first) return [];
        const counter = allocate(this.network, syntax.name, WIDE, "scratch");
        const scope = new Scope(site.scope).define(syntax.name, { ...counter, readOnly: true });
        const next = assign(counter.first, binary("+", variable(counter.first), int(1)));
        const test = binary("<=", variable(counter.first), int(last));
        const body = [...this.statements(syntax.body, { ...site, scope }), next];
        return [assign(counter.first, int(first)), { kind: "while", test, body }];
      }
    }
  }

  private local(syntax: VariableSyntax, site: Site): Statement[] {
    if (syntax.type.prefixes.includes("const") && this.isConstant(syntax.initial, site)) {
      return (this.declare(syntax, site.scope), []);
    }
    const place = allocate(this.network, syntax.name, this.typeOf(syntax, site), "scratch", syntax.at);
    const scalars = scalarsOf(place).map(([, scalar]) => scalar);
    if (scalars.some(({ type }) => type.kind !== "int"))
      throw new InputError("a clock or channel cannot be local", syntax.at);
    const statements = syntax.initial
      ? this.pairs(place, syntax.initial).map(([part, value]): Statement => ({
          kind: "do",
          expression: this.store(part, value, site),
        }))
      : scalars.map(({ first }) => assign(first, int(this.network.variables[first].initial[0])));
    site.scope.define(syntax.name, place, syntax.at);
    return statements;
  }

  private isConstant(initial: Initialiser | undefined, site: Site): boolean {
    if (Array.isArray(initial)) return initial.every((part) => this.isConstant(part, site));
    const meaning = initial && this.meaning(initial, site);
    return meaning?.kind === "value"
      ? meaning.value.kind === "literal"
      : meaning?.kind === "place" && meaning.known === true && !meaning.offset;
  }

  // Matches the braces of an initialiser with the parts of a value.
  private pairs(place: Place, initial: Initialiser): [Place, Expression][] {
    if (!Array.isArray(initial)) return [[place, initial]];
    const parts = partsOf(place);
    if (parts.length !== initial.length) {
      const [first] = (initial as unknown[]).flat(Infinity) as Expression[];
      throw new InputError(`${counted(parts.length, "value")} must stand between these braces`, first.at);
    }
    return parts.flatMap(([, part], index) => this.pairs(part, initial[index]));
  }

  private constants(place: Place, value: Expression, site: Site): number[] {
    if (isScalar(place.type)) return [this.constant(value, site)];
    const source = this.place(value, site);
    if (!source.known || source.offset || !sameShape(place.type, source.type)) {
      throw new InputError("a constant of the same type is needed here", value.at);
    }
    return scalarsOf(source).map(([, { first }]) => this.network.variables[first].initial[0]);
  }
}
