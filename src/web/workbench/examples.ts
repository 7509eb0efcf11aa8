import type { Task } from "./tasks.js";

export interface Example {
  kind: string;
  title: string;
  description: string;
  /** Paths within examples/, which the build copies. They are opened as if they had been dropped together. */
  files: string[];
  task?: Task;
  properties?: string;
  options?: Record<string, string>;
}

export const examples: Example[] = [
  {
    kind: "BPMN",
    title: "A deadlock, and its repair",
    description: "Play the run that gets stuck, mend it with one click, and go on drawing.",
    files: ["shipping.bpmn"],
  },
  {
    kind: "YAWL",
    title: "A visa application",
    description: "Soundness of a workflow with cancellation regions and OR-joins.",
    files: ["visa/application.yawl"],
  },
];
