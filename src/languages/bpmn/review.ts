// What is amiss in a diagram's structure, and how it is read all the same.
import type { Problem } from "../../base/report.js";
import { quoted } from "../../base/wording.js";
import { type FlowNode, hasTrigger, isGateway, nameOf } from "./diagram.js";
import type { DiagramGraph } from "./graph.js";

type Rule = (node: FlowNode, graph: DiagramGraph) => string | false;

/** Each gives the rest of a sentence about the node. */
const RULES: Rule[] = [
  (node, graph) =>
    graph.lacksInput(node) &&
    graph.nodes.get(node.container)?.variant !== "ad-hoc" &&
    (graph.hasStarter(node.container)
      ? "has no incoming flow, so it never starts"
      : "has no incoming flow and there is no start event, so it starts at once"),
  (node, graph) =>
    graph.lacksOutput(node) &&
    graph.nodes.get(node.container)?.variant !== "ad-hoc" &&
    "has no outgoing flow, so its token ends there",
  (node, graph) =>
    !isGateway(node) &&
    node.kind !== "end" &&
    graph.incoming(node.id).length > 1 &&
    "has several incoming flows, and runs once for each token",
  (node, graph) =>
    !isGateway(node) &&
    node.defaultFlow === undefined &&
    graph.outgoing(node.id).filter(({ conditional }) => !conditional).length > 1 &&
    "has several outgoing flows, which are all taken",
  (node, graph) => {
    const free = node.kind === "event-based" && graph.successors(node).find((next) => !graph.catches(next));
    return !!free && `leads to ${quoted(nameOf(free))}, which awaits no event, so that branch may be taken at any time`;
  },
  (node, graph) =>
    !graph.takesMessages(node) &&
    graph.messagesTo(node.id).length > 0 &&
    "cannot receive, so messages to it are ignored",
  (node, graph) =>
    node.kind === "throw" && hasTrigger(node, "link") && !graph.linkTarget(node) && "has no link to jump to",
  (node) =>
    node.triggers.length > 1 &&
    node.kind !== "end" &&
    node.kind !== "throw" &&
    "has several triggers, and any one will do",
];

export function structuralWarnings(graph: DiagramGraph): Problem[] {
  const warnings: Problem[] = [];
  for (const node of graph.diagram.nodes) {
    for (const rule of RULES) {
      const rest = rule(node, graph);
      if (rest) warnings.push({ message: `${graph.describe(node)} ${rest}`, line: node.line, element: node.id });
    }
  }
  return warnings;
}

/** The readings that hold for the diagram as a whole. Those of single elements are noted as they are lowered. */
export function generalAssumptions(graph: DiagramGraph): string[] {
  const { nodes, flows, messageFlows } = graph.diagram;
  const chooses = (node: FlowNode): boolean =>
    ["exclusive", "inclusive", "complex"].includes(node.kind) && graph.outgoing(node.id).length > 1;
  const isDrawnToEdge = messageFlows.some(({ target }) => !graph.nodes.has(target));
  return [
    (nodes.some(chooses) || flows.some(({ conditional }) => conditional)) &&
      "conditions are not evaluated: every choice is free",
    isDrawnToEdge && "a message to the edge of a pool is always accepted",
  ].filter((assumption) => assumption !== false);
}
