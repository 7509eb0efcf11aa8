// Reads TChecker's file format: one declaration a line, each before its use.
import { parse } from "#parsers/tchecker";
import { InputError } from "../../base/errors.js";
import { anyOf, binary, bool, type Expression } from "../../base/expression.js";
import type { Location, Problem } from "../../base/report.js";
import { quoted } from "../../base/wording.js";
import type { TimedSystem } from "../../engines/timed/model.js";
import { addCounter, emptyNetwork, hasValue, type Party } from "../../engines/timed/network.js";
import { systemOf } from "../automata/contents.js";
import { parseFragment } from "../automata/fragments.js";
import { ProgramBinder } from "../automata/programs.js";
import { allocate, Scope } from "../automata/scope.js";
import type { StatementSyntax } from "../automata/syntax.js";
import { type Scalar, scalarsOf } from "../automata/types.js";

interface Declaration {
  fields: string[];
  /** The values given for each key, since a key may be repeated. */
  attributes: Map<string, { text: string; at: Location }[]>;
  at: Location;
}

const SHAPES = new Map([
  ["system", "system:NAME"],
  ["process", "process:NAME"],
  ["event", "event:NAME"],
  ["clock", "clock:SIZE:NAME"],
  ["int", "int:SIZE:MIN:MAX:INITIAL:NAME"],
  ["location", "location:PROCESS:NAME"],
  ["edge", "edge:PROCESS:SOURCE:TARGET:EVENT"],
  ["sync", "sync:PROCESS@EVENT:PROCESS@EVENT"],
]);
const KNOWN_ATTRIBUTES = ["initial", "labels", "invariant", "urgent", "committed", "provided", "do"];

