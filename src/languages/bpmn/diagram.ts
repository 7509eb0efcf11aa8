// A BPMN file as plain data: what bears on tokens, in flat lists that refer to each other by id.
import { quoted } from "../../base/wording.js";

export interface Diagram {
  /** The ids of the processes. */
  processes: string[];
  pools: Pool[];
  nodes: FlowNode[];
  flows: SequenceFlow[];
  /** Sequence flows that lack an end. They carry no tokens, but a repair may attach them. */
  looseFlows: { id: string; source?: string; target?: string }[];
  messageFlows: MessageFlow[];
}

export interface Named {
  id: string;
  /** The label, on one line; empty if there is none. */
  label: string;
  line?: number;
}

export interface Pool extends Named {
  process?: string;
}

export type GatewayKind = "exclusive" | "parallel" | "inclusive" | "event-based" | "complex";
export type EventKind = "start" | "catch" | "throw" | "end" | "boundary";
export type ActivityKind = "task" | "sub-process" | "event-sub-process" | "call";

export interface FlowNode extends Named {
  kind: GatewayKind | EventKind | ActivityKind;
  /** The id of the process or sub-process that it lies in. */
  container: string;
  /** An event's definitions. A receive task has one, for its message. */
  triggers: Trigger[];
  /** Whether a boundary event, or the start of an event sub-process, cancels what runs. */
  interrupts?: boolean;
  attachedTo?: string;
  /** The activity that a compensation boundary event is associated with. */
  handler?: string;
  isForCompensation?: boolean;
  defaultFlow?: string;
  /** Whether a receive task or an event-based gateway starts its process. */
  instantiates?: boolean;
  /** Whether a catch event needs all its triggers, and not just one. */
  needsAllTriggers?: boolean;
  calledProcess?: string;
  variant?: "transaction" | "ad-hoc";
  loop?: Loop;
}

export type TriggerKind =
  | "message"
  | "timer"
  | "conditional"
  | "signal"
  | "error"
  | "escalation"
  | "cancel"
  | "compensate"
  | "link"
  | "terminate";

export interface Trigger {
  kind: TriggerKind;
  /** What pairs a throw with a catch: a code, a signal's or link's name, or the id of the activity to compensate. */
  key?: string;
  /** A timer's definition as written. */
  timer?: { form: "duration" | "cycle" | "date"; text: string };
  /** Set on a compensation whose token does not wait for the handlers. */
  goesOn?: boolean;
}

export interface Loop {
  parallel: boolean;
  /** Whether the activity may not run at all. */
  skippable: boolean;
  /** The number of runs, if the file fixes it. */
  exactly?: number;
  atMost?: number;
}

export interface SequenceFlow extends Named {
  source: string;
  target: string;
  conditional?: boolean;
}

/** Each end is a node or a pool. */
export interface MessageFlow extends Named {
  source: string;
  target: string;
}

const NOUNS: Record<FlowNode["kind"], string> = {
  exclusive: "exclusive gateway",
  parallel: "parallel gateway",
  inclusive: "inclusive gateway",
  "event-based": "event-based gateway",
  complex: "complex gateway",
  start: "start event",
  catch: "event",
  throw: "event",
  end: "end event",
  boundary: "boundary event",
  task: "task",
  "sub-process": "sub-process",
  "event-sub-process": "event sub-process",
  call: "call activity",
};

export const nounFor = (kind: FlowNode["kind"]): string => NOUNS[kind];

export const isGateway = ({ kind }: FlowNode): boolean => NOUNS[kind].endsWith("gateway");

export const isActivity = ({ kind }: FlowNode): boolean =>
  kind === "task" || kind === "sub-process" || kind === "event-sub-process" || kind === "call";

export const hasTrigger = (node: FlowNode, kind: TriggerKind): boolean =>
  node.triggers.some((trigger) => trigger.kind === kind);

export const nameOf = ({ label, id }: Named): string => label || id;

/** "the task 'Ship'". */
export const mention = (node: FlowNode): string => `the ${NOUNS[node.kind]} ${quoted(nameOf(node))}`;
