import type { Point } from "../../../base/figure.js";
import type { Diagram, FlowNode, GatewayKind } from "../diagram.js";

/** One step of a repair to a BPMN diagram. Steps apply in order, and later ones may name what earlier ones add. */
export type BpmnEdit =
  | { kind: "change-gateway"; element: string; to: GatewayKind }
  /** A new node with the id `element`, in the process or sub-process of `beside`. `at` is its centre. */
  | { kind: "add-node"; element: string; node: AddedKind; beside: string; at?: Point; attached?: boolean }
  /** A new sequence flow with the id `element`. */
  | { kind: "add-flow"; element: string; source: string; target: string }
  /** Gives a sequence flow these ends. It may have lacked one. */
  | { kind: "reconnect"; element: string; source: string; target: string }
  | { kind: "remove-flow"; element: string };

/** A `timer` is an intermediate catch event or, if `attached`, an interrupting event on the boundary of `beside`. */
export type AddedKind = GatewayKind | "start" | "end" | "timer";

export function applyEdit(diagram: Diagram, edit: BpmnEdit): Diagram {
  const { nodes, flows, looseFlows } = diagram;
  const others = <Item extends { id: string }>(items: Item[]): Item[] => items.filter(({ id }) => id !== edit.element);
  switch (edit.kind) {
    case "change-gateway": {
      const changed = (node: FlowNode): FlowNode => ({
        ...node,
        kind: edit.to,
        defaultFlow: takesDefault(edit.to) ? node.defaultFlow : undefined,
      });
      return { ...diagram, nodes: nodes.map((node) => (node.id === edit.element ? changed(node) : node)) };
    }
    case "add-node": {
      const { element: id, node: kind, beside } = edit;
      const { container } = nodes.find((node) => node.id === beside)!;
      const traits: Pick<FlowNode, "kind" | "triggers" | "attachedTo" | "interrupts"> = edit.attached
        ? { kind: "boundary", triggers: [{ kind: "timer" }], attachedTo: beside, interrupts: true }
        : kind === "timer"
          ? { kind: "catch", triggers: [{ kind: "timer" }] }
          : { kind, triggers: [] };
      return { ...diagram, nodes: [...nodes, { id, label: "", container, ...traits }] };
    }
    case "remove-flow":
      return { ...diagram, flows: others(flows) };
    default: {
      const { element: id, source, target } = edit;
      const flow = { label: "", ...flows.find((each) => each.id === id), id, source, target };
      return { ...diagram, flows: [...others(flows), flow], looseFlows: others(looseFlows) };
    }
  }
}

export const takesDefault = (kind: GatewayKind): boolean => kind !== "parallel" && kind !== "event-based";
