// Lowers C-DATA to a network of timed automata: a deadline becomes an invariant, or a condition under which no time passes.
import { InputError } from "../../base/errors.js";
import { allOf, anyOf, binary, bool, type Expression, int, not, variable } from "../../base/expression.js";
import { quoted } from "../../base/wording.js";
import { readsClock, replaceClockTests, ZERO } from "../../engines/timed/clauses.js";
import { addCounter, assign, type Edge, hasValue, type Statement } from "../../engines/timed/network.js";
import type { DataAutomaton } from "./cdata.js";
import { type Configuration, everyPart, isOwnClock, needsClock, termKey } from "./configurations.js";
import type { Channel, Data } from "./data.js";
import type { Move } from "./moves.js";
import type { Notes } from "./readings.js";
import type { Part } from "./syntax.js";

/** How a witness tells a move. */
export type Telling = (move: Move) => Pick<Edge, "label" | "element" | "minor"> | undefined;

export interface Lowering {
  data: Data;
  isEager: boolean;
  tell?: Telling;
  /** No step with a deadline becomes possible only after that has passed. */
  isPunctual: boolean;
  notes: Notes;
  /** Receives the move behind each edge. */
  moves: Map<Edge, Move>;
  /** Receives where each action runs and each process or mark begins. */
  places: Map<string, Expression[]>;
}

