// A specification as a timed system, with the names that formulas may use.
import { InputError } from "../../base/errors.js";
import { allOf, anyOf, binary, bool, type Expression, int, not, rewrite, variable } from "../../base/expression.js";
import { listed, quoted } from "../../base/wording.js";
import { constantOf } from "../../engines/timed/clauses.js";
import type { TimedSystem } from "../../engines/timed/model.js";
import {
  addClock,
  addCounter,
  assign,
  DEADLOCK,
  emptyNetwork,
  extensible,
  hasValue,
  type Network,
} from "../../engines/timed/network.js";
import type { TimedOptions } from "../../engines/timed/options.js";
import { bindFormula, describeVariables, dottedName } from "../automata/formulas.js";
import { secondsIn } from "../automata/times.js";
import { type CData, generate } from "./cdata.js";
import { needsClock } from "./configurations.js";
import { Data } from "./data.js";
import { AutomatonLowering, exitOf, type Lowering, type Telling } from "./lower.js";
import type { Notes } from "./readings.js";
import { assumptionsOf, settingsOf } from "./settings.js";
import type { Specification } from "./syntax.js";

/** What a notation that is translated to DD-LOTOS adds, so that it is asked and answered in its own names. */
export interface Translation {
  tell: Telling;
  /** No step with a deadline becomes possible only after that has passed. */
  isPunctual: boolean;
  /** What a channel stands for, as in "the flow 'f'". */
  mention(channel: string): string;
  /** Why the channel may hold only one token, if it has a reason of its own. `isAged` says that a step awaits its age. */
  crowding(channel: string, isAged: boolean): string | undefined;
  /** The value of one of its names, given that of each name of the specification. */
  resolve(name: string, valueOf: (name: string) => Expression): Expression | undefined;
  /** The actions whose end completes what it calls `name`. */
  completing(name: string): string[] | undefined;
}

export class SpecificationSystem implements TimedSystem {
  readonly network = emptyNetwork();
  readonly countsZeno = false;
  readonly labels = new Map<string, Expression>();
  readonly assumptions: string[];
  readonly unit?: string;
  readonly rests?: Expression;
  private readonly lowering: Lowering;
  private readonly time = addClock(this.network, "time");
  private readonly seconds?: number;
  private readonly events: Set<string>;
  private readonly actions: Set<string>;

  constructor(
    private readonly specification: Specification,
    options: TimedOptions,
    notes: Notes,
    private readonly translation?: Translation,
  ) {
    const settings = settingsOf(specification, options);
    const { urgency, ends, capacity, unit, durations } = settings;
    const cdata = generate(specification, settings, notes);
    const data = new Data(this.network, specification, cdata, capacity);
    this.lowering = {
      data,
      isEager: urgency === "eager",
      tell: translation?.tell,
      isPunctual: translation?.isPunctual ?? false,
      notes,
      moves: new Map(),
      places: new Map(),
    };
    this.watchChannels(cdata, capacity);
    for (const automaton of cdata.automata) new AutomatonLowering(automaton, this.lowering).lower();
    this.unit = unit?.name;
    this.seconds = unit?.seconds;
    this.events = new Set([
      "i",
      ...specification.declarations.flatMap((each) => (each.kind === "event" ? [each.name] : [])),
    ]);
    this.actions = new Set([
      ...settings.actions,
      ...[...this.lowering.moves.values()].flatMap(({ action }) => action ?? []),
    ]);
    this.addLabels(cdata);
    this.rests = ends === "rest" ? this.labels.get("ended") : undefined;
    this.assumptions = assumptionsOf(settings);
    const unknown = [...this.actions].filter((action) => !this.events.has(action) && !durations.has(action));
    if (unknown.length > 0 && !durations.has("*")) {
      this.assumptions.push(`${listed(unknown.map(quoted))} may take any time; --duration bounds it`);
    }
  }

  describe(values: ArrayLike<number>): ReturnType<TimedSystem["describe"]> {
    return describeVariables(this.network, values);
  }

  bind(formula: Expression): { network: Network; formula: Expression } {
    const network = extensible(this.network);
    const bound = bindFormula(formula, (condition) => rewrite(condition, (node) => this.leaf(node, network)));
    return { network, formula: bound };
  }

  /** The value of a name of the specification. An action or mark that is never reached is false. */
  readonly valueOf = (name: string): Expression => {
    const index = this.lowering.data.names.get(name);
    return index === undefined ? anyOf(this.lowering.places.get(name) ?? []) : variable(index);
  };

