// How an instance of a process or sub-process begins, and the count of the end events that it reaches.
import { binary, int, variable } from "../../../base/expression.js";
import { type FlowNode, type Named } from "../diagram.js";
import { closure } from "../graph.js";
import { mixersIn } from "./mixing.js";
import { joined, type Move, raising, together, type Ways } from "./moves.js";
import type { Scope } from "./scope.js";

const wholeOf = ({ host, container }: Scope): Named => host?.node ?? { id: container, label: "" };

/** Marked while the scope's event sub-processes can start. */
export const listeningPlace = (scope: Scope): number => scope.place(wholeOf(scope), "armed");

/** Marked until the environment has triggered a non-interrupting event. */
export const oncePlace = (scope: Scope, event: FlowNode): number => scope.place(event, "armed", "once");

/** What a new instance arms. */
export function arming(scope: Scope): Move {
  const listeners = scope.graph.listenersIn(scope.container);
  const marks: Move = { late: [() => outlivingMarks(scope)] };
  if (listeners.length === 0) return marks;
  const once = listeners.filter(({ interrupts }) => !interrupts).map((event) => oncePlace(scope, event));
  return { ...marks, ...raising([listeningPlace(scope), ...once]) };
}

/** What an earlier instance left to compensate would pass for this one's, so it is counted again, as one too many. */
function outlivingMarks({ builder, graph, container }: Scope): Move {
  if (builder.countedMarks.size === 0) return {};
  const inside = graph.children(container).flatMap((node) => graph.within(node));
  const marks = new Set(inside.flatMap((node) => builder.countedMarks.get(node) ?? []));
  return { transfer: Array.from(marks, (mark) => ({ from: mark, to: mark })) };
}

/** Hands a token to the content of an activity. */
export function opening(body: Scope): Move {
  return joined([{ give: [body.place(wholeOf(body), "waiting")] }, arming(body)]);
}

/** The ways in which a node begins an instance. The environment starts a process once, and a message each time. */
export function instantiations(scope: Scope, node: FlowNode, occurrences: (armed?: number) => Ways): Ways {
  const { builder, graph, host } = scope;
  if (host) {
    const plainStart = ({ kind, triggers }: FlowNode): boolean => kind === "start" && triggers.length === 0;
    if (host.node.kind === "call" && node.triggers.length > 0 && graph.children(scope.container).some(plainStart))
      return [];
    const ready = scope.place(host.node, "waiting");
    return together({ take: [ready] }, occurrences(ready));
  }
  const ways = occurrences().map((way) =>
    way.take ? way : { ...way, take: [builder.place(wholeOf(scope), "unstarted", "", scope.process)] },
  );
  for (const { take } of ways) builder.starters.add(take![0]);
  if (!scope.graph.isRestartable(scope.container)) return together(ways, arming(scope));
  builder.assumptions.add(
    "each message or signal to a start event makes an instance, and the instances of a pool share its flows",
  );
  const canMix = builder.options.timed && mixersIn(graph, scope.container, { timed: true }).length > 0;
  if (countedEnds(scope).size === 0 && !canMix) return together(ways, arming(scope));
  const counted: Move = { give: [scope.place(wholeOf(scope), "instances")] };
  return together(ways, [scope.finished, scope.active], counted, arming(scope));
}

/** Where there is no start event, every node without an input starts. */
export function lowerImplicitStart(scope: Scope): void {
  const starts = scope.graph.implicitStarts(scope.container);
  const first = starts[0] ?? scope.host?.node;
  if (!first || scope.graph.hasStarter(scope.container)) return;
  const give = starts.map((node) => scope.place(node, "waiting"));
  scope.add(
    first,
    "internal",
    together(
      instantiations(scope, first, () => [{}]),
      { give },
    ),
  );
}

/** Notes that an end event was reached. `active` counts the instances of an activity's content. */
export function ending(scope: Scope, end: FlowNode, active?: number): Move {
  const { builder } = scope;
  if (!countedEnds(scope).has(end)) return {};
  const count = scope.place(end, "ended");
  const instances =
    active ?? (scope.graph.isRestartable(scope.container) ? scope.place(wholeOf(scope), "instances") : undefined);
  const condition = binary(">", variable(count), instances === undefined ? int(1) : variable(instances));
  builder.endedTwice.push({ end, count, condition });
  return { give: [count] };
}

const countedEndsOf = new WeakMap<Scope, Set<FlowNode>>();

/** One instance can reach an end event twice only after its token has forked, so the others need no count. */
function countedEnds(scope: Scope): Set<FlowNode> {
  const { graph, builder, container } = scope;
  let ends = countedEndsOf.get(scope);
  if (ends) return ends;
  const starts = graph.implicitStarts(container);
  const forks = [
    ...graph.children(container).filter((node) => graph.forks(node)),
    ...(starts.length > 1 ? starts : []),
  ];
  const after = builder.options.uncounted ? [] : [...closure(forks, (node) => graph.successors(node))];
  countedEndsOf.set(scope, (ends = new Set(after.filter(({ kind }) => kind === "end"))));
  return ends;
}
