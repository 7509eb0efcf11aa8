// Nodes that wait for ever, and what they wait for.
import type { Finding } from "../../../base/report.js";
import { listed } from "../../../base/wording.js";
import type { Firing, Marking, Run } from "../../../engines/nets/net.js";
import type { FlowNode } from "../diagram.js";
import { closure, type DiagramGraph, startsSideBranch } from "../graph.js";
import type { Lowered } from "../lower/lowered.js";
import { findingAt, holdersOf, markedFlows, nodesOf } from "./finding.js";

/** A node that holds a token and cannot go on. */
export interface Wait {
  node: FlowNode;
  /** The nodes of which it needs a token or a message. */
  needs: FlowNode[];
}

export function sendersTo(graph: DiagramGraph, node: FlowNode): FlowNode[] {
  return graph.messagesTo(node.id).flatMap((flow) => (graph.isBuffered(flow) ? [graph.node(flow.source)] : []));
}

/** The nodes whose step can let this one happen, through a flow, a message or the start of a sub-process. */
function enablersOf(graph: DiagramGraph, node: FlowNode): FlowNode[] {
  const outer = graph.predecessors(node).length === 0 ? graph.nodes.get(node.container) : undefined;
  return [...graph.predecessors(node), ...sendersTo(graph, node), ...(outer ? [outer] : [])];
}

/** The joins and receivers that a marking holds up. */
export function waitsIn(lowered: Lowered, marking: Marking): Wait[] {
  const { graph } = lowered;
  const held = markedFlows(lowered, marking);
  const needsOf = (node: FlowNode): FlowNode[] => {
    if (node.kind === "event-based") return graph.successors(node).flatMap((next) => sendersTo(graph, next));
    if (node.kind !== "parallel" && node.kind !== "inclusive" && node.kind !== "complex") return sendersTo(graph, node);
    return graph.incoming(node.id).flatMap(({ id, source }) => (held.has(id) ? [] : graph.node(source)));
  };
  return holdersOf(lowered, marking)
    .map((node) => ({ node, needs: needsOf(node) }))
    .filter(({ needs }) => needs.length > 0);
}

/** The findings for waits that no other wait explains. Those that wait for each other share one. */
export function explainWaits(lowered: Lowered, waits: Wait[], run: Run): Finding[] {
  const { graph } = lowered;
  const upstream = new Map(
    waits.map(({ node, needs }) => [node, closure(needs, (each) => (each === node ? [] : enablersOf(graph, each)))]),
  );
  const dependsOn = (wait: Wait, other: Wait): boolean => wait !== other && upstream.get(wait.node)!.has(other.node);
  const blockers = (wait: Wait): Set<Wait> =>
    closure([wait], (each) => waits.filter((other) => dependsOn(each, other)));
  const circles = new Map(waits.map((wait) => [wait, blockers(wait)]));
  const told = new Set<Wait>();
  return waits.flatMap((wait) => {
    const circle = [...circles.get(wait)!];
    if (told.has(wait) || circle.some((other) => !circles.get(other)!.has(wait))) return [];
    for (const each of circle) told.add(each);
    const decided = circle.map((each) => explainChoice(lowered, each, run)).find((finding) => finding !== undefined);
    return decided ?? (circle.length > 1 ? explainCircle(graph, circle) : explainStarving(lowered, wait, run));
  });
}

function awaiting(graph: DiagramGraph, { node, needs }: Wait): string {
  if (graph.incoming(node.id).length < 2 || !["parallel", "inclusive", "complex"].includes(node.kind)) {
    return `${graph.describe(node)} waits for a message from ${listed(
      [...new Set(needs)].map((sender) => graph.describe(sender)),
      "or",
    )}`;
  }
  const inputs = graph.incoming(node.id).length;
  return `${graph.describe(node)} waits for ${inputs === 2 ? "both" : `all ${inputs}`} branches`;
}