  // Gives a clock to each channel whose message's age is awaited, and notes where the model stops being faithful.
  private watchChannels({ automata }: CData, capacity: number): void {
    const windows = automata.flatMap(({ transitions }) => transitions.flatMap(({ move }) => move.windows));
    const aged = new Set(windows.filter(({ span }) => needsClock(span)).map(({ since }) => since));
    this.network.beyond = Array.from(this.lowering.data.channels, ([name, channel]) => {
      const what = this.translation?.mention(name) ?? `the channel ${quoted(name)}`;
      const most = Math.max(capacity, this.network.variables[channel.length].initial[0]);
      const exceeds = (count: number): Expression => binary(">", variable(channel.length), int(count));
      const isAged = aged.has(name);
      if (isAged) {
        channel.clock = addClock(this.network, `${name}_age`);
        this.network.variables[channel.clock].matters = exceeds(0);
      }
      const crowding =
        this.translation?.crowding(name, isAged) ??
        (isAged && `${what} is timed, and can hold two tokens at once, which the timed check cannot follow`);
      // A specification that is read back notices two tokens with one clock, but no reason of a translation's own.
      if (crowding)
        return {
          condition: exceeds(1),
          reason: crowding,
          misleads: isAged ? ["automata"] : ["automata", "specification"],
        };
      const reason = `${what} can hold more than ${most}; raise the limit with --capacity`;
      return { condition: exceeds(most), reason, misleads: channel.slots.length > 0 ? ["automata"] : [] };
    });
  }

  private addLabels({ automata }: CData): void {
    const { data } = this.lowering;
    const flows = this.specification.declarations.flatMap((each) =>
      each.kind === "flow" ? [hasValue(data.names.get(each.name)!, 0)] : [],
    );
    // Beside flows, an automaton of one configuration only passes tokens on, and has no end of its own.
    const ending = [...automata.keys()].filter(
      (index) =>
        flows.length === 0 || automata[index].configurations.length > 1 || automata[index].transitions.length === 0,
    );
    this.labels.set("ended", allOf([...ending.map((index) => this.valueOf(exitOf(index))), ...flows]));
    const lasting = [...this.actions].filter((action) => !this.events.has(action));
    const processes = this.specification.processes.map(({ name }) => name);
    for (const name of [...lasting, ...processes, ...data.channels.keys()]) {
      if (name !== "ended") this.labels.set(name, this.valueOf(name));
    }
  }

  private leaf(node: Expression, network: Network): Expression | undefined {
    if (["literal", "variable", "unary", "binary", "conditional"].includes(node.kind)) return undefined;
    if (node.kind === "call" && node.name === "with unit")
      return this.inOwnUnit(node.operands[0], dottedName(node.operands[1])!);
    const isDone = node.kind === "call" && node.name === "done" && node.operands.length === 1;
    const name = dottedName(isDone ? node.operands[0] : node);
    if (name === undefined)
      throw new InputError("a formula on this model holds names, done(NAME), numbers and operators", node.at);
    if (isDone) return this.done(name, network, node);
    const builtIn = node.kind === "name" ? this.builtIn(name) : undefined;
    const meaning =
      builtIn ??
      this.translation?.resolve(name, this.valueOf) ??
      this.named(this.withoutOwner(name), node) ??
      this.builtIn(name);
    if (!meaning)
      throw new InputError(
        `nothing in the model is called ${quoted(name)}; put a name with spaces or signs in quotes`,
        node.at,
      );
    return meaning;
  }

  private builtIn(name: string): Expression | undefined {
    if (name === "deadlock") return this.rests ? allOf([DEADLOCK, not(this.rests)]) : DEADLOCK;
    if (name === "time") return variable(this.lowering.data.names.get(name) ?? this.time);
    return name === "ended" ? this.labels.get(name) : undefined;
  }

  private named(name: string, node: Expression): Expression | undefined {
    const { data } = this.lowering;
    if (node.kind === "label" && data.isWord(name)) return data.lower(node);
    if (data.names.has(name) || this.labels.has(name)) return this.valueOf(name);
    if (this.actions.has(name)) throw new InputError(`${quoted(name)} takes no time; ask for done(${name})`, node.at);
    return undefined;
  }

  // As in UPPAAL, a name may follow that of its process or locality.
  private withoutOwner(name: string): string {
    const { localities, processes } = this.specification;
    const owner = [...localities, ...processes].find((each) => name.startsWith(`${each.name}.`));
    return owner ? name.slice(owner.name.length + 1) : name;
  }

  // A flag that the end of any of some actions raises for good.
  private done(name: string, network: Network, node: Expression): Expression {
    const own = this.withoutOwner(name);
    const actions = this.translation?.completing(name) ?? (this.actions.has(own) ? [own] : undefined);
    if (!actions) throw new InputError(`no action is called ${quoted(name)}`, node.at);
    const flag = addCounter(network, `done(${name})`, 1);
    network.automata = network.automata.map((automaton, number) => ({
      ...automaton,
      edges: automaton.edges.map((edge, index) => {
        const { kind, action = "" } = this.lowering.moves.get(this.network.automata[number].edges[index])!;
        const completes = actions.includes(action) && (kind === "end" || this.events.has(action));
        return completes ? { ...edge, update: [...edge.update, assign(flag, bool(true))] } : edge;
      }),
    }));
    return variable(flag);
  }

  private inOwnUnit(amount: Expression, unit: string): Expression {
    const seconds = secondsIn(unit);
    if (!seconds) throw new InputError(`${quoted(unit)} is no unit of time; use ms, s, min, h, d or w`, amount.at);
    if (!this.seconds) throw new InputError("this specification declares no unit of time", amount.at);
    return { ...int((constantOf(amount)! * seconds) / this.seconds), at: amount.at };
  }
}
