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

/** Opens files that came together, and sets the texts of those that hold properties apart. */
export async function openTogether(files: File[]): Promise<{ opened: OpenDocument[]; texts: string[] }> {
  const documents: OpenDocument[] = [];
  const texts: string[] = [];
  for (const file of files) {
    const { notation, properties } = (await withWorker((service) => service.identify(file)))!;
    const kind = kindOf(notation);
    if (properties !== undefined) texts.push(properties);
    else documents.push({ file, notation, kind, task: TASKS[kind][0], properties: "", options: {} });
  }
  return { opened: paired(documents), texts };
}

/** A log with a net is aligned with it, and a log with anything else is compared with it. */
function paired(documents: OpenDocument[]): OpenDocument[] {
  const log = documents.find(({ kind }) => kind === "log");
  const partner = documents.find((other) => other !== log);
  if (!log || !partner || documents.length > 2) return documents;
  return [{ ...log, partner, task: partner.kind === "net" ? "align" : "diff" }, partner];
}

/** Asks of a new version of a file what was asked of the one before. */
export function keepQuestion(document: OpenDocument, earlier: OpenDocument[]): void {
  const before = earlier.findLast(({ file, kind }) => file.name === document.file.name && kind === document.kind);
  if (!before) return;
  document.properties = before.properties;
  document.options = { ...before.options };
  if (!document.partner) Object.assign(document, { task: before.task, partner: before.partner });
}
