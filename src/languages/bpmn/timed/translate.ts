// Translates a timed net to DD-LOTOS. A pool is a locality. Its main line is a sequential process; every element beside
// that line is a process of its own, which takes tokens from flows and passes them on.
import { group } from "d3-array";
import { allOf, type Expression, rewrite, variablesOf } from "../../../base/expression.js";
import { Identifiers } from "../../automata/print.js";
import { inUnits } from "../../automata/times.js";
import { needsClock } from "../../ddlotos/configurations.js";
import {
  type Behaviour,
  type Declaration,
  type Part,
  type Process,
  type Specification,
  type Step,
  STOP,
} from "../../ddlotos/syntax.js";
import { type FlowNode, mention, nameOf } from "../diagram.js";
import type { Lowered } from "../lower/lowered.js";
import { threadPlaces } from "./threads.js";
import { isLast, type TimedNet, type TimedStep } from "./timed-net.js";

const RESERVED =
  /^(specification|behaviou?r|where|process|endproc|endspec|stop|exit|hide|in|i|delay|duration|clock|event|unit|channel|flow|var|assume|reset|clear|copy|after|not|and|or|imply|true|false|forall|exists|sum|time|timer|ended|deadlock|done)$/i;
const ENDINGS = { start: " starts", finish: " ends", work: " has worked", internal: " loops", whole: "" };
/** A longer sequence goes on in a new process. */
const LONGEST_SEQUENCE = 40;

export class Translator {
  /** The step of the net behind each step of the text. */
  readonly origins = new Map<Step, TimedStep>();
  /** By place: the channel, action or mark that holds its tokens. */
  readonly holders: string[];
  /** The tasks that are written as one action with a duration. */
  readonly tasks = new Map<string, FlowNode>();
  private readonly identifiers = new Identifiers((name) => RESERVED.test(name));
  private readonly names = new Map<string, string>();
  private readonly tokens: Set<number>;
  private readonly threads: Set<number>;
  /** By place, the number of ways in which a token gets there. */
  private readonly entries: number[];
  private readonly durations: Declaration[] = [];
  private readonly events = new Set<string>();
  private readonly processes = new Map<string, Process>();
  /** The processes that are called but have no body yet, each with the place at which it begins. */
  private readonly unwritten: [Process, number][] = [];

  constructor(
    private readonly lowered: Lowered,
    private readonly net: TimedNet,
    private readonly seconds: number,
  ) {
    this.tokens = variablesOf(lowered.complete);
    this.threads = threadPlaces(net, this.tokens);
    this.entries = net.places.map(({ initial }) => initial);
    for (const place of net.steps.flatMap(({ give }) => give)) this.entries[place]++;
    // Tasks and ends are named first, since formulas speak of them. No one copy of an element may pass for all of it.
    const spoken = [...net.places.keys()].filter((place) => ["running", "reached"].includes(net.places[place].kind));
    for (const [element, copies] of group(spoken, (place) => net.places[place].element)) {
      const own = nameOf(lowered.graph.node(element));
      copies.forEach((place, index) => this.name(`place ${place}`, copies.length > 1 ? `${own} ${index + 1}` : own));
    }
    this.holders = net.places.map((_, place) => (this.threads.has(place) ? `place ${place}` : this.placeName(place)));
  }

  specification(declarations: Declaration[]): Specification {
    const { pools, processes } = this.lowered.graph.diagram;
    const localities = processes.flatMap((process) => {
      const name = this.name(`pool ${process}`, pools.find((pool) => pool.process === process)?.label || "Pool");
      const start = [...this.threads].find(
        (place) => this.net.places[place].process === process && this.net.places[place].initial > 0,
      );
      const branches = [
        ...(start === undefined ? [] : [this.callFor(start, `${name} main`)]),
        ...this.elementsBeside(process),
      ];
      return branches.length > 0 ? [{ name, behaviour: inParallel(branches) }] : [];
    });
    for (const [process, place] of this.unwritten) process.body = this.from(place, 0);
    const channels = (kind: "flow" | "channel"): Declaration[] =>
      this.net.places.flatMap(({ initial }, place) =>
        !this.threads.has(place) && this.tokens.has(place) === (kind === "flow")
          ? [{ kind, name: this.holders[place], initial }]
          : [],
      );
    const events = Array.from(this.events, (name): Declaration => ({ kind: "event", name }));
    return {
      name: "Diagram",
      gates: [],
      declarations: [...declarations, ...this.durations, ...events, ...channels("channel"), ...channels("flow")],
      localities: localities.length > 0 ? localities : [{ name: "Nothing", behaviour: { kind: "exit" } }],
      processes: [...this.processes.values()],
    };
  }

  /** The action that stands for a step. */
  actionOf(step: TimedStep): string {
    const task = [...step.take, ...step.give]
      .map((place) => this.holders[place])
      .find((holder) => this.tasks.has(holder));
    const isOwn = task !== undefined && this.tasks.get(task) === step.node;
    const { node, role, passes = [] } = step;
    const endsLoop = role === "internal" && isLast(step, this.net);
    const ending = node.kind === "end" ? " is reached" : endsLoop ? " is through" : ENDINGS[role];
    const key = [role, endsLoop, ...[node, ...passes].map(({ id }) => id)].join(" ");
    return isOwn ? task : this.name(key, nameOf(node) + ending);
  }

