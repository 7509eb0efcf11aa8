// The files that are open, with what the user has asked of each.
import type { Report } from "../../base/report.js";
import { withWorker } from "../../entries/browser/workers.js";
import type { Editor } from "./editor.js";
import { type Kind, kindOf, type Task, TASKS } from "./tasks.js";

export interface OpenDocument {
  /** After an edit, the edited diagram. */
  file: File;
  notation?: string;
  kind: Kind;
  task: Task;
  /** The second input of `align` and `diff`. */
  partner?: OpenDocument;
  properties: string;
  /** The form's fields by the name of their option, as typed. */
  options: Record<string, string>;
  /** Null if the diagram cannot be edited. */
  editor?: Editor | null;
  answer?: Answer;
}

/** A Report, with the model that its task wrote, if any. */
export interface Answer {
  report: Report;
  repaired?: string;
  mined?: string;
}

const PROPERTIES_FILE = /\.(props|prop|pctl|csl|tctl|q|quatex|multiquatex)$/i;

export function holdsProperties({ name }: File): boolean {
  return PROPERTIES_FILE.test(name);
}

/** Opens files that came together. A log with a model is aligned with it, and two logs are compared. */
export async function openTogether(files: File[]): Promise<OpenDocument[]> {
  const documents: OpenDocument[] = [];
  for (const file of files) {
    const notation = await withWorker((service) => service.notationOf(file));
    const kind = kindOf(notation);
    documents.push({ file, notation, kind, task: TASKS[kind][0], properties: "", options: {} });
  }
  const log = documents.find(({ kind }) => kind === "log");
  const partner = documents.find((other) => other !== log);
  if (!log || !partner || documents.length > 2) return documents;
  return [{ ...log, partner, task: partner.kind === "net" ? "align" : "diff" }, partner];
}
