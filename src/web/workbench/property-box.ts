import type { Report } from "../../base/report.js";
import { markup } from "../../report/markup.js";
import { byId, fill } from "../view/dom.js";

/** A stretch of the box's text that was refused. */
interface Fault {
  start: number;
  end: number;
  message: string;
}

/** The box for properties, which underlines their errors in place. */
export class PropertyBox {
  readonly field = byId<HTMLTextAreaElement>("properties");

  constructor() {
    this.field.addEventListener("input", () => this.showFaults());
  }

  showFaults(report?: Report): void {
    const text = this.field.value;
    const faults = report ? faultsIn(text, report) : [];
    const marked = faults.map(
      ({ start, end }, index) =>
        markup`${text.slice(faults[index - 1]?.end ?? 0, start)}<mark>${text.slice(start, end)}</mark>`,
    );
    fill(byId("underlay"), markup`${marked}${text.slice(faults.at(-1)?.end ?? 0)} `);
    const lineOf = (offset: number): number => text.slice(0, offset).split("\n").length;
    fill(
      byId("faults"),
      markup`${faults.map(({ start, message }) => markup`<li>Line ${lineOf(start)}: ${message}</li>`)}`,
    );
    this.field.ariaInvalid = String(faults.length > 0);
  }
}

/** A refused property is found by its text, and marked from the column of its error, if that lies within it. */
function faultsIn(text: string, { results }: Report): Fault[] {
  const faults: Fault[] = [];
  let from = 0;
  for (const { property, error } of results) {
    const start = text.indexOf(property, from);
    if (start < 0) continue;
    from = start + property.length;
    if (!error) continue;
    const column = Math.min((error.column ?? 1) - 1, property.length - 1);
    faults.push({ start: start + column, end: from, message: error.message });
  }
  return faults;
}
