import type { Report } from "../../base/report.js";
import { markup } from "../../report/markup.js";
import { byId, delegate, fill } from "../view/dom.js";
import type { OpenDocument } from "./documents.js";
import { callsForOption, optionFieldsHtml } from "./option-fields.js";
import { PropertyBox } from "./property-box.js";
import { sampleProperties, takesPartner, takesProperties, type Task, TASKS } from "./tasks.js";

/** The controls that say what to do with a document. They write into the document, and then `ask`. */
export class Question {
  private readonly box = new PropertyBox();
  private document!: OpenDocument;
  private others: OpenDocument[] = [];

  constructor(ask: () => void) {
    const form = byId<HTMLFormElement>("question");
    delegate(byId("tasks"), "change", "input", (choice) => {
      this.document.task = (choice as HTMLInputElement).value as Task;
      this.showFields();
      ask();
    });
    delegate(form, "input", "textarea, input, select", (field) => {
      const { name, value } = field as HTMLInputElement;
      if (field === this.box.field) this.document.properties = value;
      else if (name === "partner") this.document.partner = this.others[Number(value)];
      else this.document.options[name] = value;
      if (name === "partner") fill(byId("option-fields"), optionFieldsHtml(this.document));
      if (field instanceof HTMLSelectElement) ask();
    });
    delegate(
      form,
      "keydown",
      "textarea",
      (_, { key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && ask(),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      ask();
    };
  }

  show(document: OpenDocument, documents: OpenDocument[]): void {
    this.document = document;
    this.others = documents.filter((other) => other !== document);
    const choices = TASKS[document.kind].map(
      (task) =>
        markup`<label><input type="radio" name="task" value="${task}" ${task === document.task && "checked"}>${task[0].toUpperCase() + task.slice(1)}</label>`,
    );
    fill(byId("tasks"), markup`${choices}`);
    byId<HTMLDetailsElement>("options").open = Object.values(document.options).some(Boolean);
    this.showFields();
  }

  /** Points to what a Report wants changed in the form. */
  showFaults(report: Report): void {
    this.box.showFaults(report);
    byId<HTMLDetailsElement>("options").open ||= callsForOption(this.document, report);
  }

  private showFields(): void {
    const { document, others, box } = this;
    const { task, kind } = document;
    const candidates = others.filter((other) => task !== "align" || other.kind === "net");
    if (!candidates.includes(document.partner!)) document.partner = candidates.at(-1);
    const partners = candidates.map(
      (other) =>
        markup`<option value="${others.indexOf(other)}" ${other === document.partner && "selected"}>${other.file.name}</option>`,
    );
    fill(byId("partner-field").querySelector("select")!, markup`${partners}`);
    byId("partner-field").hidden = !takesPartner(task) || candidates.length === 0;
    byId("properties-field").hidden = !takesProperties(task);
    box.field.value = document.properties;
    box.field.placeholder = sampleProperties(kind, task);
    box.showFaults();
    fill(byId("option-fields"), optionFieldsHtml(document));
  }
}
