import type { Location, Report } from "../../base/report.js";
import { markup } from "../../report/markup.js";
import { byId, fill } from "../view/dom.js";

/** A stretch of the box's text that was refused. */
interface Fault {
  start: number;
  end: number;
  message: string;
}

/** How a Report says that the properties could not be read at all. */
const IN_PROPERTIES = /^in the (properties|query) file: /;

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

function faultsIn(text: string, { error, results }: Report): Fault[] {
  if (error?.line !== undefined && IN_PROPERTIES.test(error.message)) {
    const start = Math.min(offsetOf(error, text), text.trimEnd().length - 1);
    return [
      {
        start,
        end: start + /^.*/.exec(text.slice(start))![0].length,
        message: error.message.replace(IN_PROPERTIES, ""),
      },
    ];
  }
  const faults: Fault[] = [];
  let end = 0;
  for (const [property, refusal] of new Map(results.map((result) => [result.property, result.error]))) {
    const start = text.indexOf(property, end);
    if (start < 0) continue;
    end = start + property.length;
    if (!refusal) continue;
    // Some languages count positions from the start of the text, and others from the start of the property.
    const readings = [offsetOf(refusal, text), start + offsetOf(refusal, property)];
    faults.push({
      start: readings.find((offset) => offset >= start && offset < end) ?? start,
      end,
      message: refusal.message,
    });
  }
  return faults;
}

function offsetOf({ line = 1, column = 1 }: Location, text: string): number {
  return text.split("\n", line - 1).reduce((offset, { length }) => offset + length + 1, column - 1);
}
