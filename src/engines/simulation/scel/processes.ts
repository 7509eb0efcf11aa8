// Compiles processes and component types. The activities are named as in MISSCEL's logs.
import { InputError } from "../../../base/errors.js";
import type { Location } from "../../../base/report.js";
import { grouped, quoted } from "../../../base/wording.js";
import { compileOperand, compileSelection, compileTest, compileValue, type Selection } from "./expressions.js";
import { compileTemplate, compileTuple, Knowledge, type TupleMaker, tuplesOf, withdraw } from "./knowledge.js";
import { declarationScope, type Scope, valuesOf, withVariable } from "./scope.js";
import type { Action, Process, ScelSystem, Target, Term } from "./system.js";
import { type Closure, type Component, Declared, type Frame, type Prefix, spelt, spend, toil } from "./values.js";
import type { Thread, Unfold, Value } from "./values.js";

const MOST_COMPONENTS = 100_000;
/** Each component has a store for each name of a tuple. */
const MOST_STORES = 1_500_000;
const ACTIVITY_PREFIXES = { self: "l", id: "ptp", predicate: "gr" };

/** A declaration whose body is compiled once all names are known, so that declarations may call each other. */
interface Callable {
  unfold: Unfold;
  slots: { count: number };
}

interface Blueprint extends Callable {
  publishes: number[];
  knows: TupleMaker[];
}

type Behaviour = Pick<Prefix, "activity" | "list" | "perform">;

export class ProcessCompiler {
  private readonly scope: Scope;
  private readonly knowledge: Knowledge;
  private readonly definitions = new Declared<Callable>("process");
  private readonly blueprints = new Declared<Blueprint>("component type");

  /** `tupleNames` is complete by the time that a component is made. */
  constructor(
    system: ScelSystem,
    outer: Scope,
    private readonly tupleNames: ReadonlyMap<string, number>,
  ) {
    const special: Scope["special"] = (node, scope) => {
      if (node.kind !== "call" || node.name !== "{}") return undefined;
      const unfold = this.process(system.quoted[(node.operands[0] as { value: number }).value], this.acting(scope));
      return ({ variables }) => ({ unfold, variables });
    };
    this.scope = this.acting({ ...outer, special });
    for (const definition of system.definitions) this.definitions.add(definition, {} as Callable);
    for (const type of system.components) this.blueprints.add(type, {} as Blueprint);
    this.knowledge = new Knowledge(system, this.scope);
    for (const { name, parameters, body } of system.definitions) {
      const scope = declarationScope(this.scope, parameters);
      Object.assign(this.definitions.find(name)!, { unfold: this.process(body, scope), slots: scope.slots });
    }
    for (const { name, parameters, publishes, knows, runs } of system.components) {
      const scope = declarationScope(this.scope, parameters);
      Object.assign(this.blueprints.find(name)!, {
        publishes: ["id", ...publishes].map(scope.tupleName),
        knows: knows.map((tuple) => compileTuple(tuple, scope)),
        unfold: this.process(runs, scope),
        slots: scope.slots,
      });
    }
  }

  /** Compiles the making of a component of some type. */
  creation(type: Term, scope: Scope): (frame: Frame, id: Value) => void {
    const blueprint = this.blueprints.use(type);
    const operands = type.operands.map((operand) => compileOperand(operand, { special: this.scope.special, ...scope }));
    const idName = scope.tupleName("id");
    return (frame, id) => {
      const { self, variables } = frame;
      frame.variables = valuesOf(operands, frame, blueprint.slots.count);
      const component = (frame.self = this.enrol(frame, id, type.at));
      component.tuples[idName].push([(component.attributes[idName] = id)]);
      for (const name of blueprint.publishes) component.published[name] = true;
      this.knowledge.putAll(frame, component, blueprint.knows, tuplesOf(blueprint.knows, frame));
      blueprint.unfold(frame, component.threads);
      frame.self = self;
      frame.variables = variables;
    };
  }

  private enrol({ components, byId }: Frame, id: Value, at: Location): Component {
    if (typeof id !== "string") throw new InputError(`a component's id must be a string, not ${spelt(id)}`, at);
    if (byId.has(id)) throw new InputError(`there already is a component ${quoted(id)}`, at);
    const tuples: Value[][][] = [];
    while (tuples.length < this.tupleNames.size) tuples.push([]);
    const [attributes, published] = [tuples.map(() => undefined), tuples.map(() => false)];
    const component = { id, tuples, attributes, published, threads: [], stuck: false };
    byId.set(id, component);
    const most = Math.min(MOST_COMPONENTS, Math.floor(MOST_STORES / tuples.length));
    if (components.push(component) <= most) return component;
    const system = most < MOST_COMPONENTS ? `a system with ${grouped(tuples.length)} names of tuples` : "a system";
    throw new InputError(`${system} may have at most ${grouped(most)} components`, at);
  }

  private acting(scope: Scope): Scope {
    return { ...scope, inComponent: true, inPredicate: false, senses: true, draws: true };
  }

