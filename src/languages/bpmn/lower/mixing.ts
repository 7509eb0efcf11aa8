// The instances of a pool share its flows. That is exact unless an element can take one's tokens for another's.
import { type FlowNode, hasTrigger, isGateway } from "../diagram.js";
import type { DiagramGraph } from "../graph.js";
import { communicates } from "./loops.js";

/** The elements of the process that could cancel, join, compensate or wait for the tokens of another instance. */
export function mixersIn(graph: DiagramGraph, process: string, { timed = false } = {}): FlowNode[] {
  const mixes = (node: FlowNode): boolean => {
    if (isGateway(node)) {
      const joins = graph.incoming(node.id).length > 1 && node.kind !== "exclusive" && node.kind !== "event-based";
      return joins && (timed || node.kind !== "parallel" || !closesBlock(graph, node));
    }
    if (node.kind === "start")
      return graph.listenersIn(graph.nodes.get(node.container)?.container ?? "").includes(node);
    if (node.kind === "event-sub-process") return false;
    if (node.kind !== "end" && node.kind !== "throw")
      return (node.loop !== undefined || graph.bodyOf(node) !== undefined) && communicates(graph, node);
    const cancelsOuter = node.container !== process && (hasTrigger(node, "error") || hasTrigger(node, "cancel"));
    return cancelsOuter || hasTrigger(node, "terminate") || hasTrigger(node, "compensate");
  };
  return graph
    .children(process)
    .flatMap((node) => graph.within(node))
    .filter(mixes);
}

/** Whether separate branches lead to the join from one split, and nowhere else. Only time tells their tokens apart. */
function closesBlock(graph: DiagramGraph, join: FlowNode): boolean {
  const inputs = graph.incoming(join.id);
  const opens = (split: FlowNode): boolean => {
    const branches = inputs.map((flow) => graph.upstreamOf(flow, (node) => node === split));
    if (!branches.every((branch) => branch.delete(split))) return false;
    const nodes = branches.flatMap((branch) => [...branch]);
    const stays = (node: FlowNode, branch: Set<FlowNode>): boolean =>
      !graph.isStarter(node) && graph.successors(node).every((next) => next === join || branch.has(next));
    return (
      new Set(nodes).size === nodes.length &&
      branches.every((branch) => [...branch].every((node) => stays(node, branch)))
    );
  };
  return [...graph.upstreamOf(inputs[0])].some(
    (split) => split.kind === "parallel" && graph.outgoing(split.id).length === inputs.length && opens(split),
  );
}
