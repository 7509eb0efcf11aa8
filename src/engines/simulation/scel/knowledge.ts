// Tuple spaces: templates, and the rules and reasoners that react to a new tuple.
import { InputError } from "../../../base/errors.js";
import type { Expression } from "../../../base/expression.js";
import type { Location } from "../../../base/report.js";
import { compileOperand, compileTest, type Test } from "./expressions.js";
import { compileReasoner, type Reason } from "./reasoner.js";
import { declarationScope, type Operand, type Scope, valuesOf, withVariable } from "./scope.js";
import type { Rule, ScelSystem, Template, Term } from "./system.js";
import { type Component, Declared, type Frame, same, sameValues, spend, toil, type Value } from "./values.js";

const MOST_TUPLES = 100_000;

export interface Matcher {
  name: number;
  /** Binds the template's variables as it goes. */
  matches(frame: Frame, tuple: Value[]): boolean;
}

export interface TupleMaker {
  name: number;
  fields: Operand[];
}

interface CompiledRule {
  takes: Matcher[];
  condition?: Test;
  gives: TupleMaker[];
  at: Location;
  /** Room for one application: its variables, and the tuples that it takes. */
  variables: Value[];
  taken: Value[][];
}

/** Compiles a template, and gives the scope of what follows it. `bound` holds binders that must match alike again. */
export function compileTemplate(template: Template, outer: Scope, bound = new Set<string>()): [Matcher, Scope] {
  let scope = outer;
  const fields = template.fields.map((field) => {
    if (field.kind === "binder" && !bound.has(field.name)) {
      bound.add(field.name);
      scope = withVariable(scope, field.name, field.process);
      return { expected: undefined, ...scope.variables.get(field.name)! };
    }
    const actual: Expression = field.kind === "binder" ? { kind: "name", name: field.name } : field;
    return { expected: compileOperand(actual, { ...scope, draws: false }), slot: -1, process: false };
  });
  const matches = (frame: Frame, tuple: Value[]): boolean => {
    if (tuple.length !== fields.length) return false;
    for (let index = 0; index < fields.length; index++) {
      const { expected, slot, process } = fields[index];
      const value = tuple[index];
      if (expected ? !same(expected.in(frame), value) : (typeof value === "object") !== process) return false;
      if (!expected) frame.variables[slot] = value;
    }
    return true;
  };
  return [{ name: outer.tupleName(template.name), matches }, scope];
}

export function compileTuple({ name, operands }: Term, scope: Scope): TupleMaker {
  return { name: scope.tupleName(name), fields: operands.map((operand) => compileOperand(operand, scope)) };
}

export function tuplesOf(makers: TupleMaker[], frame: Frame): Value[][] {
  const tuples = new Array<Value[]>(makers.length);
  for (let index = 0; index < makers.length; index++) tuples[index] = valuesOf(makers[index].fields, frame);
  return tuples;
}

const attributeOf = (tuple: Value[]): Value | undefined => (tuple.length > 0 ? tuple[0] : undefined);

export function withdraw(component: Component, name: number, tuple: Value[]): void {
  const tuples = component.tuples[name];
  if (tuples[tuples.length - 1] === tuple) tuples.pop();
  else tuples.splice(tuples.indexOf(tuple), 1);
  component.attributes[name] = tuples.length > 0 ? attributeOf(tuples[tuples.length - 1]) : undefined;
}

/** What happens when a tuple enters a component's knowledge. */
export class Knowledge {
  /** The rules that take tuples of each name, in the order written. */
  private readonly rules: (CompiledRule[] | undefined)[] = [];
  private readonly reasoners = new Declared<Reason>("reasoner");
  private readonly request: number;
  private readonly result: number;

  constructor({ rules, reasoners }: ScelSystem, scope: Scope) {
    this.request = scope.tupleName("reasoningRequest");
    this.result = scope.tupleName("reasoningResult");
    for (const reasoner of reasoners) this.reasoners.add(reasoner, compileReasoner(reasoner, scope));
    for (const rule of rules.map((source) => compileRule(source, scope))) {
      for (const name of new Set(rule.takes.map((template) => template.name))) (this.rules[name] ??= []).push(rule);
    }
  }

