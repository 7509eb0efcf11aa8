// What the workbench offers for each kind of file.
import type { Api } from "../../tasks/api.js";

export type Task = Exclude<keyof Api, "convert">;
export type Kind = "net" | "chain" | "timed" | "simulation" | "log" | "reference";

const KINDS = new Map<string | undefined, Kind>([
  ["xes", "log"],
  ["csv", "log"],
  ["prism", "chain"],
  ["uppaal", "timed"],
  ["xta", "timed"],
  ["tchecker", "timed"],
  ["ddlotos", "timed"],
  ["scel", "simulation"],
  ["dot", "reference"],
]);

/** The first is done unasked. */
export const TASKS: Record<Kind, Task[]> = {
  net: ["check", "explore", "simulate", "info"],
  chain: ["check", "explore", "simulate", "info"],
  timed: ["check", "explore", "info"],
  simulation: ["simulate", "info"],
  log: ["discover", "check", "compare", "align", "diff", "info"],
  reference: ["info"],
};

const SAMPLE_PROPERTIES: Partial<Record<Kind, string>> = {
  net: "sound\nE<> deadlock",
  chain: 'P=? [ F<=10 "done" ]',
  timed: "A[] not deadlock",
  simulation: 'eval E[ at(100, "done") ];',
  log: 'P=? [ F "Approve" ]',
};

export function kindOf(notation: string | undefined): Kind {
  return KINDS.get(notation) ?? "net";
}

export function takesProperties(task: Task): boolean {
  return task === "check" || task === "compare" || task === "simulate";
}

export function takesPartner(task: Task): boolean {
  return task === "align" || task === "diff";
}

export function sampleProperties(kind: Kind, task: Task): string {
  return SAMPLE_PROPERTIES[task === "simulate" ? "simulation" : kind] ?? "";
}
