// Options that no input of a task reads. They get a warning and no refusal, since a batch may mix notations.
import { givenFlags } from "../base/option-checks.js";
import type { Problem } from "../base/report.js";
import type { Contents } from "../languages/notation.js";
import type { Options } from "../languages/options.js";

export interface Opened {
  notation: string;
  contents: Contents;
}

interface Group {
  names: (keyof Options)[];
  isFor: string;
  suits(input: Opened): unknown;
}

const GROUPS: Group[] = [
  { names: ["messages", "instances"], isFor: "BPMN", suits: ({ notation }) => notation === "bpmn" },
  {
    names: ["duration", "urgency", "environment", "ends", "capacity"],
    isFor: "BPMN and DD-LOTOS",
    suits: ({ notation }) => notation === "bpmn" || notation === "ddlotos",
  },
  { names: ["fair", "zeno", "trace"], isFor: "timed models and BPMN", suits: ({ contents }) => contents.timed },
  {
    names: ["case", "activity", "timestamp", "classifier", "lifecycle", "cost", "encoding", "dateOrder", "timeZone"],
    isFor: "event logs",
    suits: ({ contents }) => contents.log,
  },
  { names: ["separator", "skipCaseless"], isFor: "CSV logs", suits: ({ notation }) => notation === "csv" },
];

export function idleOptions(inputs: Opened[], options: Options): Problem[] {
  const idle = GROUPS.filter(({ suits }) => inputs.length > 0 && !inputs.some(suits));
  return idle.flatMap(({ names, isFor }) => warningsOf(options, names, isFor));
}

/** For `check` and `explore`. The tasks that simulate read these options for nets too. */
export function idleChainOptions({ chain, log }: Contents, options: Options): Problem[] {
  const names: Group["names"] = ["const", "samples", "confidence", "width", "method", "prior", "pathLength"];
  return chain || log ? [] : warningsOf(options, names, "Markov chains and logs");
}

function warningsOf(options: Options, names: string[], isFor: string): Problem[] {
  return givenFlags(options, names).map((flag) => ({ message: `${flag} has no effect here; it is for ${isFor}` }));
}