/** The latest choice of the run that turned away from all that the node needs. */
function explainChoice(lowered: Lowered, wait: Wait, run: Run): Finding | undefined {
  const { graph } = lowered;
  const { node, needs } = wait;
  const isJoin = node.kind === "parallel";
  const passed = nodesOf(lowered, run);
  const lastPassage = isJoin ? passed.lastIndexOf(node) : -1;
  for (let step = passed.length - 1; step > lastPassage; step--) {
    const choice = choiceAt(lowered, passed[step], run.firings[step]);
    if (!choice) continue;
    const missed = (need: FlowNode): boolean => {
      const stops = (each: FlowNode): boolean => each === node || each === choice.chooser;
      const leadsThere = closure([need], (each) => (stops(each) ? [] : enablersOf(graph, each)));
      const helps = (next: FlowNode): boolean => next !== node && leadsThere.has(next);
      const leadsStraightThere =
        choice.declined.includes(node) && need.id === (choice.chooser.attachedTo ?? choice.chooser.id);
      const cancelsSender = !isJoin && need.id === choice.chooser.attachedTo;
      return leadsStraightThere || cancelsSender || (choice.declined.some(helps) && !choice.taken.some(helps));
    };
    if (!needs.some(missed)) continue;
    const { chooser } = choice;
    const how = chooser.attachedTo
      ? `${graph.describe(chooser)} can cancel ${graph.describe(graph.node(chooser.attachedTo))}`
      : `${graph.describe(chooser)} ${!isJoin ? "can take another branch" : chooser.kind === "inclusive" ? "may take only one" : "takes only one"}`;
    return findingAt(isJoin ? "join-after-choice" : "message-never-sent", `${awaiting(graph, wait)}, but ${how}`, [
      node,
      chooser,
    ]);
  }
  return undefined;
}

interface Choice {
  chooser: FlowNode;
  taken: FlowNode[];
  declined: FlowNode[];
}

function choiceAt(
  { graph, net, placeRoles }: Lowered,
  node: FlowNode,
  { transition, outputs = [] }: Firing,
): Choice | undefined {
  if (node.attachedTo && node.interrupts) {
    const activity = graph.node(node.attachedTo);
    return { chooser: node, taken: [node], declined: graph.successors(activity).filter((next) => next !== node) };
  }
  const gateway = graph.catches(node) && graph.predecessors(node).find(({ kind }) => kind === "event-based");
  if (gateway)
    return { chooser: gateway, taken: [node], declined: graph.successors(gateway).filter((next) => next !== node) };
  const given = [...net.transitions[transition].produce.map(({ place }) => place), ...outputs];
  const gained = new Set(given.map((place) => placeRoles[place].element));
  const targets = (isTaken: boolean): FlowNode[] =>
    graph.outgoing(node.id).flatMap(({ id, target }) => (gained.has(id) === isTaken ? graph.node(target) : []));
  const [taken, declined] = [targets(true), targets(false)];
  return taken.length > 0 && declined.length > 0 ? { chooser: node, taken, declined } : undefined;
}

function explainCircle(graph: DiagramGraph, circle: Wait[]): Finding {
  const nodes = circle.map(({ node }) => node);
  return findingAt("circular-wait", `${listed(nodes.map((node) => graph.describe(node)))} wait for each other`, nodes);
}

/** No choice is to blame: what the node needs comes after it, is cut off, or has been used up. */
function explainStarving(lowered: Lowered, wait: Wait, run: Run): Finding {
  const { graph } = lowered;
  const { node, needs } = wait;
  const passed = new Set(nodesOf(lowered, run));
  const upstream = [...closure(needs, (each) => (each === node || passed.has(each) ? [] : enablersOf(graph, each)))];
  const loose = upstream.find((each) => graph.lacksInput(each) && !passed.has(each));
  const waiting = awaiting(graph, wait);
  if (loose)
    return findingAt("unconnected", `${waiting}, but ${graph.describe(loose)} has no incoming flow`, [loose, node]);
  if (!passed.has(node) && upstream.includes(node)) {
    return findingAt(
      "circular-wait",
      `${waiting}, but ${node.kind === "parallel" ? "one of them" : "that"} comes only after it`,
      [node],
    );
  }
  const otherStart = upstream.find(
    (each) => each.kind === "start" && !passed.has(each) && each.container === node.container,
  );
  if (otherStart) {
    const message = `${waiting}, but one comes from ${graph.describe(otherStart)}, and an instance has only one start`;
    return findingAt("join-after-choice", message, [node, otherStart]);
  }
  if (node.kind !== "parallel")
    return findingAt("message-never-sent", `${waiting}, but no more is sent`, [node, ...needs]);
  const optional = upstream.find((each) => startsSideBranch(each) && !passed.has(each));
  if (optional)
    return findingAt("join-after-choice", `${waiting}, but ${graph.describe(optional)} need not occur`, [
      node,
      optional,
    ]);
  return findingAt(
    "unbalanced-join",
    `${waiting}, but some deliver more tokens than the one from ${graph.describe(needs[0])}`,
    [node, needs[0]],
  );
}
