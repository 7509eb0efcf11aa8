// Activities that never run, told by the first node on their way that never does.
import type { Finding } from "../../../base/report.js";
import { listed, quoted } from "../../../base/wording.js";
import { type FlowNode, hasTrigger, isActivity, nameOf } from "../diagram.js";
import { closure, type DiagramGraph } from "../graph.js";
import { findingAt } from "./finding.js";
import { sendersTo } from "./waiting.js";

/** `told` are the findings so far: a node that is known to wait for ever needs no second one. */
export function explainDead(graph: DiagramGraph, activities: FlowNode[], told: Finding[]): Finding[] {
  const dead = deadNodes(graph, new Set(activities));
  const known = new Map<FlowNode, FlowNode>();
  const byCause = new Map<FlowNode, FlowNode[]>();
  for (const activity of activities) {
    const cause = causeOf(graph, activity, dead, known);
    const victims = byCause.get(cause) ?? [];
    victims.push(activity);
    byCause.set(cause, victims);
  }
  return Array.from(byCause, ([cause, victims]) => {
    const isAbout = ({ code, elements }: Finding): boolean =>
      code === "circular-wait" ? elements.includes(cause.id) : elements[0] === cause.id && code !== "missing-join";
    const earlier = told.find(isAbout);
    if (earlier) return earlier;
    const names = listed(victims.map((victim) => quoted(nameOf(victim))));
    const isAlone = victims.length === 1 && victims[0] === cause;
    const effect = isAlone ? "it never runs" : `${names} never run${victims.length > 1 ? "" : "s"}`;
    const [code, reason] = reasonOf(graph, cause, dead);
    return findingAt(code, `${graph.describe(cause)} ${reason}, so ${effect}`, [cause, ...victims]);
  });
}

const isJoin = (graph: DiagramGraph, { kind, id }: FlowNode): boolean =>
  kind === "parallel" && graph.incoming(id).length > 1;

/** The senders of which one must act before the node can. A plain activity starts without its message. */
function neededSenders(graph: DiagramGraph, node: FlowNode): FlowNode[] {
  const senders = sendersTo(graph, node);
  const hasOtherWay =
    senders.length < graph.messagesTo(node.id).length || node.triggers.some(({ kind }) => kind !== "message");
  return hasOtherWay || (isActivity(node) && !graph.catches(node)) ? [] : senders;
}

/** The nodes that hand it its token: for the first node of a sub-process, that sub-process. */
function feedersOf(graph: DiagramGraph, node: FlowNode): FlowNode[] {
  const before = graph.predecessors(node);
  const isFirst = before.length === 0 && (node.kind === "start" || !graph.hasStarter(node.container));
  const outer = isFirst ? graph.nodes.get(node.container) : undefined;
  return outer && outer.kind !== "event-sub-process" ? [outer] : before;
}

/** The check tells only which activities are dead. This adds the gateways and events that must be so too. */
function deadNodes(graph: DiagramGraph, deadActivities: Set<FlowNode>): Set<FlowNode> {
  const { nodes } = graph.diagram;
  const dead = new Set(nodes.filter((node) => !isActivity(node) || deadActivities.has(node)));
  const isAlive = (node: FlowNode): boolean => !dead.has(node);
  const mayOccur = (node: FlowNode): boolean => {
    const [feeders, senders] = [feedersOf(graph, node), neededSenders(graph, node)];
    if (senders.length > 0 && !senders.some(isAlive)) return false;
    if (feeders.length === 0)
      return (
        graph.isStarter(node) || !!node.instantiates || (graph.lacksInput(node) && !graph.hasStarter(node.container))
      );
    return isJoin(graph, node) ? feeders.every(isAlive) : feeders.some(isAlive);
  };
  for (let size = -1; size !== dead.size;) {
    size = dead.size;
    for (const node of dead) if (!isActivity(node) && mayOccur(node)) dead.delete(node);
  }
  // A node that would pass on any token has none but dead feeders, unless they are activities that never complete.
  const passesAnyToken = (node: FlowNode): boolean =>
    !isJoin(graph, node) &&
    node.kind !== "boundary" &&
    !hasTrigger(node, "signal") &&
    neededSenders(graph, node).length === 0;
  const isDeadBefore = (feeder: FlowNode): boolean => !isActivity(feeder) && feeder.kind !== "event-based";
  return closure(dead, (node) => (passesAnyToken(node) ? feedersOf(graph, node).filter(isDeadBefore) : []));
}

/** The dead nodes that keep a node from occurring. */
function blockersIn(graph: DiagramGraph, dead: Set<FlowNode>, node: FlowNode): FlowNode[] {
  const feeders = feedersOf(graph, node);
  const deadFeeders = feeders.filter((feeder) => dead.has(feeder));
  const isCutOff = deadFeeders.length > 0 && (isJoin(graph, node) || deadFeeders.length === feeders.length);
  return isCutOff ? deadFeeders : neededSenders(graph, node).filter((sender) => dead.has(sender));
}

/** All the nodes on the way back to a cause share it, which `known` remembers. */
function causeOf(
  graph: DiagramGraph,
  activity: FlowNode,
  dead: Set<FlowNode>,
  known: Map<FlowNode, FlowNode>,
): FlowNode {
  const way = [...closure([activity], (node) => (known.has(node) ? [] : blockersIn(graph, dead, node).slice(0, 1)))];
  const cause = known.get(way.at(-1)!) ?? rootCause(graph, way.at(-1)!, dead);
  for (const node of way) known.set(node, cause);
  return cause;
}

/** Looks back along dead nodes to one that no other explains. */
function rootCause(graph: DiagramGraph, start: FlowNode, dead: Set<FlowNode>): FlowNode {
  const blockersOf = (node: FlowNode): FlowNode[] => blockersIn(graph, dead, node);
  const behind = [...closure([start], blockersOf)];
  const root = behind.findLast((node) => blockersOf(node).length === 0);
  if (root) {
    const unfinished = feedersOf(graph, root).find(
      (feeder) => isActivity(feeder) && feeder.container === root.container,
    );
    const waitsItself = isJoin(graph, root) || root.kind === "boundary" || graph.catches(root);
    return unfinished && !waitsItself ? unfinished : root;
  }
  // All the nodes that one circle blocks must name the same node on it.
  const circle = [...closure([behind.at(-1)!], blockersOf)].filter((node) =>
    closure(blockersOf(node), blockersOf).has(node),
  );
  const entered = circle.filter((node) => feedersOf(graph, node).some((feeder) => !dead.has(feeder)));
  return (entered.length > 0 ? entered : circle).reduce((first, node) => (node.id < first.id ? node : first));
}

function reasonOf(graph: DiagramGraph, cause: FlowNode, dead: Set<FlowNode>): [code: string, reason: string] {
  const awaitsMessage = sendersTo(graph, cause).length > 0;
  if (!dead.has(cause))
    return awaitsMessage ? ["message-never-sent", "never gets its message"] : ["dead-task", "never completes"];
  if (graph.lacksInput(cause)) return ["unconnected", "has no incoming flow"];
  if (cause.kind === "boundary" && cause.attachedTo === undefined) return ["unconnected", "is attached to no activity"];
  if (isJoin(graph, cause)) return ["join-after-choice", "never has a token on all its branches at once"];
  if (neededSenders(graph, cause).length > 0) return ["message-never-sent", "never gets its message"];
  if (hasTrigger(cause, "signal")) return ["signal-missed", "never hears its signal"];
  return ["unconnected", "is on no path that a token takes"];
}