  private process(process: Process, scope: Scope): Unfold {
    switch (process.kind) {
      case "prefix": {
        const { text, at } = process.action;
        const [{ activity, list, perform }, inner] = this.action(process.action, scope);
        const prefix: Prefix = { activity, text, at, list, perform, next: this.process(process.next, inner) };
        return ({ variables }, threads) => threads.push({ parts: undefined, prefix, variables });
      }
      case "parallel": {
        const parts = process.parts.map((part) => this.process(part, scope));
        return (frame, threads) => {
          for (const part of parts) part(frame, threads);
        };
      }
      case "choice": {
        const parts = process.parts.map((part) => this.process(part, scope));
        return (frame, threads) => {
          const alternatives: Thread[] = [];
          for (const part of parts) {
            const before = alternatives.length;
            part(frame, alternatives);
            if (alternatives.length > before + 1)
              alternatives.push({ parts: alternatives.splice(before), exclusive: false });
          }
          if (alternatives.length > 0) threads.push({ parts: alternatives, exclusive: true });
        };
      }
      case "if": {
        const test = compileTest(process.test, scope);
        const [ifTrue, ifFalse] = [this.process(process.ifTrue, scope), this.process(process.ifFalse, scope)];
        return (frame, threads) => (test(frame) ? ifTrue : ifFalse)(frame, threads);
      }
      case "call":
        return this.call(process, scope);
    }
  }

  private call(call: Term, scope: Scope): Unfold {
    const enter = (frame: Frame, threads: Thread[], unfold: Unfold, own: Value[]): void => {
      const { variables } = frame;
      spend(frame, call.at);
      frame.variables = own;
      unfold(frame, threads);
      frame.variables = variables;
    };
    const variable = call.operands.length === 0 && scope.variables.get(call.name);
    if (variable) {
      return (frame, threads) => {
        const closure = frame.variables[variable.slot] as Closure;
        if (typeof closure !== "object") throw new InputError(`${spelt(closure)} is not a process`, call.at);
        enter(frame, threads, closure.unfold, closure.variables.slice());
      };
    }
    const definition = this.definitions.use(call);
    const operands = call.operands.map((operand) => compileOperand(operand, scope));
    return (frame, threads) =>
      enter(frame, threads, definition.unfold, valuesOf(operands, frame, definition.slots.count));
  }

  // Also gives the scope of what follows the action.
  private action(action: Action, scope: Scope): [Behaviour, Scope] {
    switch (action.kind) {
      case "put":
        return [this.put(action.tuple, action.target, scope), scope];
      case "new": {
        const [id, create] = [compileValue(action.id, scope), this.creation(action.type, scope)];
        const perform = (frame: Frame): Value[] => {
          const name = id(frame)!;
          create(frame, name);
          return [name];
        };
        return [{ activity: "newc", list: always, perform }, scope];
      }
      case "fresh": {
        const inner = withVariable(scope, action.name);
        const { slot } = inner.variables.get(action.name)!;
        const perform = (frame: Frame): Value[] => [(frame.variables[slot] = `${action.name}#${++frame.freshIds}`)];
        return [{ activity: "freshn", list: always, perform }, inner];
      }
      default:
        return compileRetrieval(action, scope);
    }
  }

  // A put to a predicate reaches all that satisfy it at once, and happens even if none does.
  private put(tuple: Term, target: Target, scope: Scope): Behaviour {
    const { name, fields } = compileTuple(tuple, scope);
    const partners = compileTarget(target, scope);
    const activity = `${ACTIVITY_PREFIXES[target.kind]}put`;
    const deliver: Prefix["perform"] = (frame, receiver, values) => {
      frame.work = 0;
      this.knowledge.put(frame, receiver, name, values);
      return values;
    };
    if (target.kind !== "predicate") {
      const list: Prefix["list"] =
        target.kind === "self"
          ? (frame, found) => found.add(frame.self)
          : (frame, found) => partners(frame, (partner) => found.add(partner));
      return {
        activity,
        list,
        perform: (frame, partner) => deliver(frame, partner, valuesOf(fields, frame)),
      };
    }
    const perform = (frame: Frame): Value[] => {
      const values = valuesOf(fields, frame);
      const receivers: Component[] = [];
      partners(frame, (receiver) => receivers.push(receiver));
      for (const receiver of receivers) deliver(frame, receiver, values);
      return values;
    };
    return { activity, list: always, perform };
  }
}

const always: Prefix["list"] = (_, found) => found.add();

function compileRetrieval(action: Extract<Action, { template: object }>, scope: Scope): [Behaviour, Scope] {
  const [{ name, matches }, inner] = compileTemplate(action.template, scope);
  const partners = compileTarget(action.target, scope);
  const prefix = ACTIVITY_PREFIXES[action.target.kind];
  const listAt = (frame: Frame, found: Parameters<Prefix["list"]>[1], partner = frame.self): void => {
    toil(frame, partner.tuples[name].length);
    for (const tuple of partner.tuples[name]) if (matches(frame, tuple)) found.add(partner, tuple);
  };
  const behaviour: Behaviour = {
    activity: `${prefix}getAND${prefix}qry`,
    list:
      action.target.kind === "self"
        ? listAt
        : (frame, found) => partners(frame, (partner) => listAt(frame, found, partner)),
    perform(frame, partner, tuple) {
      matches(frame, tuple);
      if (action.kind === "get") withdraw(partner, name, tuple);
      return tuple;
    },
  };
  return [behaviour, inner];
}

function compileTarget(target: Target, scope: Scope): Selection {
  if (target.kind === "self") return (frame, visit) => visit(frame.self);
  if (target.kind === "id") {
    const id = compileValue(target.value, { ...scope, draws: false });
    return (frame, visit) => {
      const partner = frame.byId.get(id(frame)!);
      if (partner) visit(partner);
    };
  }
  return compileSelection(target.value, scope);
}
