// Instantiates the templates of an UPPAAL file as a network.
import { parse } from "#parsers/uppaal";
import { InputError } from "../../base/errors.js";
import { bool, type Expression, int } from "../../base/expression.js";
import type { Location } from "../../base/report.js";
import { counted, quoted } from "../../base/wording.js";
import { rangeOf } from "../../engines/timed/clauses.js";
import type { TimedSystem } from "../../engines/timed/model.js";
import { addCounter, type Automaton, emptyNetwork, hasValue } from "../../engines/timed/network.js";
import { systemOf } from "../automata/contents.js";
import { ProgramBinder } from "../automata/programs.js";
import { Scope } from "../automata/scope.js";
import type { Parameter } from "../automata/syntax.js";
import { parseWith } from "../parse.js";
import { Channels } from "./channels.js";
import { limit } from "./limits.js";
import { type Declaration, hasNode, type Instance, type Reference } from "./syntax.js";
import { type Template, templateOf, type Transition } from "./templates.js";

/** What UPPAAL declares before every model. */
const BUILT_IN = `
  const int INT8_MIN = -128, INT8_MAX = 127, UINT8_MAX = 255, INT16_MIN = -32768, INT16_MAX = 32767;
  const int UINT16_MAX = 65535, INT32_MAX = 2147483647, INT32_MIN = -INT32_MAX - 1;
  typedef int[INT8_MIN, INT8_MAX] int8_t; typedef int[0, UINT8_MAX] uint8_t;
  typedef int[INT16_MIN, INT16_MAX] int16_t; typedef int[0, UINT16_MAX] uint16_t;
  typedef int[INT32_MIN, INT32_MAX] int32_t;`;

export function lowerSystem(declarations: Declaration[]): TimedSystem {
  if (!declarations.some(({ kind }) => kind === "system"))
    throw new InputError("the file has no line 'system ...;'", { line: 1 });
  return new SystemBuilder().build(declarations);
}

class SystemBuilder {
  private readonly network = emptyNetwork();
  private readonly binder = new ProgramBinder(this.network);
  private readonly channels = new Channels(this.network);
  private readonly builtIn = new Scope();
  private readonly global = new Scope(this.builtIn);
  /** What formulas see: the processes, above the global names. */
  private readonly processes = new Scope(this.global);
  private readonly makers = new Map<string, Template | Instance>();
  private readonly labels = new Map<string, Expression>();
  private edges = 0;

  build(declarations: Declaration[]): TimedSystem {
    const builtIn = parseWith<Declaration[]>(parse, BUILT_IN, { startRule: "Declarations" });
    for (const declaration of builtIn) this.declare(declaration, this.builtIn);
    for (const declaration of declarations) this.declare(declaration, this.global);
    this.channels.connect();
    return systemOf(this.network, this.processes, this.labels);
  }

  private declare(declaration: Declaration, scope: Scope): void {
    if (declaration.kind === "variable") {
      this.binder.declare(declaration, scope);
    } else if (declaration.kind === "typedef") {
      this.binder.declareType(declaration, scope);
    } else if (declaration.kind === "function") {
      scope.define(declaration.name, { kind: "function", syntax: declaration, scope }, declaration.at);
    } else if (scope !== this.global) {
      throw new InputError("processes are made in the system declaration, not in a template");
    } else if (declaration.kind === "template") {
      this.addMaker(templateOf(declaration));
    } else if (declaration.kind === "instance") {
      this.maker(declaration.template);
      this.addMaker(declaration);
    } else {
      for (const process of declaration.processes) this.addProcesses(process);
    }
  }

  private addMaker(maker: Template | Instance): void {
    if (this.makers.has(maker.name)) throw new InputError(`${quoted(maker.name)} is declared twice`, maker.at);
    this.makers.set(maker.name, maker);
  }

  private maker({ name, at }: Reference): Template | Instance {
    const maker = this.makers.get(name);
    if (!maker) throw new InputError(`no template or process is called ${quoted(name)}`, at);
    return maker;
  }

  // A name with parameters stands for one process for each combination of their values.
  private addProcesses(process: Reference): void {
    const maker = this.maker(process);
    const ranges = maker.parameters.map((parameter) => {
      const type = this.binder.typeOf(parameter, { scope: this.global });
      if (type.kind !== "int" || parameter.byReference)
        throw new InputError(`${quoted(maker.name)} needs arguments`, process.at);
      return this.binder.valuesOf(
        { kind: "call", name: "int", operands: [int(type.least), int(type.most)], at: parameter.at },
        { scope: this.global },
      );
    });
    limit("processes", this.network.automata.length + countOf(ranges), process.at);
    for (const values of combinations(ranges)) {
      const name = values.length > 0 ? `${maker.name}(${values.join(",")})` : maker.name;
      this.instantiate(name, maker, values.map(int), this.global, process.at);
    }
  }

