// The operational semantics. An action starts in one move and ends in another, so parallel actions overlap.
import { InputError } from "../../base/errors.js";
import { binary, type Expression, int } from "../../base/expression.js";
import { grouped, quoted } from "../../base/wording.js";
import type { Span } from "../automata/times.js";
import {
  type Closure,
  type Configuration,
  type Configurations,
  FRESH,
  needsClock,
  renamed,
  substituted,
} from "./configurations.js";
import type { Part, Step } from "./syntax.js";

export interface Move {
  /** Only a start or an exit decides a choice. */
  kind: "start" | "exit" | "end" | "expiry";
  action?: string;
  /** It is hidden or internal: it meets nothing, and is urgent. */
  hidden?: boolean;
  /** Its communications, with gates and values substituted. A receive of a known value holds that as `value`. */
  parts: (Part & { value?: Expression })[];
  tests: Expression[];
  /** The times within which it must happen, each on a clock or on the age of a channel's message. */
  windows: { span: Span; since?: string }[];
  /** Two sides meet in it. */
  isJoint?: boolean;
  /** The step that it starts. */
  step?: Step;
  target: Configuration;
}

/** What the moves depend on beside the configuration. */
export interface Semantics {
  configurations: Configurations;
  /** Of an action or a communication. Absent for what takes no time. */
  durationOf(name: string, isAction: boolean): Span | undefined;
  /** The terms that a receive may bind its variable to. Absent if they are not known, and the name stands for them. */
  valuesOn(channel: string, variable: string): Expression[] | undefined;
}

const MOST_MEETINGS = 10_000;

export function movesOf(node: Configuration, semantics: Semantics): Move[] {
  const inner = (index: number): Move[] => ("operands" in node ? movesOf(node.operands[index], semantics) : []);
  // The moves of an operand are new, and so are changed in place.
  const kept = (move: Move, index = 0): Move => {
    const operands = (node as { operands: Configuration[] }).operands.with(index, move.target);
    move.target = { ...node, operands } as Configuration;
    return move;
  };
  const decides = ({ kind }: Move): boolean => kind === "start" || kind === "exit";
  switch (node.kind) {
    case "stop":
    case "exited":
      return [];
    case "offer":
      return offered(node.closure, node.clock, semantics);
    case "running":
    case "delayed": {
      const move = {
        parts: [],
        tests: [],
        windows: [{ span: node.span, since: node.clock }],
        target: semantics.configurations.activate(node.closure),
      };
      return [node.kind === "running" ? { ...move, kind: "end", action: node.action } : { ...move, kind: "expiry" }];
    }
    case "guard":
      return inner(0).map((move) => (decides(move) ? { ...move, tests: [node.test, ...move.tests] } : kept(move)));
    case "mark":
    case "choice":
      return node.operands.flatMap((_, index) =>
        inner(index).map((move) => (decides(move) ? move : kept(move, index))),
      );
    case "hide":
      return inner(0).map((move) =>
        move.kind === "exit" ? move : kept(node.gates.includes(move.action!) ? { ...move, hidden: true } : move),
      );
    case "enable":
      return inner(0).map((move) =>
        move.kind === "exit"
          ? { ...move, kind: "start", hidden: true, target: semantics.configurations.activate(node.closure) }
          : kept(move),
      );
    case "disable":
      return [
        ...inner(0).map((move) => (move.kind === "exit" ? move : kept(move))),
        ...inner(1).map((move) => (decides(move) ? move : kept(move, 1))),
      ];
    case "parallel":
      return inParallel(node, [inner(0), inner(1)], kept);
  }
}

