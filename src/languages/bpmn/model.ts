// A lowered diagram as the net engine sees it.
import { anyOf } from "../../base/expression.js";
import type { Finding } from "../../base/report.js";
import type { NetModel, Task } from "../../engines/nets/model.js";
import { type FlowNode, isActivity, nameOf } from "./diagram.js";
import { findingAt } from "./explain/finding.js";
import { explainerFor } from "./explain/index.js";
import type { Lowered } from "./lower/lowered.js";
import { resolveName } from "./names.js";
import { propertiesOf } from "./properties.js";
import { qualified } from "./qualify.js";
import { generalAssumptions } from "./review.js";

export function netModelOf(lowered: Lowered): NetModel {
  const { graph, net, placeRoles, complete, endedTwice, assumptions, approximations } = lowered;
  const explain = explainerFor(lowered);
  const hasMessages = placeRoles.some(({ kind }) => kind === "message");
  return {
    net,
    completion: { complete, improper: anyOf(endedTwice.map(({ condition }) => condition)), ended: complete },
    tasks: tasksOf(lowered),
    usual: [
      "sound",
      "option-to-complete",
      "proper-completion",
      "no-dead-tasks",
      "safe",
      ...(hasMessages ? ["no-message-left"] : []),
    ],
    properties: propertiesOf(lowered, explain),
    resolve: (name) => resolveName(lowered, name),
    restsWhenComplete: true,
    findings: uncaughtErrors(lowered),
    assumptions: [...generalAssumptions(graph), ...assumptions, ...approximations.map(({ message }) => message)],
    explain,
    qualify: approximations.length > 0 ? (result) => qualified(result, approximations) : undefined,
  };
}

/** Every activity but compensation handlers, which are there just in case. */
function tasksOf({ graph, transitionRoles }: Lowered): Task[] {
  const { nodes } = graph.diagram;
  const handlers = new Set(nodes.filter((node) => node.isForCompensation).flatMap((node) => graph.within(node)));
  const tasks = new Map<FlowNode, Task>();
  for (const node of nodes) {
    if (!isActivity(node) || node.kind === "event-sub-process" || handlers.has(node)) continue;
    tasks.set(node, { id: node.id, name: nameOf(node), line: node.line, element: node.id, starts: [] });
  }
  transitionRoles.forEach(({ node, role }, transition) => {
    if (role === "start" || role === "whole") tasks.get(node)?.starts.push(transition);
  });
  return [...tasks.values()];
}

function uncaughtErrors({ graph, uncaught }: Lowered): Finding[] {
  return uncaught.map((end) => ({
    ...findingAt(
      "uncaught-error",
      `nothing catches the error of ${graph.describe(end)}, so it is read as a plain end event`,
      [end],
    ),
    severity: "warning",
  }));
}
