// Lowers C-DATA to a network of timed automata: a deadline becomes an invariant, or a condition under which no time passes.
import { InputError } from "../../base/errors.js";
import { allOf, anyOf, binary, type Expression, int, not, rewrite, variable } from "../../base/expression.js";
import { quoted } from "../../base/wording.js";
import { readsClock } from "../../engines/timed/clauses.js";
import {
  addClock,
  addCounter,
  assign,
  type Automaton,
  type Edge,
  hasValue,
  type Statement,
} from "../../engines/timed/network.js";
import type { DataAutomaton } from "./cdata.js";
import { type Configuration, everyPart, needsClock, termKey } from "./configurations.js";
import type { Channel, Data } from "./data.js";
import type { Move } from "./moves.js";
import type { Notes } from "./readings.js";

/** How a witness tells a move. */
export type Telling = (move: Move) => Pick<Edge, "label" | "element" | "minor"> | undefined;

export interface Lowering {
  data: Data;
  isEager: boolean;
  tell?: Telling;
  notes: Notes;
  /** Receives the move behind each edge. */
  moves: Map<Edge, Move>;
  /** Receives where each action runs and each process or mark begins. */
  places: Map<string, Expression[]>;
}

/** The name under which `places` holds where an automaton has exited. */
export const exitOf = (automaton: number): string => `exit ${automaton}`;

export class AutomatonLowering {
  private readonly clocks = new Map<string, number>();
  private readonly steps = new Map<Move["step"], number>();
  private readonly data: Data;

  constructor(
    private readonly source: DataAutomaton,
    private readonly lowering: Lowering,
  ) {
    this.data = lowering.data;
  }

  lower(): void {
    const { name, configurations, transitions } = this.source;
    const { network } = this.data;
    const location = addCounter(network, name, configurations.length - 1);
    const limits = configurations.map(() => ({ invariants: [] as Expression[], urgencies: [] as Expression[] }));
    const edges = transitions.flatMap(({ from, to, move, started }) => {
      const { conditions, update, awaitsEnvironment } = this.communications(move);
      const isUrgent = move.windows.length === 0 && !awaitsEnvironment && (move.hidden || this.lowering.isEager);
      const tests = move.tests.map((test) => this.data.lower(test, (clock) => this.clock(clock)));
      const enabling = [...(isUrgent ? tests.map((test) => this.withFirstMoment(test)) : tests), ...conditions];
      if (isUrgent) limits[from].urgencies.push(allOf(enabling));
      const timing = move.windows
        .filter(({ span }) => needsClock(span))
        .flatMap(({ span, since }) => {
          const clock = variable(this.clock(since!));
          const deadline = binary("<=", clock, int(span.most));
          const discrete = enabling.filter((test) => !readsClock(test, network.variables));
          if (span.most < Infinity)
            limits[from].invariants.push(discrete.length > 0 ? binary("||", not(allOf(discrete)), deadline) : deadline);
          return span.least > 0 ? [binary(">=", clock, int(span.least))] : [];
        });
      const action = describe(move);
      const told = this.lowering.tell?.(move) ?? {
        label: action,
        minor: move.kind !== "start" || (move.hidden && !move.action),
      };
      const resets = started.map((clock) => assign(this.clock(clock), int(0)));
      return this.inputs(move).map((input) => {
        const choice = `${name} ${move.step ? this.stepNumber(move) : action} ${input.map((each) => JSON.stringify(each))}`;
        const edge = {
          from,
          to,
          guard: allOf([...enabling, ...timing]),
          update: [...input, ...update, ...resets],
          action,
          choice,
          ...told,
        };
        this.lowering.moves.set(edge, move);
        return edge;
      });
    });
    const locations: Automaton["locations"] = configurations.map((configuration, index) => {
      const { invariants, urgencies } = limits[index];
      for (const mark of marksOf(configuration, network.automata.length)) {
        if (!this.lowering.places.has(mark)) this.lowering.places.set(mark, []);
        this.lowering.places.get(mark)!.push(hasValue(location, index));
      }
      return { name: nameOf(configuration, index), invariant: allOf(invariants), urgent: anyOf(urgencies) };
    });
    network.automata.push({ name, variable: location, locations, edges });
  }

  private stepNumber({ step }: Move): number {
    if (!this.steps.has(step)) this.steps.set(step, this.steps.size);
    return this.steps.get(step)!;
  }