export function readTChecker(text: string): { system: TimedSystem; warnings: Problem[] } {
  const reader = new Reader();
  text.split(/\r\n?|\n/).forEach((line, index) => {
    const declaration = declarationOf(line.replace(/#.*/, ""), index + 1);
    if (declaration) reader.declare(declaration);
  });
  return { system: reader.finish(), warnings: [...reader.warnings.values()] };
}

function declarationOf(text: string, line: number): Declaration | undefined {
  if (text.trim() === "") return undefined;
  const [, head, body] = /^([^{}]*)(?:\{([^{}]*)\}\s*)?$/.exec(text) ?? [];
  const fields = head?.split(":").map((field) => field.trim());
  const shape = SHAPES.get(fields?.[0]);
  if (!shape) throw new InputError(`expected a declaration: ${[...SHAPES.keys()].join(", ")}`, { line, column: 1 });
  const miscounted = fields[0] === "sync" ? fields.length < 2 : fields.length !== shape.split(":").length;
  if (miscounted || fields.includes("")) throw new InputError(`expected ${shape}`, { line, column: 1 });
  const attributes: Declaration["attributes"] = new Map();
  const pieces = body?.trim() ? body.split(":") : [];
  if (pieces.length % 2 !== 0)
    throw new InputError("attributes come in pairs, key:value", { line, column: head.length + 1 });
  for (let index = 0, column = head.length + 2; index < pieces.length; index += 2) {
    const [key, value] = [pieces[index], pieces[index + 1]];
    const at = { line, column: column + key.length + 1 };
    attributes.set(key.trim(), [...(attributes.get(key.trim()) ?? []), { text: value, at }]);
    column += key.length + value.length + 2;
  }
  return { fields, attributes, at: { line, column: 1 } };
}

class Reader {
  readonly warnings = new Map<string, Problem>();
  private readonly network = { ...emptyNetwork(), rangesDisable: true };
  private readonly binder = new ProgramBinder(this.network);
  private readonly scope = new Scope();
  private readonly events = new Set<string>();
  private readonly processes = new Map<string, { number: number; locations: Map<string, number>; at: Location }>();
  private readonly labels = new Map<string, Expression[]>();

  declare(declaration: Declaration): void {
    const { fields, attributes, at } = declaration;
    const [kind, first, ...rest] = fields;
    for (const key of attributes.keys()) {
      if (KNOWN_ATTRIBUTES.includes(key) || this.warnings.has(key)) continue;
      this.warnings.set(key, { message: `the attribute ${quoted(key)} is ignored`, ...at });
    }
    if (kind === "event") this.events.add(first);
    else if (kind === "process") this.addProcess(first, at);
    else if (kind === "clock") this.addVariable(rest[0], first, { kind: "clock" }, 0, at);
    else if (kind === "int") {
      const [least, most, initial] = rest.slice(0, 3).map((field) => wholeNumber(field, at));
      if (initial < least || initial > most) throw new InputError(`${quoted(rest[3])} starts outside its range`, at);
      this.addVariable(rest[3], first, { kind: "int", least, most }, initial, at);
    } else if (kind === "location") this.addLocation(declaration);
    else if (kind === "edge") this.addEdge(declaration);
    else if (kind === "sync") this.addSynchronisation(declaration);
  }

  finish(): TimedSystem {
    const { automata, variables, synchronisations } = this.network;
    if (automata.length === 0) throw new InputError("the file declares no process", { line: 1 });
    const synchronous = new Set(synchronisations.flat().map(({ automaton, event }) => `${automaton} ${event}`));
    const names = new Scope(this.scope);
    for (const [name, { number, locations, at }] of this.processes) {
      const { variable: index, edges } = automata[number];
      if (variables[index].initial.length === 0) throw new InputError(`${quoted(name)} has no initial location`, at);
      for (const edge of edges) if (!synchronous.has(`${number} ${edge.event}`)) edge.event = undefined;
      for (const [location, value] of locations) {
        if (!names.own(`${name}.${location}`))
          names.define(`${name}.${location}`, { kind: "value", value: hasValue(index, value) });
      }
    }
    for (const { automaton, event, optional } of synchronisations.flat()) {
      const guarded = optional && automata[automaton].edges.find((edge) => edge.event === event && edge.guard);
      if (guarded)
        throw new InputError(
          `an edge of the weakly synchronised ${quoted(event)} cannot have a guard`,
          guarded.guard!.at,
        );
    }
    const labels = new Map(Array.from(this.labels, ([label, places]) => [label, anyOf(places)]));
    const withLabels = new Scope(names);
    for (const [label, value] of labels) withLabels.define(label, { kind: "value", value });
    return systemOf(this.network, withLabels, labels);
  }

  private addProcess(name: string, at: Location): void {
    if (this.processes.has(name)) throw new InputError(`${quoted(name)} is declared twice`, at);
    const automaton = { name, variable: addCounter(this.network, name, 0, []), locations: [], edges: [] };
    this.processes.set(name, { number: this.network.automata.push(automaton) - 1, locations: new Map(), at });
  }

  private addVariable(name: string, size: string, scalar: Scalar, initial: number, at: Location): void {
    const length = wholeNumber(size, at);
    if (length < 1) throw new InputError("the size must be 1 or more", at);
    const place = allocate(
      this.network,
      name,
      length === 1 ? scalar : { kind: "array", of: scalar, first: 0, length },
      "state",
      at,
    );
    for (const [, { first }] of scalarsOf(place)) this.network.variables[first].initial = [initial];
    this.scope.define(name, place, at);
  }

  private addLocation(declaration: Declaration): void {
    const { fields, attributes, at } = declaration;
    const [, process, name] = fields;
    const { number, locations } = this.process(process, at);
    if (locations.has(name)) throw new InputError(`${quoted(name)} is declared twice`, at);
    const automaton = this.network.automata[number];
    const held = this.network.variables[automaton.variable];
    const urgent = attributes.has("urgent") ? bool(true) : undefined;
    const invariant = this.condition(declaration, "invariant");
    held.most = automaton.locations.push({ name, invariant, urgent, committed: attributes.has("committed") }) - 1;
    locations.set(name, held.most);
    if (attributes.has("initial")) held.initial.push(held.most);
    for (const label of (attributes.get("labels") ?? []).flatMap(({ text }) => text.match(/[^\s,]+/g) ?? [])) {
      if (!this.labels.has(label)) this.labels.set(label, []);
      this.labels.get(label)!.push(hasValue(automaton.variable, held.most));
    }
  }

  private addEdge(declaration: Declaration): void {
    const { fields, attributes, at } = declaration;
    const [, process, source, target, event] = fields;
    const { number, locations } = this.process(process, at);
    const [from, to] = [source, target].map((name) => locations.get(name) ?? undeclared("location", name, at));
    if (!this.events.has(event)) undeclared("event", event, at);
    const statements = (attributes.get("do") ?? []).flatMap((each) =>
      each.text.trim() ? parseFragment<StatementSyntax[]>(parse, each.text, "Statements", each.at) : [],
    );
    const update = this.binder.statements(statements, { scope: this.scope, writes: true });
    const guard = this.condition(declaration, "provided");
    const label = `${process}: ${source} -> ${target}`;
    this.network.automata[number].edges.push({ from, to, event, action: event, guard, update, label });
  }

  private addSynchronisation({ fields, at }: Declaration): void {
    const parties = fields.slice(1).map((field): Party => {
      const [, process, event, weak] = /^([^@\s]+)\s*@\s*([^?\s]+)\s*(\?)?$/.exec(field) ?? [];
      if (process === undefined) throw new InputError(`expected PROCESS@EVENT, not ${quoted(field)}`, at);
      if (!this.events.has(event)) undeclared("event", event, at);
      return { automaton: this.process(process, at).number, event, optional: weak !== undefined };
    });
    if (new Set(parties.map(({ automaton }) => automaton)).size < parties.length) {
      throw new InputError("a process can take part in a synchronisation only once", at);
    }
    // TChecker updates in the order in which the processes are declared.
    this.network.synchronisations.push(parties.sort((left, right) => left.automaton - right.automaton));
  }

  private condition({ attributes }: Declaration, key: string): Expression | undefined {
    const given = (attributes.get(key) ?? []).filter(({ text }) => text.trim() !== "");
    const conditions = given.map(({ text, at }) =>
      this.binder.expression(parseFragment(parse, text, "Condition", at), { scope: this.scope }),
    );
    return conditions.length > 0 ? conditions.reduce((left, right) => binary("&&", left, right)) : undefined;
  }

  private process(name: string, at: Location): { number: number; locations: Map<string, number> } {
    return this.processes.get(name) ?? undeclared("process", name, at);
  }
}

function undeclared(kind: string, name: string, at: Location): never {
  throw new InputError(`the ${kind} ${quoted(name)} is not declared`, at);
}

function wholeNumber(text: string, at: Location): number {
  if (!/^[-+]?\d+$/.test(text) || (Number(text) | 0) !== Number(text)) {
    throw new InputError(`expected a whole number of 32 bits, not ${quoted(text)}`, at);
  }
  return Number(text);
}
