// Generates C-DATA (Algorithm 1 of Maarouk, Souidi and Hoggas): for each locality, the configurations that its
// behaviour can reach and the moves between them. Conditions and channels are still symbolic here.
import { InputError } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import { grouped, quoted } from "../../base/wording.js";
import { UNKNOWN } from "../automata/times.js";
import {
  type Closure,
  type Configuration,
  Configurations,
  everyPart,
  isOwnClock,
  termKey,
  withClocks,
} from "./configurations.js";
import { type Move, movesOf, type Semantics } from "./moves.js";
import type { Notes } from "./readings.js";
import type { Settings } from "./settings.js";
import type { Locality, Specification } from "./syntax.js";
import { unboundVariables } from "./unbound.js";

export interface CData {
  automata: DataAutomaton[];
  /** The channels that the model buffers, each with the terms sent on it. The others lead to the environment. */
  buffered: Map<string, Expression[]>;
  /** The values of each variable, declared or not. */
  variables: Map<string, Expression[]>;
}

export interface DataAutomaton {
  name: string;
  configurations: Configuration[];
  /** `started` are the clocks that the move resets. */
  transitions: { from: number; to: number; move: Move; started: string[] }[];
}

const MOST_CONFIGURATIONS = 20_000;
const MOST_SIDES = 20_000;
/** What a send without a value sends. */
export const NOTHING: Expression = { kind: "literal", type: "int", value: 0 };

export function generate(specification: Specification, { durations, environment }: Settings, notes: Notes): CData {
  const { declarations, localities, processes, gates } = specification;
  const configurations = new Configurations(processes, notes.add);
  const declared = (...kinds: string[]): string[] =>
    declarations.flatMap((each) => ("name" in each && kinds.includes(each.kind) ? [each.name] : []));
  const events = new Set(["i", ...declared("event")]);
  const queues = new Set(declared("channel", "flow"));
  const buffered = new Map(Array.from(queues, (name): [string, Expression[]] => [name, [NOTHING]]));
  const variables: CData["variables"] = new Map();
  const semantics: Semantics = {
    configurations,
    durationOf: (name, isAction) =>
      events.has(name) ? undefined : (durations.get(name) ?? (isAction ? (durations.get("*") ?? UNKNOWN) : undefined)),
    valuesOn: (channel, variable) => buffered.get(channel) ?? variables.get(variable),
  };
  const sidesOf = ({ name, behaviour }: Locality): DataAutomaton[] => {
    const sides = independentBranches({ behaviour, bindings: new Map() }, configurations, []);
    const nameOf = ({ behaviour: root }: Closure, index: number): string =>
      `${name}.${root.kind === "call" ? root.name : index + 1}`;
    return sides.map((side, index) => automatonOf(sides.length > 1 ? nameOf(side, index) : name, side, semantics));
  };

  let sides = localities.map(sidesOf);
  for (const [channel, { senders, receivers }] of usersOf(sides.flat())) {
    const linksTwo = [...senders].some((sender) => [...receivers].some((receiver) => receiver !== sender));
    const isPrivate = !gates.includes(channel) && senders.size > 0 && receivers.size > 0;
    if (!buffered.has(channel) && (environment === "closed" || linksTwo || isPrivate)) buffered.set(channel, []);
  }
  const receivesValues = partsIn(sides.flat()).some((part) => "variable" in part && part.variable);
  // What can be received depends on what can be sent, and the other way round.
  const followValues = (): void => {
    for (const [channel, values] of buffered) values.length = Number(queues.has(channel));
    let grew;
    do {
      if (receivesValues) sides = localities.map(sidesOf);
      grew = addSentValues(sides.flat(), buffered);
    } while (grew && receivesValues);
  };
  followValues();

  const bound = new Set([...declared("clock", "var"), ...buffered.keys()]);
  const isBound = (name: string): boolean => bound.has(name) || isOwnClock(name);
  for (const each of declarations) if (each.kind === "var") variables.set(each.name, each.values.map(asValue));
  for (const [name, values] of unboundVariables(conditionsIn(sides.flat()), isBound, notes))
    variables.set(name, values);
  // So far a name has stood for a value from the environment, which the next one would overwrite.
  if (receivesValues && variables.size > 0) followValues();

  const automata = localities.flatMap(({ name, behaviour }, index) =>
    sides[index].length === 1 || sides[index].every(exitsFreely)
      ? sides[index]
      : automatonOf(name, { behaviour, bindings: new Map() }, semantics),
  );
  return { automata, buffered, variables };
}

