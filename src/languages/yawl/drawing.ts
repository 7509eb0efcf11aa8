import type { Graph, GraphEdge, GraphNode } from "../../base/figure.js";
import { keyOf, type Layout } from "./layout.js";
import { INPUT, OUTPUT, type YawlNet } from "./workflow.js";

/** A net as its author sees it: an implicit condition is an edge, which bears the condition's id. */
export function drawWorkflow({ conditions, tasks, scope }: YawlNet, layout?: Layout): Graph {
  const nodes: GraphNode[] = [];
  const edges: GraphEdge[] = [];
  const flow = (from: string, to: string, id?: string): number =>
    edges.push({ from, to, id, points: layout?.courses.get(keyOf(from, to)) });
  conditions.forEach(({ id, name, implicit }, index) => {
    const shape = index === INPUT ? "start" : index === OUTPUT ? "end" : "place";
    if (implicit) flow(tasks[implicit.from].id, tasks[implicit.to].id, id);
    else nodes.push({ id, label: name, shape, ...(index === INPUT && { tokens: 1 }), box: layout?.boxes.get(id) });
  });
  for (const task of tasks) {
    const { id, name, join, split, inputs, outputs } = task;
    const region = [...task.cancelledConditions.map((c) => conditions[c]), ...task.cancelledTasks.map((t) => tasks[t])];
    nodes.push({
      id,
      label: name,
      shape: "task",
      ...((inputs.length > 1 || join === "or") && { join }),
      ...(outputs.length > 1 && { split }),
      ...(region.length > 0 && { cancels: region.map((cancelled) => cancelled.id) }),
      box: layout?.boxes.get(id),
    });
    for (const input of inputs) if (!conditions[input].implicit) flow(conditions[input].id, id);
    for (const output of outputs) if (!conditions[output].implicit) flow(id, conditions[output].id);
  }
  return { kind: "graph", title: "YAWL net", scope, nodes, edges };
}
