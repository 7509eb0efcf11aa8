// A diagram as Graphs, for the views that have no BPMN viewer at hand.
import type { Box, Graph, GraphEdge, GraphNode, NodeSymbol, Point } from "../../base/figure.js";
import type { BpmnDocument, ModdleElement } from "./document.js";

const SHAPES: Partial<Record<NodeSymbol["outline"], GraphNode["shape"]>> = {
  start: "start",
  intermediate: "place",
  end: "end",
  gateway: "transition",
};

/** One Graph for each plane of the file's layout or, if it has none, one Graph without positions. */
export function drawDiagram({ definitions, elements }: BpmnDocument): Graph[] {
  const planes = many(definitions.diagrams).flatMap((diagram) => one(diagram.plane) ?? []);
  const drawn = planes.map(drawPlane).filter(({ nodes }) => nodes.length > 0);
  return drawn.length > 0 ? drawn : [drawWithoutLayout([...elements.values()])];
}

const one = (value: unknown): ModdleElement | undefined => value as ModdleElement | undefined;
const many = (value: unknown): ModdleElement[] => [value ?? []].flat() as ModdleElement[];
const is = (element: ModdleElement, ...types: string[]): boolean =>
  types.some((type) => element.$instanceOf(`bpmn:${type}`));

function drawPlane(plane: ModdleElement): Graph {
  const nodes: GraphNode[] = [];
  const edges: GraphEdge[] = [];
  for (const drawing of many(plane.planeElement)) {
    const element = one(drawing.bpmnElement);
    if (element?.id === undefined) continue;
    const box = boxOf(drawing);
    const labelBox = boxOf(one(drawing.label));
    const points = many(drawing.waypoint).map(({ x = 0, y = 0 }) => ({ x, y }) as Point);
    if (box) {
      const node = nodeOf(element, drawing.isExpanded === true && box.width > 150);
      const hasOwnLabel = node.symbol!.outline in SHAPES || node.symbol!.outline === "data";
      nodes.push({ ...node, box, ...(hasOwnLabel && { labelBox }) });
    } else if (points.length > 1) {
      const labelAt = labelBox && { x: labelBox.x + labelBox.width / 2, y: labelBox.y + labelBox.height / 2 };
      edges.push({ ...edgeOf(element), points, route: "straight", labelAt });
    }
  }
  // A boundary event lies on top of its activity.
  nodes.sort((left, right) => Number(left.shape === "place") - Number(right.shape === "place"));
  return { kind: "graph", title: one(plane.bpmnElement)?.name || "Diagram", nodes, edges };
}

function boxOf(drawing: ModdleElement | undefined): Box | undefined {
  const { x = 0, y = 0, width = 0, height = 0 } = (drawing?.bounds ?? {}) as Partial<Box>;
  return width > 0 && height > 0 && Number.isFinite(x + y + width + height) ? { x, y, width, height } : undefined;
}

function drawWithoutLayout(elements: ModdleElement[]): Graph {
  const flowNodes = elements.filter((element) => is(element, "FlowNode"));
  const grouped = new Set(flowNodes.map(({ $parent }) => $parent)).size > 1;
  const nodes = flowNodes.map((element) => ({
    ...nodeOf(element, false),
    ...(grouped && { group: element.$parent?.name || element.$parent?.id }),
  }));
  const attachments = flowNodes.flatMap(({ id, attachedToRef }): GraphEdge[] =>
    attachedToRef ? [{ from: one(attachedToRef)!.id!, to: id!, line: "association" }] : [],
  );
  const flows = elements.filter((element) => is(element, "SequenceFlow", "MessageFlow")).map(edgeOf);
  return { kind: "graph", title: "Diagram", nodes, edges: [...flows, ...attachments] };
}

function nodeOf(element: ModdleElement, expanded: boolean): GraphNode {
  const symbol = symbolOf(element, expanded);
  const label = element.name ?? (typeof element.text === "string" ? element.text : "");
  return { id: element.id!, label, shape: SHAPES[symbol.outline] ?? "task", symbol };
}

function symbolOf(element: ModdleElement, expanded: boolean): NodeSymbol {
  if (is(element, "Event")) {
    const triggers = [...many(element.eventDefinitions), ...many(element.eventDefinitionRef)];
    return {
      outline: is(element, "StartEvent") ? "start" : is(element, "EndEvent") ? "end" : "intermediate",
      icon: triggers.length > 1 ? "multiple" : triggers[0] && kindOf(triggers[0], "EventDefinition"),
      dashed: element.cancelActivity === false || element.isInterrupting === false,
    };
  }
  if (is(element, "Gateway")) return { outline: "gateway", icon: kindOf(element, "Gateway") };
  if (is(element, "Participant", "Lane")) return { outline: "pool" };
  if (is(element, "Group")) return { outline: "frame", dashed: true };
  if (is(element, "TextAnnotation")) return { outline: "annotation" };
  if (is(element, "ItemAwareElement", "Message")) return { outline: "data" };
  return { outline: expanded ? "frame" : "activity", dashed: element.triggeredByEvent === true };
}

/** "timer" for a bpmn:TimerEventDefinition. */
function kindOf({ $type }: ModdleElement, suffix: string): string {
  return $type.slice("bpmn:".length, -suffix.length).toLowerCase();
}

function edgeOf(element: ModdleElement): GraphEdge {
  const [from, to] = [element.sourceRef, element.targetRef].map((end) => many(end)[0]?.id ?? "");
  const line = is(element, "SequenceFlow") ? undefined : is(element, "MessageFlow") ? "message" : "association";
  return { id: element.id, from, to, label: element.name, line };
}
