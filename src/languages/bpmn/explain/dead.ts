// Activities that never run, told by the first node on their way that never does.
import type { Finding } from "../../../base/report.js";
import { listed, quoted } from "../../../base/wording.js";
import { type FlowNode, isActivity, nameOf } from "../diagram.js";
import { closure, type DiagramGraph } from "../graph.js";
import { findingAt } from "./finding.js";
import { enablersOf, sendersTo } from "./waiting.js";

/** `told` are the findings so far: a node that is known to wait for ever needs no second one. */
export function explainDead(graph: DiagramGraph, dead: FlowNode[], told: Finding[]): Finding[] {
  const isDead = new Set(dead);
  const byCause = new Map<FlowNode, FlowNode[]>();
  for (const activity of dead) {
    const cause = causeOf(graph, activity, isDead);
    const victims = byCause.get(cause) ?? [];
    victims.push(activity);
    byCause.set(cause, victims);
  }
  return Array.from(byCause, ([cause, victims]) => {
    const earlier = told.find(({ code, elements }) =>
      code === "circular-wait" ? elements.includes(cause.id) : elements[0] === cause.id,
    );
    if (earlier) return earlier;
    const names = listed(victims.map((victim) => quoted(nameOf(victim))));
    const effect =
      victims.length === 1 && victims[0] === cause
        ? "it never runs"
        : `${names} never run${victims.length > 1 ? "" : "s"}`;
    const [code, reason] = reasonOf(graph, cause);
    return findingAt(code, `${graph.describe(cause)} ${reason}, so ${effect}`, [cause, ...victims]);
  });
}

/** Looks back as far as the activities that do run, and takes the farthest node that can hold a token up. */
function causeOf(graph: DiagramGraph, activity: FlowNode, isDead: Set<FlowNode>): FlowNode {
  const mayBeDead = (node: FlowNode): boolean => !isActivity(node) || isDead.has(node);
  const behind = [...closure([activity], (node) => enablersOf(graph, node).filter(mayBeDead))];
  const suspects: ((node: FlowNode) => boolean)[] = [
    (node) => graph.lacksInput(node) && graph.hasStarter(node.container),
    (node) => node.kind === "boundary" && node.attachedTo === undefined,
    (node) => isJoin(graph, node) && !isPassed(graph, node, isDead),
    (node) => sendersTo(graph, node).length > 0 && !isPassed(graph, node, isDead),
  ];
  for (const isSuspect of suspects) {
    const cause = behind.findLast(isSuspect);
    if (cause) return cause;
  }
  // On a loop that nothing enters, all its activities must name the same one.
  return behind.filter((node) => isDead.has(node)).reduce((first, node) => (node.id < first.id ? node : first));
}

const isJoin = (graph: DiagramGraph, { kind, id }: FlowNode): boolean =>
  kind === "parallel" && graph.incoming(id).length > 1;

/** Whether an activity that does run can be reached only through the node. */
function isPassed(graph: DiagramGraph, node: FlowNode, isDead: Set<FlowNode>): boolean {
  const onlyAfter = closure([node], (each) =>
    graph.successors(each).filter((next) => graph.predecessors(next).length === 1),
  );
  return [...onlyAfter].some((each) => isActivity(each) && !isDead.has(each));
}

function reasonOf(graph: DiagramGraph, cause: FlowNode): [code: string, reason: string] {
  if (graph.lacksInput(cause)) return ["unconnected", "has no incoming flow"];
  if (cause.kind === "boundary" && cause.attachedTo === undefined) return ["unconnected", "is attached to no activity"];
  if (isJoin(graph, cause)) return ["join-after-choice", "never has a token on all its branches at once"];
  if (sendersTo(graph, cause).length > 0) return ["message-never-sent", "never gets its message"];
  return ["unconnected", "is on no path that a token takes"];
}
