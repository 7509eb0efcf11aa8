// BPMN's token rules, as a Net. Each family of elements has its own file beside this one.
import { allOf } from "../../../base/expression.js";
import { empty } from "../../../engines/nets/conditions.js";
import { type Diagram, type FlowNode, isActivity, isGateway } from "../diagram.js";
import { DiagramGraph } from "../graph.js";
import { lowerActivity, lowerEventSubProcess } from "./activities.js";
import { NetBuilder } from "./builder.js";
import { lowerCatch } from "./catches.js";
import { lowerGateway } from "./gateways.js";
import { lowerImplicitStart } from "./instances.js";
import { isToken, type Lowered, type LowerOptions } from "./lowered.js";
import { lowerQueues } from "./messages.js";
import { Scope } from "./scope.js";
import { lowerThrow } from "./throws.js";
import type { Walk } from "./walk.js";

export function lowerDiagram(diagram: Diagram, options: LowerOptions = {}): Lowered {
  const graph = new DiagramGraph(diagram);
  const builder = new NetBuilder(graph, options);
  // A process that is called runs only then, unless nothing but itself calls it.
  const called = new Set(diagram.nodes.map(({ calledProcess }) => calledProcess));
  for (const process of diagram.processes.toSorted(
    (left, right) => Number(called.has(left)) - Number(called.has(right)),
  )) {
    if (!builder.entered.has(process)) lowerScope(new Scope(builder, process));
  }
  for (const work of builder.afterThrows) work();
  lowerQueues(builder);
  const { net, transitionRoles } = builder.finish();
  const { placeRoles, starters, endedTwice, assumptions, approximations } = builder;
  const unfinished = placeRoles.flatMap(({ kind }, place) =>
    isToken(kind) || kind === "signal" || kind === "posted" || starters.has(place) ? [place] : [],
  );
  const complete = allOf(unfinished.map(empty));
  return {
    graph,
    options,
    net,
    placeRoles,
    transitionRoles,
    complete,
    endedTwice,
    uncaught: [...builder.uncaught],
    assumptions: [...assumptions],
    approximations,
  };
}

function lowerScope(scope: Scope, active?: number): void {
  const walk: Walk = {
    active,
    content: lowerScope,
    activity: (within, activity, passage) => lowerActivity(within, activity, walk, passage),
  };
  scope.builder.entered.add(scope.container);
  lowerImplicitStart(scope);
  for (const node of scope.graph.children(scope.container)) lowerNode(scope, node, walk);
}

function lowerNode(scope: Scope, node: FlowNode, walk: Walk): void {
  if (node.isForCompensation && scope.graph.incoming(node.id).length === 0) return;
  if (node.kind === "event-sub-process") lowerEventSubProcess(scope, node, walk);
  else if (isActivity(node)) lowerActivity(scope, node, walk);
  else if (isGateway(node)) lowerGateway(scope, node);
  else if (node.kind === "throw" || node.kind === "end") lowerThrow(scope, node, walk);
  else if (!listens(scope, node)) lowerCatch(scope, node);
}

/** Whether the event is lowered with the activity that it belongs to. */
function listens({ host }: Scope, { kind }: FlowNode): boolean {
  return (
    kind === "boundary" || (kind === "start" && host?.node.kind === "event-sub-process" && !host.node.isForCompensation)
  );
}
