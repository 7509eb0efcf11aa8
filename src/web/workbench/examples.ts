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
    title: "A claim that ends too early",
    description: "A fault shown in the file's own layout, with a repaired model to download.",
    files: ["claim.yawl"],
  },
  {
    kind: "YAWL",
    title: "A visa application",
    description: "Soundness of a workflow with cancellation regions and OR-joins.",
    files: ["visa/application.yawl"],
  },
  {
    kind: "Timed BPMN",
    title: "Ordering a pizza",
    description: "The best and the worst time of a collaboration, each with its timeline.",
    files: ["timed/pizza.bpmn"],
  },
  {
    kind: "Timed automata",
    title: "Callers on hold",
    description: "An UPPAAL model with its queries, and the run of the longest wait.",
    files: ["timed/help-desk.xml"],
  },
  {
    kind: "Markov chain",
    title: "Will it be approved?",
    description: "Exact probabilities, beside the states that give rise to them.",
    files: ["approval.pm"],
  },
  {
    kind: "Markov chain",
    title: "Staffing a help desk",
    description: "Overflow and backlog, for one to six agents.",
    files: ["helpdesk.sm", "helpdesk.csl"],
    options: { const: "agents=1:6" },
  },
  {
    kind: "SCEL",
    title: "Robots in an arena",
    description: "Does a robot that reasons collide less? Estimates from simulated runs.",
    files: ["robots/arena.scel", "robots/collisions.multiquatex"],
    options: { samples: "100" },
  },
  {
    kind: "Event log",
    title: "From a log to a model",
    description: "Mine a sound net, with the frequency of each activity.",
    files: ["loans.csv"],
  },
  {
    kind: "Event log and Petri net",
    title: "Practice against the plan",
    description: "The same log replayed on a model, with the deviations marked.",
    files: ["loans.csv", "loans.pnml"],
  },
  {
    kind: "Event log and Petri net",
    title: "What was never planned?",
    description: "The steps of the log that the model does not allow, in one graph of differences.",
    files: ["loans.csv", "loans.pnml"],
    task: "diff",
  },
  {
    kind: "Event log",
    title: "How likely is a rejection?",
    description: "One question to a log of loans, through every miner and replayer.",
    files: ["loans.csv"],
    task: "compare",
    properties: 'P=? [ F "Reject" ]',
  },
];