function asValue(term: Expression): Expression {
  return term.kind === "name" ? { ...term, kind: "label" } : term;
}

function partsIn(automata: DataAutomaton[]): Move["parts"] {
  return automata.flatMap(({ transitions }) => transitions.flatMap(({ move }) => move.parts));
}

// A guard counts even if no move follows it, since its case is then a deadlock.
function conditionsIn(automata: DataAutomaton[]): Expression[] {
  const parts = automata.flatMap(({ configurations }) => configurations.flatMap(everyPart));
  return [
    ...parts.flatMap((part) => (part.kind === "guard" ? [part.test] : [])),
    ...automata.flatMap(({ transitions }) => transitions.flatMap(({ move }) => move.tests)),
  ];
}

// The sides of "|||" exit together. One may go first only if that takes no choice away, and nothing could stop it later.
function exitsFreely({ transitions }: DataAutomaton): boolean {
  const exiting = new Set(transitions.filter(({ move }) => move.kind === "exit").map(({ from }) => from));
  return transitions.every(({ from, move }) => !exiting.has(from) || (move.kind === "exit" && move.tests.length === 0));
}

// The sides of an outermost "|||" share nothing but channels and their exit, so each can be an automaton of its own.
function independentBranches(closure: Closure, configurations: Configurations, entered: string[]): Closure[] {
  const { behaviour, bindings } = closure;
  if (behaviour.kind === "parallel" && behaviour.gates.length === 0) {
    const sides = behaviour.operands.flatMap((side) =>
      independentBranches({ behaviour: side, bindings }, configurations, entered),
    );
    if (sides.length <= MOST_SIDES) return sides;
    throw new InputError(`a locality may have at most ${grouped(MOST_SIDES)} parallel behaviours`, behaviour.at);
  }
  if (behaviour.kind !== "call" || entered.includes(behaviour.name)) return [closure];
  const branches = independentBranches(configurations.bodyOf(behaviour, bindings), configurations, [
    ...entered,
    behaviour.name,
  ]);
  return branches.length > 1 ? branches : [closure];
}

function automatonOf(name: string, root: Closure, semantics: Semantics): DataAutomaton {
  const automaton: DataAutomaton = { name, configurations: [], transitions: [] };
  const numbers = new Map<string, number>();
  const numberOf = (configuration: Configuration): number => {
    const key = semantics.configurations.keyOf(configuration, root.behaviour.at);
    if (!numbers.has(key)) numbers.set(key, automaton.configurations.push(configuration) - 1);
    if (numbers.size > MOST_CONFIGURATIONS) {
      throw new InputError(
        `${quoted(name)} has more than ${grouped(MOST_CONFIGURATIONS)} configurations`,
        root.behaviour.at,
      );
    }
    return numbers.get(key)!;
  };
  numberOf(withClocks(semantics.configurations.activate(root)).configuration);
  for (const [from, source] of automaton.configurations.entries()) {
    const arrivals = new Map<Configuration, { to: number; started: string[] }>();
    for (const move of movesOf(source, semantics)) {
      if (!arrivals.has(move.target)) {
        const { configuration, started } = withClocks(move.target);
        arrivals.set(move.target, { to: numberOf(configuration), started });
      }
      const { to, started } = arrivals.get(move.target)!;
      automaton.transitions.push({ from, to, move, started });
    }
  }
  return automaton;
}

function usersOf(
  automata: DataAutomaton[],
): Map<string, { senders: Set<DataAutomaton>; receivers: Set<DataAutomaton> }> {
  const users: ReturnType<typeof usersOf> = new Map();
  for (const automaton of automata) {
    for (const part of automaton.transitions.flatMap(({ move }) => move.parts)) {
      if (part.kind !== "send" && part.kind !== "receive") continue;
      if (!users.has(part.name)) users.set(part.name, { senders: new Set(), receivers: new Set() });
      users.get(part.name)![part.kind === "send" ? "senders" : "receivers"].add(automaton);
    }
  }
  return users;
}

// Returns whether any was new.
function addSentValues(automata: DataAutomaton[], buffered: CData["buffered"]): boolean {
  let grew = false;
  for (const part of partsIn(automata)) {
    const values = part.kind === "send" && buffered.get(part.name);
    const sent = part.value ?? NOTHING;
    if (!values || values.some((value) => termKey(value) === termKey(sent))) continue;
    values.push(sent);
    grew = true;
  }
  return grew;
}