  private instantiate(
    name: string,
    maker: Template | Instance,
    operands: Expression[],
    from: Scope,
    at?: Location,
  ): void {
    if (operands.length !== maker.parameters.length) {
      throw new InputError(`${quoted(maker.name)} takes ${counted(maker.parameters.length, "argument")}`, at);
    }
    const scope = new Scope(this.global, `${name}.`);
    maker.parameters.forEach((parameter, index) => this.pass(parameter, operands[index], maker, scope, from));
    if (maker.kind === "instance")
      return this.instantiate(name, this.maker(maker.template), maker.operands, scope, maker.at);
    for (const declaration of maker.declarations) this.declare(declaration, scope);
    this.addAutomaton(name, maker, scope);
    this.processes.define(name, { kind: "process", scope }, at);
  }

  private pass(parameter: Parameter, operand: Expression, maker: Template | Instance, scope: Scope, from: Scope): void {
    const type = this.binder.typeOf(parameter, { scope });
    const isConstant = parameter.type.prefixes.includes("const");
    if (parameter.byReference && !(isConstant && type.kind === "int" && operand.kind === "literal")) {
      const place = this.binder.reference(parameter, type, operand, { scope: from });
      if (place.offset) throw new InputError("a constant index within the array is needed here", operand.at);
      scope.define(parameter.name, place, parameter.at);
      return;
    }
    // A parameter that nothing can change is a constant, which spares it a place in every state.
    const prefixes =
      maker.kind === "template" && mayChange(parameter.name, maker) ? parameter.type.prefixes : ["const"];
    this.binder.declare(
      { ...parameter, kind: "variable", type: { ...parameter.type, prefixes }, initial: operand },
      scope,
      { scope: from },
    );
  }

  private addAutomaton(name: string, template: Template, scope: Scope): void {
    const variable = addCounter(this.network, name, template.locations.length - 1, [template.initial]);
    const locations = template.locations.map((location, index) => ({
      name: location.name ?? location.id,
      invariant: location.invariant && this.binder.expression(location.invariant, { scope }),
      urgent: template.urgent.has(index) ? bool(true) : undefined,
      committed: template.committed.has(index),
    }));
    const automaton: Automaton = { name, variable, locations, edges: [] };
    this.network.automata.push(automaton);
    for (const transition of template.transitions) this.addEdges(automaton, transition, scope);
    template.locations.forEach((location, index) => {
      if (location.name === undefined) return;
      scope.define(location.name, { kind: "value", value: hasValue(variable, index) }, location.at);
      this.labels.set(`${name}.${location.name}`, hasValue(variable, index));
    });
  }

  private addEdges(automaton: Automaton, transition: Transition, outer: Scope): void {
    const { from, to, selections, synchronisation, weight } = transition;
    const ranges = selections.map(({ range }) => this.binder.valuesOf(range, { scope: outer }));
    const label = `${automaton.name}: ${automaton.locations[from].name} -> ${automaton.locations[to].name}`;
    limit("edges", this.edges + countOf(ranges), selections[0]?.range.at);
    for (const values of combinations(ranges)) {
      const scope = new Scope(outer);
      selections.forEach(({ name, range }, index) =>
        scope.define(name, { kind: "value", value: int(values[index]) }, range.at),
      );
      const guard = transition.guard && this.binder.expression(transition.guard, { scope });
      if (guard?.kind === "literal" && guard.value === 0) continue;
      // UPPAAL's language reference does not say whether a symbolic query takes such a branch.
      if (weight && rangeOf(this.binder.expression(weight, { scope }), this.network.variables)[0] <= 0)
        throw new InputError("branches whose weight can be 0 are not supported", weight.at);
      const edge = {
        from,
        to,
        guard,
        update: this.binder.statements(transition.update, { scope, writes: true }),
        label,
      };
      const edges = synchronisation
        ? this.channels.edgesFor(edge, this.binder.place(synchronisation.channel, { scope }), synchronisation)
        : [edge];
      for (const each of edges) automaton.edges.push(each);
      limit("edges", (this.edges += edges.length), synchronisation?.channel.at);
    }
  }
}

function countOf(ranges: number[][]): number {
  return ranges.reduce((product, { length }) => product * length, 1);
}

function combinations(ranges: number[][]): number[][] {
  return ranges.reduce<number[][]>(
    (heads, range) => heads.flatMap((head) => range.map((value) => [...head, value])),
    [[]],
  );
}

// Whether a name is assigned, or handed to a function that might assign it, anywhere in a tree of syntax.
function mayChange(name: string, tree: unknown): boolean {
  const isRoot = (node: Expression): boolean =>
    node.kind === "index" || node.kind === "member"
      ? isRoot(node.operands[0])
      : node.kind === "name" && node.name === name;
  return hasNode(tree, (node) =>
    node.kind === "assignment" ? isRoot(node.operands[0]) : node.kind === "call" && node.operands.some(isRoot),
  );
}
