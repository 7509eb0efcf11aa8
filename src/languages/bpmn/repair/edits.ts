import type { Point } from "../../../base/figure.js";
import type { GatewayKind } from "../diagram.js";

/** One step of a repair to a BPMN diagram. Steps apply in order, and later ones may name what earlier ones add. */
export type BpmnEdit =
  | { kind: "change-gateway"; element: string; to: GatewayKind }
  /** A new node with the id `element`, in the process or sub-process of `beside`. `at` is its centre. */
  | { kind: "add-node"; element: string; node: AddedKind; beside: string; at?: Point }
  /** A new sequence flow with the id `element`. */
  | { kind: "add-flow"; element: string; source: string; target: string }
  /** Gives a sequence flow these ends. It may have lacked one. */
  | { kind: "reconnect"; element: string; source: string; target: string }
  | { kind: "remove-flow"; element: string };

/** A `timer` is an intermediate catch event. */
export type AddedKind = GatewayKind | "start" | "end" | "timer";
