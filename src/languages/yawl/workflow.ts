import type { Element } from "../../engines/nets/net.js";
import type { Routing } from "../../engines/nets/reduction/graph.js";

export type { Routing };

/** The control flow of one YAWL net. Conditions and tasks are numbered by position, and flows alternate between them. */
export interface Workflow {
  /** The input condition, the output condition, then the rest. */
  conditions: Condition[];
  tasks: WorkflowTask[];
}

export const INPUT = 0;
export const OUTPUT = 1;

export interface Condition extends Element {
  /** Set on the hidden condition of a flow from one task straight to another. */
  implicit?: { from: number; to: number };
}

export interface WorkflowTask extends Element {
  join: Routing;
  split: Routing;
  inputs: number[];
  outputs: number[];
  cancelledConditions: number[];
  cancelledTasks: number[];
  /** The id of the net or service that does its work. */
  decomposesTo?: string;
  multipleInstances?: boolean;
}

/** A net of a file. */
export interface YawlNet extends Workflow {
  id: string;
  /** Its id, set apart from that of a net in an earlier specification. */
  scope: string;
  isRoot: boolean;
  line: number;
}

export interface Specification {
  uri: string;
  nets: YawlNet[];
}

/** The flows as a graph whose nodes are the conditions and then the tasks. */
export function successorsIn({ conditions, tasks }: Workflow): number[][] {
  const successors = conditions.map((): number[] => []);
  for (const { inputs, outputs } of tasks) {
    const node = successors.push(outputs) - 1;
    for (const input of inputs) successors[input].push(node);
  }
  return successors;
}