function inParallel(
  node: Configuration & { kind: "parallel" },
  sides: Move[][],
  kept: (move: Move, side: number) => Move,
): Move[] {
  const isGate = (name: string): boolean => node.gates === "all" || node.gates.includes(name);
  const meets = ({ kind, action, hidden }: Move): boolean =>
    kind === "exit" || (!hidden && action !== undefined && isGate(action));
  const matches = (move: Move, other: Move): boolean =>
    meets(other) && move.kind === other.kind && move.action === other.action;
  for (const { parts, step } of node.gates === "all" || node.gates.length === 0 ? [] : sides.flat()) {
    const channel = parts.find(({ kind, name }) => (kind === "send" || kind === "receive") && isGate(name!));
    if (channel)
      throw new InputError(`${quoted(channel.name!)} is a buffered channel, so behaviours cannot meet on it`, step?.at);
  }
  // An action that two sides began together ends together, unless one of them has been disabled since.
  const alone = sides.map((moves, side) =>
    moves
      .filter((move) => !meets(move) || (move.kind === "end" && !sides[1 - side].some((other) => matches(move, other))))
      .map((move) => kept(move, side)),
  );
  const meeting = sides.map((moves) => moves.filter(meets));
  if (meeting[0].length * meeting[1].length > MOST_MEETINGS)
    throw new InputError(
      `two behaviours may meet in at most ${grouped(MOST_MEETINGS)} ways at once`,
      meeting[0][0].step?.at,
    );
  const together = meeting[0].flatMap((left) =>
    meeting[1]
      .filter((right) => matches(left, right))
      .map((right): Move => ({
        ...left,
        isJoint: true,
        parts: [...left.parts, ...right.parts],
        tests: [...left.tests, ...right.tests],
        windows: [...left.windows, ...right.windows],
        target: left.kind === "exit" ? left.target : { ...node, operands: [left.target, right.target] },
      })),
  );
  return alone[0].concat(alone[1], together);
}

function offered({ behaviour, bindings }: Closure, clock: string | undefined, semantics: Semantics): Move[] {
  const step = behaviour as Step;
  const waited: Expression = { kind: "name", name: clock ?? "" };
  const tests = step.limit === undefined ? [] : [binary("<=", waited, int(step.limit))];
  if (behaviour.kind === "exit") return [{ kind: "exit", parts: [], tests, windows: [], target: { kind: "exited" } }];
  const [next] = step.operands;
  if (step.waited !== undefined && semantics.configurations.uses(next, step.waited)) {
    throw new InputError(
      `the waiting time ${quoted(step.waited)} can be tested only in its own action's condition`,
      step.at,
    );
  }
  const parts = step.parts.map((part) => bound(part, bindings));
  const actions = parts.filter(({ kind }) => kind === "action");
  if (actions.length > 1) throw new InputError("a step can hold only one action", step.at);
  const action = actions[0]?.name;
  // A communication takes time only if its channel is given a duration.
  const lasting = action ?? parts.find(({ kind }) => kind === "send" || kind === "receive")?.name;
  const span = lasting === undefined ? undefined : semantics.durationOf(lasting, action !== undefined);
  const windows = parts.flatMap((part) =>
    part.kind === "after" ? [{ span: part.span, since: part.name ?? clock }] : [],
  );
  return receptions(step, parts, bindings, semantics).map((way) => {
    const own = new Map(step.waited === undefined ? way.bindings : [...way.bindings, [step.waited, waited]]);
    const closure = { behaviour: next, bindings: way.bindings };
    return {
      kind: "start",
      action,
      hidden: action === "i",
      parts: way.parts.filter(({ kind }) => kind !== "action" && kind !== "after"),
      tests: step.test ? [...tests, substituted(step.test, own)] : tests,
      windows,
      step,
      target: span
        ? { kind: "running", action: lasting!, span, closure, clock: needsClock(span) ? FRESH : undefined }
        : semantics.configurations.activate(closure),
    };
  });
}

// One way for each value that a receive may bind, where the value is used.
function receptions(
  step: Step,
  parts: Part[],
  bindings: Closure["bindings"],
  semantics: Semantics,
): { parts: Move["parts"]; bindings: Closure["bindings"] }[] {
  const binding = parts.filter(
    (part) => part.kind === "receive" && part.variable && semantics.configurations.uses(step, part.variable),
  );
  if (binding.length > 1) throw new InputError("a step can receive only one value", step.at);
  const [receive] = binding;
  if (receive?.kind !== "receive") return [{ parts, bindings }];
  const values = semantics.valuesOn(receive.name, receive.variable!);
  if (!values) return [{ parts, bindings: new Map([...bindings].filter(([name]) => name !== receive.variable)) }];
  return values.map((value) => ({
    parts: parts.map((part) => (part === receive ? { ...part, value } : part)),
    bindings: new Map([...bindings, [receive.variable!, value]]),
  }));
}

function bound(part: Part, bindings: Closure["bindings"]): Part {
  if (part.name === undefined) return part;
  const named = { ...part, name: renamed(part.name, bindings) };
  if (named.kind === "send") return { ...named, value: named.value && substituted(named.value, bindings) };
  return named.kind === "copy" ? { ...named, to: renamed(named.to, bindings) } : named;
}
