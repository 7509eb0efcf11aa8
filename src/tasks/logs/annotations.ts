// Writes what a log shows of each activity into the drawings of a model.
import type { GraphNode, Table } from "../../base/figure.js";
import type { Outcome } from "../../base/report.js";
import { counted, grouped } from "../../base/wording.js";
import { tidy } from "../../engines/mining/align/labels.js";
import type { Log } from "../../engines/mining/log.js";

type Annotation = Pick<GraphNode, "note" | "emphasis">;

/** The drawings of a mined net, with how often each activity occurs in the log. */
export function withFrequencies(drawing: Outcome, { activities, variants }: Log): Outcome {
  if (!drawing.figures?.length) return drawing;
  const events = activities.map(() => 0);
  for (const { trace, cases } of variants) for (const activity of trace) events[activity] += cases;
  const annotations = activities.map((name, activity): [string, Annotation] => [
    name,
    { note: counted(events[activity], "event") },
  ]);
  // The names of a mined net's places were made up, and tell nothing.
  return annotated(drawing, annotations, (node) => ({ ...node, label: "" }));
}

/** The drawings of a model, with the deviations of a table whose rows are: activity, matched, log only, model only. */
export function withDeviations(drawing: Outcome, deviations: Table | undefined): Outcome {
  const rows = (deviations?.rows ?? []) as [string, number, number, number][];
  const annotations = rows.map(([name, matched, logOnly, modelOnly]): [string, Annotation] => {
    const counts = Object.entries({ matched, "log only": logOnly, "model only": modelOnly });
    const note = counts.flatMap(([kind, count]) => (count > 0 ? `${grouped(count)} ${kind}` : [])).join("\n");
    return [name, { note, ...(logOnly + modelOnly > 0 && { emphasis: "fault" }) }];
  });
  return annotated(drawing, annotations);
}

function annotated(
  drawing: Outcome,
  annotations: [string, Annotation][],
  other = (node: GraphNode): GraphNode => node,
): Outcome {
  const byName = new Map(annotations.map(([name, annotation]) => [tidy(name), annotation]));
  const annotate = (node: GraphNode): GraphNode =>
    node.shape === "task" || node.shape === "transition" ? { ...node, ...byName.get(tidy(node.label)) } : other(node);
  const figures = drawing.figures?.map((figure) => {
    if (figure.kind !== "graph") return figure;
    const nodes = figure.nodes.map(annotate);
    const names = nodes.filter(({ note }) => note).map(({ label }) => tidy(label));
    const remark = "Tasks of the same name each show the counts of all of them together.";
    return { ...figure, nodes, legend: { fault: "deviates" }, ...(new Set(names).size < names.length && { remark }) };
  });
  return { ...drawing, figures };
}
