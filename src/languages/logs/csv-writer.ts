import Papa from "papaparse";
import { formatDate } from "./dates.js";
import { avoiding, type EventRecord, type LogLayout, type LogWriter, type Value } from "./writer.js";

/** Text that a spreadsheet would take for a formula, or for such text already marked. A number is none. */
const FORMULA = /^(?![+-]?\d+(\.\d+)?(e[+-]?\d+)?$)'*[=+\-@\t\r]/i;

/** Text that needs neither quotes nor a mark. */
const PLAIN = /^\w([\w :.+-]*\w)?$/;

/** Writes CSV under the XES keys, which other tools recognise. A case without events leaves no row. */
export function csvWriter({ time, columns = [], caseColumns = [] }: LogLayout): LogWriter {
  const own = ["case:concept:name", "concept:name", ...(time ? [time === "date" ? "time:timestamp" : "time"] : [])];
  const further = [...columns, ...caseColumns.map(({ name, type }) => ({ name: `case:${name}`, type }))];
  return {
    head: csvRow([...own, ...avoiding(own, further).map(({ name }) => name)]),
    case(id, caseValues = []) {
      const before = `${cell(id)},`;
      const after = `${caseColumns.map((_, index) => `,${cell(caseValues[index])}`).join("")}\n`;
      const event = ({ activity, time: at, offset, values = [] }: EventRecord): string => {
        let row = before + cell(activity);
        if (time) row += `,${at !== undefined && time === "date" ? formatDate(at, offset) : cell(at)}`;
        for (let index = 0; index < columns.length; index++) row += `,${cell(values[index])}`;
        return row + after;
      };
      return { head: "", event, tail: "" };
    },
    tail: "",
  };
}

export function csvRow(values: Value[]): string {
  return `${values.map(cell).join(",")}\n`;
}

function cell(value: Value = ""): string {
  if (typeof value !== "string" || value === "" || PLAIN.test(value)) return String(value);
  return Papa.unparse([[value]], { escapeFormulae: FORMULA });
}