  private clock(name: string): number {
    if (!name.includes("#")) return this.channel(name).clock!;
    const { network } = this.data;
    if (!this.clocks.has(name)) {
      this.clocks.set(name, addClock(network, `x${network.variables.filter(({ kind }) => kind === "clock").length}`));
    }
    return this.clocks.get(name)!;
  }

  private channel(name: string): Channel {
    const channel = this.data.channels.get(name);
    if (!channel)
      throw new InputError(`${quoted(name)} is no channel of the specification; declare it with 'channel ${name}'`);
    return channel;
  }

  // In one step, receives come first, then copies, clears and sends.
  private communications({ parts, step }: Move): {
    conditions: Expression[];
    update: Statement[];
    awaitsEnvironment: boolean;
  } {
    const { channels, names, network } = this.data;
    const of = <Kind extends string>(kind: Kind): (Move["parts"][number] & { kind: Kind; name: string })[] =>
      parts.filter((part) => part.kind === kind) as never;
    const receives = of("receive").filter(({ name }) => channels.has(name));
    const conditions = receives.flatMap(({ name, value }) => [
      binary(">=", variable(this.channel(name).length), int(receives.filter((other) => other.name === name).length)),
      ...(value ? this.data.holdsFirst(this.channel(name), value) : []),
    ]);
    const update = [
      ...receives.flatMap(({ name }) => this.data.receive(this.channel(name))),
      ...of("copy").map(({ name, to }) =>
        assign(
          this.channel(to).length,
          binary("+", ...([to, name].map((each) => variable(this.channel(each).length)) as [Expression, Expression])),
        ),
      ),
      ...of("clear").flatMap(({ name }) =>
        [this.channel(name).length, ...this.channel(name).slots].map((each) => assign(each, int(0))),
      ),
      ...of("send").flatMap(({ name, value }) => (channels.has(name) ? this.data.send(this.channel(name), value) : [])),
      ...of("reset").map(({ name }) => {
        if (network.variables[names.get(name) ?? -1]?.kind !== "clock")
          throw new InputError(`${quoted(name)} is no clock`, step?.at);
        return assign(names.get(name)!, int(0));
      }),
    ];
    return { conditions, update, awaitsEnvironment: receives.length < of("receive").length };
  }

  // The environment may send any value that the receiving variable can have.
  private inputs({ parts, step }: Move): Statement[][] {
    const { names, channels, network } = this.data;
    const receive = parts.find(
      (part) => part.kind === "receive" && !channels.has(part.name) && names.has(part.variable ?? ""),
    );
    if (receive?.kind !== "receive") return [[]];
    if (step?.test) throw new InputError("test a value from the environment in a guard after the receive", step.at);
    const index = names.get(receive.variable!)!;
    return network.variables[index].initial.map((value) => [assign(index, int(value))]);
  }

  private withFirstMoment(test: Expression): Expression {
    return rewrite(test, (node) => {
      if (node.kind !== "binary" || (node.operator !== ">" && node.operator !== "<")) return undefined;
      if (!readsClock(node.operands[node.operator === ">" ? 0 : 1], this.data.network.variables)) return node;
      this.lowering.notes.add(
        "a step that happens at once needs a first moment, so this strict bound on a clock includes its limit",
        node.at,
      );
      return { ...node, operator: `${node.operator}=` };
    });
  }
}

function marksOf(configuration: Configuration, automaton: number): Set<string> {
  const marks = everyPart(configuration).flatMap((part) =>
    part.kind === "running" ? [part.action] : part.kind === "mark" ? [part.name] : [],
  );
  return new Set(configuration.kind === "exited" ? [exitOf(automaton)] : marks);
}

// "c3 {Bake}": the number of the configuration, and the actions that run in it.
function nameOf(configuration: Configuration, index: number): string {
  const running = everyPart(configuration).flatMap((part) => (part.kind === "running" ? [part.action] : []));
  if (configuration.kind === "exited" || configuration.kind === "stop") return `c${index} ${configuration.kind}`;
  return running.length > 0 ? `c${index} {${running.join(", ")}}` : `c${index}`;
}

function describe({ kind, action, parts }: Move): string {
  if (kind !== "start") return kind === "end" ? `${action} ends` : kind === "exit" ? "exit" : "a delay ends";
  const communications = parts.flatMap((part) => {
    if (part.kind === "send") return `${part.name}!${part.value ? termKey(part.value) : ""}`;
    return part.kind === "receive" ? `${part.name}?${part.value ? termKey(part.value) : (part.variable ?? "")}` : [];
  });
  return [...(action ? [action] : []), ...communications].join(" & ") || "i";
}
