import type { Context } from "../../../runtime/platform.js";
import type { Checked } from "../../repairs/assessment.js";
import { addRepairs, type Repairer } from "../../repairs/search.js";
import type { Diagram } from "../diagram.js";
import type { BpmnDocument } from "../document.js";
import { DiagramGraph } from "../graph.js";
import { lowerDiagram } from "../lower/index.js";
import type { LowerOptions } from "../lower/lowered.js";
import { netModelOf } from "../model.js";
import { QUEUES_SUFFICE } from "../properties.js";
import { candidatesFor } from "./candidates.js";
import { Changes } from "./changes.js";
import { applyEdit, type BpmnEdit } from "./edits.js";
import { Geometry } from "./geometry.js";

/** Adds proved repairs to the findings, and gives the edits of the best. */
export function repairDiagram(
  diagram: Diagram,
  document: BpmnDocument,
  options: LowerOptions,
  checked: Checked,
  context: Context,
): Promise<BpmnEdit[] | undefined> {
  const geometry = new Geometry(document.tags);
  // An element without an id of its own cannot be named in an edit.
  const elements = [...diagram.nodes, ...diagram.flows, ...diagram.looseFlows].map(({ id }) => id);
  const nameless = new Set<unknown>(elements.filter((id) => document.tagsById.get(id)?.attributes.id !== id));
  const canBeWritten = (edit: BpmnEdit): boolean => !Object.values(edit).some((value) => nameless.has(value));
  const repairer: Repairer<Diagram, BpmnEdit> = {
    properties: options.queueLength ? ["safe", QUEUES_SUFFICE] : ["safe"],
    changesFor: (current, finding) =>
      candidatesFor(
        new Changes(new DiagramGraph(current), geometry, document.tagsById),
        finding,
        current === diagram,
      ).filter(({ edits }) => edits.every(canBeWritten)),
    apply: (current, edits) => edits.reduce(applyEdit, current),
    lower: (current) => netModelOf(lowerDiagram(current, options)),
  };
  return addRepairs(diagram, repairer, checked, context);
}
