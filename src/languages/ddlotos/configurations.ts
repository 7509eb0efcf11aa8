// A configuration is a behaviour under way: the offers that stand, and the actions and delays that run, with their clocks.
import { InputError } from "../../base/errors.js";
import { type Expression, rewrite, walk } from "../../base/expression.js";
import { grouped, quoted } from "../../base/wording.js";
import type { Span } from "../automata/times.js";
import { type Behaviour, partsOf, type Process, type Step } from "./syntax.js";

/** A behaviour with the terms that its parameters and gates stand for. A name that is not bound is global. */
export interface Closure {
  behaviour: Behaviour;
  bindings: ReadonlyMap<string, Expression>;
}

export type Configuration = { clock?: string } & (
  | { kind: "stop" | "exited" }
  | { kind: "offer"; closure: Closure }
  | { kind: "running"; action: string; span: Span; closure: Closure }
  | { kind: "delayed"; span: Span; closure: Closure }
  | { kind: "guard"; test: Expression; operands: [Configuration] }
  | { kind: "mark"; name: string; operands: [Configuration] }
  | { kind: "hide"; gates: string[]; operands: [Configuration] }
  | { kind: "choice"; operands: Configuration[] }
  | { kind: "parallel"; gates: string[] | "all"; operands: [Configuration, Configuration] }
  | { kind: "disable"; operands: [Configuration, Configuration] }
  | { kind: "enable"; closure: Closure; operands: [Configuration] }
);

/** The clock of something that has just begun, until `withClocks` picks one. */
export const FRESH = "";
const DEEPEST = 100;
/** Each part of the configuration that a move leads to is one step. A move, or beginning a behaviour, takes several. */
const MOST_STEPS = 2_500_000;
const STEPS_OF_A_MOVE = 5;

export function substituted(expression: Expression, bindings: Closure["bindings"]): Expression {
  return rewrite(expression, (node) =>
    node.kind === "name" && bindings.has(node.name) ? { ...bindings.get(node.name)!, at: node.at } : undefined,
  );
}

export function renamed(name: string, bindings: Closure["bindings"]): string {
  const bound = bindings.get(name);
  return bound?.kind === "name" ? bound.name : name;
}

/** Whether a name is that of a clock which `withClocks` picked. No name in a text has this sign. */
export function isOwnClock(name: string): boolean {
  return name.includes("#");
}

export function needsClock({ least, most }: Span): boolean {
  return least > 0 || most < Infinity;
}

export function termKey(term: Expression): string {
  return term.kind === "literal"
    ? String(term.value)
    : term.kind === "label"
      ? `'${term.name}'`
      : (term as { name: string }).name;
}

export class Configurations {
  private readonly processes: Map<string, Process>;
  private readonly facts = new Map<Behaviour, { number: number; names: Set<string> }>();
  private readonly closureKeys = new WeakMap<Closure, string>();
  /** The configuration in which each call begins. Every branch of a wide choice may end in the same call. */
  private readonly begun = new Map<string, Configuration>();
  private steps = 0;

  constructor(
    processes: Process[],
    private readonly note: (message: string, at?: Behaviour["at"]) => void,
  ) {
    this.processes = new Map(processes.map((process) => [process.name, process]));
  }

  /** The configuration in which a behaviour begins. `calls` are those entered since the last action. */
  activate(closure: Closure, calls: string[] = []): Configuration {
    const { behaviour, bindings } = closure;
    this.spend(STEPS_OF_A_MOVE, behaviour.at);
    const within = (part: Behaviour): Closure => ({ behaviour: part, bindings });
    const active = (): Configuration[] => partsOf(behaviour).map((part) => this.activate(within(part), calls));
    switch (behaviour.kind) {
      case "stop":
        return { kind: "stop" };
      case "exit":
      case "step":
        return { kind: "offer", closure, clock: isTimed(behaviour) ? FRESH : undefined };
      case "delay":
        return {
          kind: "delayed",
          span: { least: behaviour.time, most: behaviour.time },
          closure: within(behaviour.operands[0]),
          clock: FRESH,
        };
      case "enable":
        return {
          kind: "enable",
          closure: within(behaviour.operands[1]),
          operands: [this.activate(within(behaviour.operands[0]), calls)],
        };
      case "guard":
        return { kind: "guard", test: substituted(behaviour.test, bindings), operands: [active()[0]] };
      case "call":
        return this.enter(behaviour, bindings, calls);
      default: {
        const gates =
          "gates" in behaviour && behaviour.gates !== "all" && behaviour.gates.map((gate) => renamed(gate, bindings));
        return { ...behaviour, ...(gates && { gates }), operands: active() } as Configuration;
      }
    }
  }

  /** The body of the process that a call names, with its parameters bound. */
  bodyOf(call: Behaviour & { kind: "call" }, bindings: Closure["bindings"]): Closure {
    const { body, gates, parameters } = this.processes.get(call.name)!;
    const actual = [
      ...(call.gates ?? []).map((name): Expression => ({ kind: "name", name })),
      ...(call.operands ?? []),
    ];
    return {
      behaviour: body,
      bindings: new Map([...gates, ...parameters].map((name, index) => [name, substituted(actual[index], bindings)])),
    };
  }

  /** Whether a behaviour mentions a name. */
  uses(behaviour: Behaviour, name: string): boolean {
    return this.factsOf(behaviour).names.has(name);
  }

