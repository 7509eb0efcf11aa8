// `system ... endsystem`. A Chain's modules synchronise on all shared actions, so each set of modules that may move
// together gets an action of its own.
import { group } from "d3-array";
import { InputError } from "../../base/errors.js";
import type { Location } from "../../base/report.js";
import { grouped, quoted } from "../../base/wording.js";
import type { Chain, Module } from "../../engines/chains/chain.js";
import { checkSize } from "../../engines/chains/size.js";
import { UniqueIds } from "../nets/unique-ids.js";
import type { SystemSyntax } from "./syntax.js";

const MOST_MOVES = 20_000;
const DEEPEST_NESTING = 400;

/** One way for a subsystem to move: the modules that take part, each with its own action. */
interface Move {
  /** Absent once it is hidden. */
  action?: string;
  parts: [Module, string][];
}

interface Subsystem {
  moves: Move[];
  /** Also the actions that are blocked, which still block those of a partner. */
  alphabet: Set<string>;
}

export function composed(chain: Chain, system: SystemSyntax, at: Location): Chain {
  const unused = new Map(chain.modules.map((module) => [module.name, module]));
  const subsystemOf = (term: SystemSyntax, depth: number): Subsystem => {
    if (depth > DEEPEST_NESTING) throw new InputError(`the system is nested more than ${DEEPEST_NESTING} deep`, at);
    if ("pairs" in term)
      return relabelled(subsystemOf(term.operand, depth + 1), new Map(term.pairs as [string, string | undefined][]));
    if ("operands" in term) {
      const operands = term.operands.map((operand) => subsystemOf(operand, depth + 1));
      return operands.reduce((left, right) => inParallel(left, right, term.shared, at));
    }
    const module = unused.get(term.module);
    if (!module) throw new InputError(`${quoted(term.module)} is no module, or is in the system twice`, term.at);
    unused.delete(term.module);
    const alphabet = new Set(module.commands.flatMap(({ action }) => action ?? []));
    return { alphabet, moves: Array.from(alphabet, (action) => ({ action, parts: [[module, action]] })) };
  };
  const { moves } = subsystemOf(system, 0);
  const [missing] = unused.keys();
  if (missing) throw new InputError(`the system leaves out the module ${quoted(missing)}`, at);
  return withMoves(chain, moves);
}

function relabelled({ moves, alphabet }: Subsystem, names: Map<string | undefined, string | undefined>): Subsystem {
  const renamed = (action?: string): string | undefined => (names.has(action) ? names.get(action) : action);
  return {
    moves: moves.map(({ action, parts }) => ({ action: renamed(action), parts })),
    alphabet: new Set([...alphabet].flatMap((action) => renamed(action) ?? [])),
  };
}

function inParallel(left: Subsystem, right: Subsystem, listed: string[] | undefined, at: Location): Subsystem {
  const shared = new Set<string | undefined>(listed ?? [...left.alphabet].filter((each) => right.alphabet.has(each)));
  const moves = [...left.moves, ...right.moves].filter(({ action }) => !shared.has(action));
  for (const { action, parts } of left.moves.filter((move) => shared.has(move.action))) {
    for (const partner of right.moves)
      if (partner.action === action) moves.push({ action, parts: [...parts, ...partner.parts] });
    if (moves.length > MOST_MOVES) {
      throw new InputError(`the system has more than ${grouped(MOST_MOVES)} ways to synchronise`, at);
    }
  }
  return { moves, alphabet: new Set([...left.alphabet, ...right.alphabet]) };
}

function withMoves(chain: Chain, moves: Move[]): Chain {
  const ids = new UniqueIds();
  const names = moves.map(({ action }) => ids.claim(action ?? "hidden"));
  const commands = new Map(chain.modules.map((module) => [module, module.commands.filter(({ action }) => !action)]));
  const byAction = new Map(chain.modules.map((module) => [module, group(module.commands, ({ action }) => action)]));
  let copies = 0;
  for (const [index, { parts }] of moves.entries()) {
    for (const [module, own] of parts) {
      const taking = byAction.get(module)!.get(own)!;
      checkSize({ commands: (copies += taking.length) });
      commands.get(module)!.push(...taking.map((command) => ({ ...command, action: names[index] })));
    }
  }
  // A hidden move earns what a step without an action does.
  const rewards = chain.rewards.map((structure) => ({
    ...structure,
    transitions: structure.transitions.flatMap((item) => [
      ...(item.action === undefined ? [item] : []),
      ...names.filter((_, index) => moves[index].action === item.action).map((action) => ({ ...item, action })),
    ]),
  }));
  return {
    ...chain,
    rewards,
    modules: chain.modules.map((module) => ({ ...module, commands: commands.get(module)! })),
  };
}