  put(frame: Frame, component: Component, name: number, tuple: Value[]): void {
    this.insert(frame, component, name, tuple);
    this.react(frame, component, name);
  }

  /** Puts several tuples at once, so that no rule sees only some of them. */
  putAll(frame: Frame, component: Component, makers: TupleMaker[], tuples: Value[][]): void {
    for (let index = 0; index < makers.length; index++)
      this.insert(frame, component, makers[index].name, tuples[index]);
    for (const { name } of makers) this.react(frame, component, name);
  }

  // A reasoning request is replaced by its result.
  private insert(frame: Frame, component: Component, name: number, tuple: Value[]): void {
    if (name === this.request) return this.insert(frame, component, this.result, this.answer(frame, component, tuple));
    const tuples = component.tuples[name];
    toil(frame, tuples.length);
    for (const other of tuples) if (sameValues(other, tuple)) return;
    component.attributes[name] = attributeOf(tuple);
    if (tuples.push(tuple) > MOST_TUPLES) {
      throw new InputError(`a component may hold at most ${MOST_TUPLES} tuples of one name`, { element: component.id });
    }
  }

  private answer(frame: Frame, component: Component, [name, ...operands]: Value[]): Value[] {
    const { self, variables } = frame;
    frame.self = component;
    const result = this.reasoners.use({ name: String(name), operands })(frame, operands);
    frame.self = self;
    frame.variables = variables;
    return result;
  }

  private react(frame: Frame, component: Component, name: number): void {
    const rules = this.rules[name === this.request ? this.result : name];
    if (!rules) return;
    for (let index = 0; index < rules.length; index++) {
      if (mayApply(rules[index], component) && this.apply(frame, component, rules[index])) index = -1;
    }
  }

  private apply(frame: Frame, component: Component, rule: CompiledRule): boolean {
    const { self, variables } = frame;
    const { takes, taken, gives } = rule;
    frame.self = component;
    frame.variables = rule.variables;
    const applies = matchFrom(frame, rule, 0);
    if (applies) {
      spend(frame, rule.at);
      const given = tuplesOf(gives, frame);
      for (let index = 0; index < takes.length; index++) withdraw(component, takes[index].name, taken[index]);
      this.putAll(frame, component, gives, given);
    }
    frame.self = self;
    frame.variables = variables;
    return applies;
  }
}

function compileRule(source: Rule, outer: Scope): CompiledRule {
  let scope = declarationScope(outer, []);
  const bound = new Set<string>();
  const takes = source.takes.map((template) => {
    const [matcher, inner] = compileTemplate(template, scope, bound);
    scope = inner;
    return matcher;
  });
  const condition = source.condition && compileTest(source.condition, { ...scope, draws: false });
  const gives = source.gives.map((tuple) => compileTuple(tuple, scope));
  return {
    takes,
    condition,
    gives,
    at: source.at,
    variables: Array.from({ length: scope.slots.count }, () => ""),
    taken: takes.map(() => []),
  };
}

function mayApply({ takes }: CompiledRule, { tuples }: Component): boolean {
  for (const { name } of takes) if (tuples[name].length === 0) return false;
  return true;
}

function isTaken({ takes, taken }: CompiledRule, template: number): boolean {
  for (let earlier = 0; earlier < template; earlier++) {
    if (taken[earlier] === taken[template] && takes[earlier].name === takes[template].name) return true;
  }
  return false;
}

// Finds distinct tuples for the templates from this one on, oldest first.
function matchFrom(frame: Frame, rule: CompiledRule, template: number): boolean {
  const { takes, taken } = rule;
  if (template === takes.length) return rule.condition?.(frame) ?? true;
  const { name, matches } = takes[template];
  toil(frame, frame.self.tuples[name].length);
  for (const tuple of frame.self.tuples[name]) {
    taken[template] = tuple;
    if (!isTaken(rule, template) && matches(frame, tuple) && matchFrom(frame, rule, template + 1)) return true;
  }
  return false;
}