  /** Equal for configurations that are the same. A refusal is placed `at` the behaviour that they come from. */
  keyOf(configuration: Configuration, at: Behaviour["at"], depth = 0): string {
    if (depth > DEEPEST) {
      throw new InputError(
        "a process calls itself beside a parallel operator or before '>>' or '[>', so its automaton has no end",
        at,
      );
    }
    // The names of clocks grow with their depth.
    this.spend(depth === 0 ? STEPS_OF_A_MOVE : 1 + Math.floor(depth / 32), at);
    let key = `${configuration.kind} ${configuration.clock ?? ""} ${this.ownKey(configuration)}(`;
    if ("operands" in configuration) for (const each of configuration.operands) key += this.keyOf(each, at, depth + 1);
    return `${key})`;
  }

  private ownKey(node: Configuration): string {
    switch (node.kind) {
      case "offer":
      case "enable":
        return this.lastingKey(node.closure);
      case "running":
        return `${this.lastingKey(node.closure)} ${node.action}`;
      case "delayed":
        return `${this.lastingKey(node.closure)} ${node.span.least}`;
      case "mark":
        return node.name;
      case "guard":
        return JSON.stringify(node.test);
      case "hide":
      case "parallel":
        return String(node.gates);
      default:
        return "";
    }
  }

  // A closure stays in all the configurations that other branches lead to.
  private lastingKey(closure: Closure): string {
    let key = this.closureKeys.get(closure);
    if (key === undefined) this.closureKeys.set(closure, (key = this.closureKey(closure)));
    return key;
  }

  private spend(steps: number, at: Behaviour["at"]): void {
    if ((this.steps += steps) <= MOST_STEPS) return;
    throw new InputError(`the specification takes more than ${grouped(MOST_STEPS)} steps to unfold`, at);
  }

  private enter(call: Behaviour & { kind: "call" }, bindings: Closure["bindings"], calls: string[]): Configuration {
    const body = this.bodyOf(call, bindings);
    const key = this.closureKey(body);
    if (calls.length > DEEPEST) throw new InputError("calls are nested too deeply", call.at);
    const begin = (): Configuration => ({
      kind: "mark",
      name: call.name,
      operands: [this.activate(body, [...calls, key])],
    });
    if (calls.length === 0) {
      const name = `${call.name} ${key}`;
      if (!this.begun.has(name)) this.begun.set(name, begin());
      return this.begun.get(name)!;
    }
    if (!calls.includes(key)) return begin();
    this.note(`${quoted(call.name)} calls itself before any action, so this call is stuck like 'stop'`, call.at);
    return { kind: "stop" };
  }

  private closureKey({ behaviour, bindings }: Closure): string {
    const { number, names } = this.factsOf(behaviour);
    const bound = [...bindings].filter(([name, term]) => names.has(name) && termKey(term) !== name);
    return [number, ...bound.map(([name, term]) => `${name}=${termKey(term)}`).sort()].join(" ");
  }

  private factsOf(behaviour: Behaviour): { number: number; names: Set<string> } {
    if (!this.facts.has(behaviour)) {
      const names = new Set([
        ...ownNames(behaviour),
        ...partsOf(behaviour).flatMap((part) => [...this.factsOf(part).names]),
      ]);
      this.facts.set(behaviour, {
        number: behaviour.kind === "exit" && !isTimed(behaviour) ? -1 : this.facts.size,
        names,
      });
    }
    return this.facts.get(behaviour)!;
  }
}

function isTimed(offer: Step | (Behaviour & { kind: "exit" })): boolean {
  if (offer.limit !== undefined) return true;
  if (offer.kind === "exit") return false;
  return (
    offer.waited !== undefined ||
    offer.parts.some((part) => part.kind === "after" && !part.name && needsClock(part.span))
  );
}

function ownNames(behaviour: Behaviour): string[] {
  const parts = behaviour.kind === "step" ? behaviour.parts : [];
  const names = [
    ...parts.flatMap((part) => [part.name ?? [], part.kind === "copy" ? part.to : []].flat()),
    ...("gates" in behaviour && Array.isArray(behaviour.gates) ? behaviour.gates : []),
  ];
  const terms = [
    ...parts.map((part) => (part.kind === "send" ? part.value : undefined)),
    ...(behaviour.kind === "call" ? (behaviour.operands ?? []) : []),
    "test" in behaviour ? behaviour.test : undefined,
  ];
  for (const term of terms) if (term) walk(term, (node) => node.kind === "name" && names.push(node.name));
  return names;
}

/** A configuration and all that lie in it. */
export function everyPart(configuration: Configuration): Configuration[] {
  const parts = [configuration];
  for (const part of parts) if ("operands" in part) for (const operand of part.operands) parts.push(operand);
  return parts;
}

/**
 * Gives everything fresh a clock that nothing else waits on. Each parallel branch draws on clocks of its own, so that the
 * order in which branches moved does not tell configurations apart.
 */
export function withClocks(whole: Configuration): { configuration: Configuration; started: string[] } {
  const used = new Set<string | undefined>();
  for (const { clock } of everyPart(whole)) if (clock !== undefined) used.add(clock);
  const started: string[] = [];
  const visit = (node: Configuration, branch: string): Configuration => {
    if ("operands" in node) {
      const operands = node.operands.map((operand, side) =>
        visit(operand, node.kind === "parallel" ? branch + side : branch),
      );
      return operands.every((each, side) => each === node.operands[side])
        ? node
        : ({ ...node, operands } as Configuration);
    }
    if (node.clock !== FRESH) return node;
    let ordinal = 0;
    while (used.has(`${branch}#${ordinal}`)) ordinal++;
    started.push(`${branch}#${ordinal}`);
    used.add(started.at(-1));
    return { ...node, clock: started.at(-1) };
  };
  return { configuration: used.has(FRESH) ? visit(whole, "") : whole, started };
}
