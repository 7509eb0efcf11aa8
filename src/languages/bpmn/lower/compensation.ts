// A completed activity that has a handler leaves a mark. A throw goes through the marks, latest activity first.
import { type FlowNode, hasTrigger, isActivity, mention } from "../diagram.js";
import { closure, type DiagramGraph } from "../graph.js";
import { communicates } from "./loops.js";
import { type Move, raising, together } from "./moves.js";
import type { Scope } from "./scope.js";
import type { Passage, Walk } from "./walk.js";

function handlerOf(graph: DiagramGraph, activity: FlowNode): FlowNode | undefined {
  const associated = graph.boundaryEvents(activity.id).find(({ handler }) => handler !== undefined);
  if (associated) return graph.node(associated.handler!);
  return graph
    .children(activity.id)
    .find(({ kind, isForCompensation }) => kind === "event-sub-process" && isForCompensation);
}

/** Time can tell how often a handler runs, so a timed net counts the marks, and its check goes no further than one. */
export function completing({ builder, graph }: Scope, activity: FlowNode): Move {
  if (!handlerOf(graph, activity)) return {};
  const mark = builder.place(activity, "compensable");
  return { late: [() => (builder.countedMarks.has(activity) ? { give: [mark] } : raising([mark]))] };
}

/** The activities whose handlers an event runs, in that order. */
export function compensatedBy({ graph, host }: Scope, event: FlowNode): FlowNode[] {
  const cancels = hasTrigger(event, "cancel") && host?.node.variant === "transaction";
  const trigger = event.triggers.find(({ kind }) => kind === "compensate");
  if (!cancels && !trigger) return [];
  const inside = (container: string): FlowNode[] => latestFirst(graph, container).flatMap(withHandlers);
  const withHandlers = (activity: FlowNode): FlowNode[] =>
    handlerOf(graph, activity) ? [activity] : inside(activity.id);
  const named = graph.nodes.get(trigger?.key ?? "");
  if (named) return withHandlers(named);
  return inside(host?.node.kind === "event-sub-process" ? host.node.container : event.container);
}

/** An activity that comes after another has fewer nodes after it. */
function latestFirst(graph: DiagramGraph, container: string): FlowNode[] {
  return graph
    .children(container)
    .filter((node) => isActivity(node) && !node.isForCompensation)
    .map((node) => ({ node, ahead: closure([node], (each) => graph.successors(each)).size }))
    .sort((left, right) => left.ahead - right.ahead)
    .map(({ node }) => node);
}

/** Each throw has its own copy of the handlers, and goes on when they are done. */
export function lowerCompensation(
  scope: Scope,
  event: FlowNode,
  activities: FlowNode[],
  passage: Passage,
  walk: Walk,
): void {
  const { builder, graph } = scope;
  const stage = (index: number): number => scope.place(event, "waiting", `stage ${index}`);
  scope.add(event, "whole", together(passage.entering, { give: [stage(0)] }));
  if (builder.options.timed && activities.length > 1)
    builder.assumptions.add("compensation handlers run one after another");
  if (builder.options.timed && event.triggers.some(({ goesOn }) => goesOn)) {
    const message = `${mention(event)} does not wait for its handlers, and is read as waiting`;
    builder.approximate(event, { message, fewerRuns: false });
  }
  activities.forEach((activity, index) => {
    const handler = handlerOf(graph, activity)!;
    const mark = builder.place(activity, "compensable");
    if (builder.options.timed) builder.countedMarks.set(activity, mark);
    const [before, during, after] = [stage(index), scope.place(event, "waiting", `handler ${index}`), stage(index + 1)];
    scope.add(event, "internal", [{ take: [before], inhibit: [mark], give: [after] }]);
    walk.activity(scope.child(`${event.id} ${index}`, ""), handler, {
      entering: [{ take: [before, mark], give: [during] }],
      leaving: [{ take: [during], give: [after] }],
    });
    const isTold = communicates(graph, handler) && !runsOnceInOrder(graph, activity, activities);
    if (isTold || (builder.options.timed && activity.loop)) {
      const message = `${mention(handler)} is run once and in a fixed order, however often and whenever its activity completed`;
      builder.approximate(handler, { message, fewerRuns: false });
    }
  });
  scope.add(event, "internal", together({ take: [stage(activities.length)] }, passage.leaving));
}

function runsOnceInOrder(graph: DiagramGraph, activity: FlowNode, all: FlowNode[]): boolean {
  const after = (node: FlowNode): Set<FlowNode> => closure(graph.successors(node), (each) => graph.successors(each));
  const later = after(activity);
  if (activity.loop || later.has(activity)) return false;
  return all.every((other) => other === activity || later.has(other) || after(other).has(activity));
}
