// From bpmn-moddle's elements to a Diagram.
import { InputError } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import { type Diagram, type FlowNode, hasTrigger, isActivity, mention, type Named } from "./diagram.js";
import type { BpmnDocument, ModdleElement } from "./document.js";
import { kindOf, many, one, traitsOf } from "./read-node.js";

/** What a file holds, counted before anything is dropped. */
export type Counts = Record<"nodes" | "sequence-flows" | "message-flows" | "pools", number>;

/** Reads the diagram, and adds a warning to the document for each element that it has to drop. */
export function readDiagram(document: BpmnDocument): { diagram: Diagram; counts: Counts } {
  return new DiagramReader(document).read();
}

class DiagramReader {
  private readonly nodes = new Map<string, FlowNode>();
  private readonly flows: ModdleElement[] = [];
  private readonly associations: ModdleElement[] = [];
  private nameless = 0;

  constructor(private readonly document: BpmnDocument) {}

  read(): { diagram: Diagram; counts: Counts } {
    const roots = many(this.document.definitions, "rootElements");
    const choreography = roots.find((root) => root.$type === "bpmn:Choreography" && root.flowElements);
    if (choreography) {
      const { line, id } = this.named(choreography);
      throw new InputError("choreographies are not supported, only processes and collaborations", {
        line,
        element: id,
      });
    }
    const processes = roots.filter((root) => root.$type === "bpmn:Process").map((process) => this.container(process));
    const collaborations = roots.filter((root) => root.$instanceOf("bpmn:Collaboration"));
    const inCollaborations = (property: string): ModdleElement[] =>
      collaborations.flatMap((each) => many(each, property));
    const pools = inCollaborations("participants").map((pool) => ({
      ...this.named(pool),
      process: one(pool, "processRef")?.id,
    }));
    const messages = inCollaborations("messageFlows");
    const counts = {
      nodes: this.nodes.size,
      "sequence-flows": this.flows.length,
      "message-flows": messages.length,
      pools: pools.length,
    };
    this.attachBoundaryEvents();
    for (const association of [...this.associations, ...inCollaborations("artifacts")]) this.associate(association);
    const nodes = [...this.nodes.values()];
    const diagram: Diagram = { processes, pools, nodes, flows: [], looseFlows: [], messageFlows: [] };
    for (const flow of this.flows) this.sequenceFlow(flow, diagram);
    for (const flow of messages) this.messageFlow(flow, diagram);
    return { diagram, counts };
  }

  /** Reads the content of a process or sub-process, and gives its id. */
  private container(element: ModdleElement): string {
    const container = this.named(element).id;
    for (const artifact of many(element, "artifacts")) this.associations.push(artifact);
    for (const child of many(element, "flowElements")) {
      if (child.$type === "bpmn:SequenceFlow") this.flows.push(child);
      if (!child.$instanceOf("bpmn:FlowNode")) continue;
      const named = this.named(child);
      const kind = kindOf(child);
      if (!kind) throw new InputError(`${child.$type} is not supported`, { line: named.line, element: named.id });
      this.nodes.set(named.id, Object.assign(named, { kind, container }, traitsOf(child, this.document)));
      if (child.$instanceOf("bpmn:SubProcess")) this.container(child);
    }
    return container;
  }

  private attachBoundaryEvents(): void {
    for (const event of this.nodes.values()) {
      if (event.kind !== "boundary") continue;
      const host = this.nodes.get(event.attachedTo ?? "");
      if (host && isActivity(host) && host.kind !== "event-sub-process") {
        event.container = host.container;
      } else {
        event.attachedTo = undefined;
        this.warn(event, `${mention(event)} is attached to no activity, so it never occurs`);
      }
    }
  }

  private associate(association: ModdleElement): void {
    const ends = ["sourceRef", "targetRef"].map((end) => this.nodes.get(one(association, end)?.id ?? ""));
    const event = ends.find((end) => end?.kind === "boundary" && hasTrigger(end, "compensate"));
    const handler = ends.find((end) => end && isActivity(end));
    if (!event || !handler || handler.id === event.attachedTo) return;
    event.handler = handler.id;
    handler.isForCompensation = true;
  }

  private sequenceFlow(element: ModdleElement, diagram: Diagram): void {
    const named = this.named(element);
    const [source, target] = ["sourceRef", "targetRef"].map((end) => this.nodes.get(one(element, end)?.id ?? ""));
    if (!source || !target) {
      const known = source ? ` from ${mention(source)}` : target ? ` to ${mention(target)}` : "";
      const missing = source ? "target" : target ? "source" : "source and no target";
      diagram.looseFlows.push({ id: named.id, source: source?.id, target: target?.id });
      return this.warn(named, `the sequence flow${known} has no ${missing}, and is left out`);
    }
    const fault = faultOfFlow(source, target);
    if (fault) {
      return this.warn(
        named,
        `the sequence flow from ${mention(source)} to ${mention(target)} ${fault}, and is left out`,
      );
    }
    diagram.flows.push(
      Object.assign(named, { source: source.id, target: target.id, conditional: !!element.conditionExpression }),
    );
  }

  private messageFlow(element: ModdleElement, diagram: Diagram): void {
    const named = this.named(element);
    const [source, target] = ["sourceRef", "targetRef"].map((end) => one(element, end)?.id);
    if (source !== undefined && target !== undefined)
      return void diagram.messageFlows.push({ ...named, source, target });
    const label = named.label && ` ${quoted(named.label)}`;
    this.warn(named, `the message flow${label} has no ${source ? "target" : "source"}, and is left out`);
  }

  private named(element: ModdleElement): Named {
    const id = (element.id ||= `${element.$type.replace("bpmn:", "")}#${++this.nameless}`);
    return { id, label: (element.name ?? "").replace(/\s+/g, " ").trim(), line: this.document.lineOf(id) };
  }

  private warn({ id, line }: Named, message: string): void {
    this.document.warnings.push({ message, line, element: id });
  }
}

function faultOfFlow(source: FlowNode, target: FlowNode): string | undefined {
  if (source.container !== target.container) return "crosses the border of a pool or sub-process";
  if (source.kind === "end") return "leaves an end event";
  if (target.kind === "boundary") return "enters a boundary event";
  if (source.kind === "event-sub-process" || target.kind === "event-sub-process") return "touches an event sub-process";
  return undefined;
}