/** What keeps time from passing in one configuration. */
interface Deadlines {
  invariants: Expression[];
  urgencies: Expression[];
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
    const { places } = this.lowering;
    const location = addCounter(network, name, configurations.length - 1);
    const deadlines = configurations.map((): Deadlines => ({ invariants: [], urgencies: [] }));
    const edges = transitions.flatMap((transition) => this.edgesOf(transition, deadlines[transition.from]));
    const locations = configurations.map((configuration, index) => {
      for (const mark of marksOf(configuration, network.automata.length)) {
        if (!places.has(mark)) places.set(mark, []);
        places.get(mark)!.push(hasValue(location, index));
      }
      const { invariants, urgencies } = deadlines[index];
      return { name: nameOf(configuration, index), invariant: allOf(invariants), urgent: anyOf(urgencies) };
    });
    network.automata.push({ name, variable: location, locations, edges });
  }

  private edgesOf({ from, to, move, started }: DataAutomaton["transitions"][number], deadlines: Deadlines): Edge[] {
    const guard = this.guardOf(move, deadlines);
    const update = [...this.effectsOf(move), ...started.map((clock) => assign(this.clock(clock), int(0)))];
    const action = describe(move);
    const minor = move.kind !== "start" || (move.hidden && !move.action);
    const told = this.lowering.tell?.(move) ?? { label: action, minor };
    return this.inputs(move).map((input, alternative) => {
      const choice = `${this.source.name} ${move.step ? this.stepNumber(move) : action} ${alternative}`;
      const edge = { from, to, guard, update: [...input, ...update], action, choice, ...told };
      this.lowering.moves.set(edge, move);
      return edge;
    });
  }

  // Also adds the move's deadline to those of its source.
  private guardOf(move: Move, { invariants, urgencies }: Deadlines): Expression {
    const { channels, network } = this.data;
    const receives = partsOfKind(move, "receive");
    const buffered = receives.filter(({ name }) => channels.has(name));
    const isUrgent =
      move.windows.length === 0 && buffered.length === receives.length && (move.hidden || this.lowering.isEager);
    const isOverdue = this.mayBeOverdue(move);
    const tests = move.tests.map((test) => this.data.lower(test, (clock) => this.clock(clock)));
    const enabling = [
      ...(isUrgent || isOverdue ? tests.map((test) => this.withFirstMoment(test)) : tests),
      ...buffered.flatMap(({ name, value }) => [
        binary(">=", variable(this.channel(name).length), int(buffered.filter((other) => other.name === name).length)),
        ...(value ? this.data.holdsFirst(this.channel(name), value) : []),
      ]),
    ];
    if (isUrgent) urgencies.push(allOf(enabling));
    const discrete = enabling.filter((test) => !readsClock(test, network.variables));
    const due: Expression[] = [];
    for (const { span, since } of move.windows.filter((window) => needsClock(window.span))) {
      const clock = variable(this.clock(since!));
      if (span.least > 0) enabling.push(binary(">=", clock, int(span.least)));
      if (span.most === Infinity) continue;
      const inTime = binary("<=", clock, int(span.most));
      if (isOverdue) due.push(binary(">=", clock, int(span.most)));
      else invariants.push(discrete.length > 0 ? binary("||", not(allOf(discrete)), inTime) : inTime);
    }
    if (due.length > 0) urgencies.push(allOf([...enabling, anyOf(due)]));
    return allOf(enabling);
  }

  // Whether a step may become possible after its deadline. It then happens at once, where an invariant would forbid
  // the very step that makes it possible.
  private mayBeOverdue(move: Move): boolean {
    const { kind, windows, tests, isJoint } = move;
    const deadlines = windows.filter(({ span }) => span.most < Infinity);
    if (this.lowering.isPunctual || kind !== "start" || deadlines.length === 0) return false;
    const awaited = partsOfKind(move, "receive").filter(({ name }) => this.data.channels.has(name));
    const isAlwaysOffered = this.source.configurations.length === 1;
    const isOnTime = ({ since }: Move["windows"][number]): boolean =>
      (isOwnClock(since!) || isAlwaysOffered) && awaited.every(({ name }) => name === since);
    return isJoint === true || tests.length > 0 || !deadlines.every(isOnTime);
  }

  private stepNumber({ step }: Move): number {
    if (!this.steps.has(step)) this.steps.set(step, this.steps.size);
    return this.steps.get(step)!;
  }

  private clock(name: string): number {
    if (!isOwnClock(name)) return this.channel(name).clock!;
    if (!this.clocks.has(name)) this.clocks.set(name, this.data.addOwnClock());
    return this.clocks.get(name)!;
  }

  private channel(name: string): Channel {
    const channel = this.data.channels.get(name);
    if (!channel)
      throw new InputError(`${quoted(name)} is no channel of the specification; declare it with 'channel ${name}'`);
    return channel;
  }

  // In one step, receives come first, then copies and clears in their order, then sends.
  private effectsOf(move: Move): Statement[] {
    const { channels, names, network } = this.data;
    const isBuffered = ({ name }: { name: string }): boolean => channels.has(name);
    const lengthOf = (name: string): number => this.channel(name).length;
    return [
      ...partsOfKind(move, "receive")
        .filter(isBuffered)
        .flatMap(({ name }) => this.data.receive(this.channel(name))),
      ...partsOfKind(move, "copy", "clear").flatMap((part) => {
        if (part.kind === "clear")
          return [lengthOf(part.name), ...this.channel(part.name).slots].map((each) => assign(each, int(0)));
        const { name, to } = part;
        if (this.channel(to).values.length > 0)
          throw new InputError(`'copy' carries no values, which ${quoted(to)} needs`, move.step?.at);
        return assign(lengthOf(to), binary("+", variable(lengthOf(to)), variable(lengthOf(name))));
      }),
      ...partsOfKind(move, "send")
        .filter(isBuffered)
        .flatMap(({ name, value }) => this.data.send(this.channel(name), value)),
      ...partsOfKind(move, "reset").map(({ name }) => {
        const clock = names.get(name) ?? -1;
        if (network.variables[clock]?.kind !== "clock")
          throw new InputError(`${quoted(name)} is no clock`, move.step?.at);
        return assign(clock, int(0));
      }),
    ];
  }

  // The environment may send any value that the receiving variable can have.
  private inputs({ parts, step }: Move): Statement[][] {
    const { names, channels, network } = this.data;
    const receive = parts.find(
      (part) => part.kind === "receive" && !channels.has(part.name) && names.has(part.variable ?? ""),
    );
    if (receive?.kind !== "receive") return [[]];
    const index = names.get(receive.variable!)!;
    if (network.variables[index].kind !== "state" || channels.has(receive.variable!))
      throw new InputError(`${quoted(receive.variable!)} cannot hold a value that is received`, step?.at);
    if (receive.value) return [[assign(index, this.data.lower(receive.value))]];
    return network.variables[index].initial.map((value) => [assign(index, int(value))]);
  }

  // Opens each bound that time makes true only just after some moment.
  private withFirstMoment(test: Expression): Expression {
    const opened = (node: Expression, holds: boolean): Expression => {
      if (node.kind === "unary" && node.operator === "!") return not(opened(node.operands[0], !holds));
      if (node.kind === "binary" && (node.operator === "&&" || node.operator === "||"))
        return binary(node.operator, opened(node.operands[0], holds), opened(node.operands[1], holds));
      return replaceClockTests(node, this.data.network.variables, ({ left, right, comparison, bound }) => {
        if (right !== ZERO) return binary(comparison, binary("-", variable(left), variable(right)), bound);
        if (!(holds ? [">", "!="] : ["<=", "=="]).includes(comparison))
          return binary(comparison, variable(left), bound);
        this.lowering.notes.add(
          "a step that happens at once needs a first moment, so this strict bound on a clock includes its limit",
          node.at,
        );
        return comparison === ">" || comparison === "<="
          ? binary(holds ? ">=" : "<", variable(left), bound)
          : bool(holds);
      });
    };
    return opened(test, true);
  }
}

function partsOfKind<Kind extends Part["kind"]>(
  { parts }: Move,
  ...kinds: Kind[]
): (Move["parts"][number] & { kind: Kind })[] {
  return parts.filter((part): part is Move["parts"][number] & { kind: Kind } => kinds.includes(part.kind as Kind));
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
