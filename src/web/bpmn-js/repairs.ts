import type Modeling from "bpmn-js/lib/features/modeling/Modeling.js";
import type BpmnFactory from "bpmn-js/lib/features/modeling/BpmnFactory.js";
import type BpmnReplace from "bpmn-js/lib/features/replace/BpmnReplace.js";
import type { Connection, Parent, Shape } from "bpmn-js/lib/model/Types.js";
import type CommandStack from "diagram-js/lib/command/CommandStack.js";
import type Canvas from "diagram-js/lib/core/Canvas.js";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry.js";
import type { Repair } from "../../base/report.js";
import type { AddedKind, BpmnEdit } from "../../languages/bpmn/repair/edits.js";
import { middleOf } from "../../report/pictures/geometry.js";

interface Injector {
  get<Service>(name: string, required?: boolean): Service;
}

const COMMAND = "soundly.repair";
const STEP_ASIDE = 100;
const TYPES: Record<AddedKind, string> = {
  exclusive: "bpmn:ExclusiveGateway",
  parallel: "bpmn:ParallelGateway",
  inclusive: "bpmn:InclusiveGateway",
  complex: "bpmn:ComplexGateway",
  "event-based": "bpmn:EventBasedGateway",
  start: "bpmn:StartEvent",
  end: "bpmn:EndEvent",
  timer: "bpmn:IntermediateCatchEvent",
};

/** Carries out a repair's edits in a bpmn-js modeller. */
export class Repairs {
  static readonly $inject = ["injector", "canvas", "elementRegistry"];
  private readonly modeling?: Modeling;

  constructor(
    private readonly injector: Injector,
    private readonly canvas: Canvas,
    private readonly registry: ElementRegistry,
  ) {
    this.modeling = injector.get<Modeling | null>("modeling", false) ?? undefined;
    // Commands that are executed while another is prepared are undone together with it.
    const preExecute = ({ edits }: { edits: BpmnEdit[] }): void => edits.forEach((edit) => this.carryOut(edit));
    if (this.modeling) injector.get<CommandStack>("commandStack").register(COMMAND, { preExecute } as never);
  }

  /** Whether this is a modeller, and all that the edits touch is drawn. A file may hold elements without a shape. */
  canApply(edits: Repair["edits"]): boolean {
    const added = new Set(edits.filter(({ kind }) => kind.startsWith("add-")).map(({ element }) => element));
    const named = edits.flatMap(({ element, beside, source, target }) => [element, beside, source, target]) as (
      string | undefined
    )[];
    return (
      this.modeling !== undefined && named.every((id) => id === undefined || added.has(id) || this.registry.get(id))
    );
  }

  /** Applies the edits as one command, which one undo takes back. */
  apply(edits: Repair["edits"]): void {
    if (!this.canApply(edits)) throw new Error("the repair touches elements that this diagram does not show");
    this.injector.get<CommandStack>("commandStack").execute(COMMAND, { edits });
    // Keyboard shortcuts, undo among them, go to the canvas.
    this.canvas.focus?.();
  }

  private carryOut(edit: BpmnEdit): void {
    const modeling = this.modeling!;
    const shape = (id: string): Shape => this.registry.get(id) as Shape;
    const flow = (): Connection => this.registry.get(edit.element) as Connection;
    const businessObject = (type: string): object =>
      this.injector.get<BpmnFactory>("bpmnFactory").create(type, { id: edit.element });
    switch (edit.kind) {
      case "change-gateway":
        this.injector
          .get<BpmnReplace>("bpmnReplace")
          .replaceElement(shape(edit.element), { type: TYPES[edit.to] } as never);
        break;
      case "add-node": {
        const { node, at, attached } = edit;
        const beside = shape(edit.beside);
        const type = attached ? "bpmn:BoundaryEvent" : TYPES[node];
        const trigger = node === "timer" && { eventDefinitionType: "bpmn:TimerEventDefinition" };
        const { x, y } = middleOf(beside);
        const position =
          at ?? (attached ? { x, y: beside.y + beside.height } : { x: x + STEP_ASIDE, y: y + STEP_ASIDE });
        const target = (attached ? beside : beside.parent) as Parent;
        modeling.createShape({ type, businessObject: businessObject(type), ...trigger }, position, target, {
          attach: attached,
        });
        break;
      }
      case "add-flow": {
        const type = "bpmn:SequenceFlow";
        const source = shape(edit.source);
        modeling.createConnection(
          source,
          shape(edit.target),
          { type, businessObject: businessObject(type) },
          source.parent as Parent,
        );
        break;
      }
      case "reconnect": {
        const [source, target] = [shape(edit.source), shape(edit.target)];
        modeling.reconnect(flow(), source, target, [middleOf(source), middleOf(target)] as never);
        break;
      }
      case "remove-flow":
        modeling.removeConnection(flow());
    }
  }
}
