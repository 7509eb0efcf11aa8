// What the lowering takes and gives.
import type { Expression } from "../../../base/expression.js";
import type { Net } from "../../../engines/nets/net.js";
import type { FlowNode, MessageFlow } from "../diagram.js";
import type { DiagramGraph } from "../graph.js";
import type { External } from "./moves.js";

export interface LowerOptions {
  /** Gives every activity a running state and every end event a mark, so that formulas can name them. */
  observed?: boolean;
  /** Repeats every activity that has a loop marker, also where only time or a log could tell. */
  everyLoop?: boolean;
  /** Time can tell how often something runs, and whose timer it is. */
  timed?: boolean;
  /** Lets a parallel multi-instance activity of unknown size run any number of times in sequence, as a log may show. */
  openEnded?: boolean;
  /** Leaves out the places that count how often an end event is reached. */
  uncounted?: boolean;
  /** Makes messages between two pools arrive in order, through a queue of this many slots. */
  queueLength?: number;
  instances?: number;
  /** By the id of a task that `canOverlap`: how many runs at once get a place each, so that each can have its own age. */
  overlaps?: ReadonlyMap<string, number>;
}

export interface Lowered {
  graph: DiagramGraph;
  options: LowerOptions;
  net: Net;
  /** By place and by transition. */
  placeRoles: PlaceRole[];
  transitionRoles: TransitionRole[];
  /** No token is on a flow or in an activity, and nothing more can start. */
  complete: Expression;
  endedTwice: EndedTwice[];
  /** The error end events that nothing catches. */
  uncaught: FlowNode[];
  assumptions: string[];
  approximations: Approximation[];
}

export type PlaceKind =
  // Tokens, which keep an instance from completing:
  | "flow"
  | "running" // an activity, with all its runs if it loops
  | "run" // one run of an activity that loops
  | "waiting" // before a start event, a node without input, a run of a loop or a step of a compensation
  // The state of an instance:
  | "armed" // an event sub-process, or an event that the environment triggers once
  | "ended" // how often an end event was reached
  | "instances"
  // The state of the whole diagram:
  | "unstarted" // a process that the environment has yet to start
  | "reached" // an end event, for formulas
  | "compensable" // an activity that has completed
  | "signal" // on its way to a catcher
  | "message"
  | "posted" // a message on its way into a queue
  | "overflow"; // a queue was too short, or two instances could have been mixed up

/** What a witness shows once its run has been cut off. */
export const OVERFLOW = { id: "run cut off", label: "" };

export const isToken = (kind: PlaceKind): boolean =>
  kind === "flow" || kind === "running" || kind === "run" || kind === "waiting";

export interface PlaceRole {
  kind: PlaceKind;
  /** The id of its node, flow or process. */
  element: string;
  /** The process whose instance it belongs to; for what is called, that of the caller. */
  process?: string;
}

/** An activity has a `start` and a `finish` for each run, or is one `whole` step. Events and gateways are `whole`. */
export type Role = "start" | "finish" | "whole" | "internal";

export interface TransitionRole {
  node: FlowNode;
  role: Role;
  process?: string;
  sends?: MessageFlow[];
  receives?: MessageFlow;
  /** Set if the environment decides when it fires: a timer, a condition, a message from outside. */
  external?: External;
  passes?: FlowNode[];
}

/** Where the net departs from the diagram, so that not all its verdicts carry over. */
export interface Approximation {
  element?: string;
  message: string;
  /** The net has some of the diagram's runs and no others, so a bad run is a true one. Otherwise only a run that avoids the element is. */
  fewerRuns: boolean;
  /** The named properties are as in the diagram. */
  onlyFormulas?: boolean;
}

/** The condition under which an end event has been reached twice in one instance, and the place that counts it. */
export interface EndedTwice {
  end: FlowNode;
  count: number;
  condition: Expression;
}