  private name(key: string, wish: string): string {
    if (!this.names.has(key)) this.names.set(key, this.identifiers.for(wish));
    return this.names.get(key)!;
  }

  private placeName(place: number): string {
    const { graph } = this.lowered;
    const { kind, element } = this.net.places[place];
    const flow = graph.flows.get(element) ?? graph.diagram.messageFlows.find(({ id }) => id === element);
    const node = graph.nodes.get(flow?.target ?? element);
    const own = node ? nameOf(node) : element;
    const wish = kind === "flow" ? `to ${own}` : flow ? `${kind} ${flow.label || `to ${own}`}` : `${own} ${kind}`;
    return this.name(`place ${place}`, wish);
  }

  private elementsBeside(process: string): Behaviour[] {
    const beside = this.net.steps.filter(
      (step) => step.process === process && !step.take.some((place) => this.threads.has(place)),
    );
    return Array.from(new Set(beside.map(({ node }) => node)), (node) => {
      const call: Behaviour = {
        kind: "call",
        name: this.name(`element ${process} ${node.id}`, `${nameOf(node)} element`),
      };
      const body = choiceOf(beside.filter((step) => step.node === node).map((step) => this.offer(step, () => call)));
      this.processes.set(call.name, { name: call.name, gates: [], parameters: [], body, comment: mention(node) });
      return call;
    });
  }

  private callFor(place: number, wish?: string): Behaviour {
    const name = wish === undefined ? this.placeName(place) : this.name(`place ${place}`, wish);
    if (!this.processes.has(name)) {
      const process: Process = { name, gates: [], parameters: [], body: STOP };
      this.processes.set(name, process);
      this.unwritten.push([process, place]);
    }
    return { kind: "call", name };
  }

  private from(place: number, depth: number): Behaviour {
    const offers = this.net.takers[place].map((step) => this.offer(step, () => this.after(step, depth + 1)));
    return { kind: "mark", name: this.holders[place], operands: [choiceOf(offers)] };
  }

  private after(step: TimedStep, depth: number): Behaviour {
    const place = step.give.find((each) => this.threads.has(each));
    if (place === undefined) return { kind: "exit" };
    const isShared = this.entries[place] > 1;
    const finish = !isShared && step.role === "start" && this.plainFinish(place);
    if (!finish)
      return isShared || depth > LONGEST_SEQUENCE || this.net.places[place].kind === "running"
        ? this.callFor(place)
        : this.from(place, depth);
    const name = (this.holders[place] = this.placeName(place));
    this.tasks.set(name, step.node);
    this.durations.push({ kind: "duration", name, span: inUnits(finish.window!.span, this.seconds) });
    return this.after(finish, depth);
  }

  // The step that ends a task, if nothing else can happen to the task and its end does nothing else.
  private plainFinish(place: number): TimedStep | undefined {
    const [finish, ...others] = this.net.takers[place];
    if (!finish?.window || others.length > 0 || finish.role !== "finish") return undefined;
    const { take, give, reset, transfer, tests } = finish;
    const isPlain =
      reset.length + transfer.length + tests.length === 0 && [...take, ...give].every((each) => this.threads.has(each));
    return isPlain ? finish : undefined;
  }

  private offer(origin: TimedStep, next: () => Behaviour): Behaviour {
    const { take, give, reset, transfer, tests, window } = origin;
    const rest = next();
    const action = this.actionOf(origin);
    if (!this.tasks.has(action)) this.events.add(action);
    const on = (kind: "receive" | "send" | "clear", places: number[]): Part[] =>
      places.filter((place) => !this.threads.has(place)).map((place) => ({ kind, name: this.holders[place] }));
    const aged =
      window?.place !== undefined && needsClock(window.span) && !this.threads.has(window.place)
        ? this.holders[window.place]
        : undefined;
    // A queue moves up slot by slot, so a slot is cleared before the next one is copied to it.
    const refilled = reset.filter((place) => transfer.some(({ to }) => to === place));
    const copies = transfer.flatMap(({ from, to }): Part[] => [
      ...on("clear", refilled.includes(to) ? [to] : []),
      { kind: "copy", name: this.holders[from], to: this.holders[to] },
    ]);
    const parts: Part[] = [
      ...(window ? [{ kind: "after" as const, span: inUnits(window.span, this.seconds), name: aged }] : []),
      ...on("receive", take),
      { kind: "action", name: action },
      ...copies,
      ...on(
        "clear",
        reset.filter((place) => !refilled.includes(place)),
      ),
      ...on("send", give),
    ];
    const step: Step = { kind: "step", parts, operands: [rest] };
    this.origins.set(step, origin);
    const named = (node: Expression): Expression | undefined =>
      node.kind === "variable" ? { kind: "name", name: this.holders[node.index] } : undefined;
    return tests.length > 0 ? { kind: "guard", test: rewrite(allOf(tests), named), operands: [step] } : step;
  }
}

function choiceOf(operands: Behaviour[]): Behaviour {
  return operands.length > 1 ? { kind: "choice", operands } : (operands[0] ?? STOP);
}

function inParallel(branches: Behaviour[]): Behaviour {
  const half = branches.length >> 1;
  return half === 0
    ? branches[0]
    : {
        kind: "parallel",
        gates: [],
        operands: [inParallel(branches.slice(0, half)), inParallel(branches.slice(half))],
      };
}
