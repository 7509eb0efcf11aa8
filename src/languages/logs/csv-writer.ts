import Papa from "papaparse";
import { formatDate } from "./dates.js";
import { avoiding, type LogLayout, type LogWriter, type Value } from "./writer.js";

/** Text that a spreadsheet would take for a formula, or for such text already marked. A number is none. */
const FORMULA = /^(?![+-]?\d+(\.\d+)?(e[+-]?\d+)?$)'*[=+\-@\t\r]/i;

const linesOf = (rows: Value[][]): string =>
  rows.length === 0 ? "" : `${Papa.unparse(rows, { newline: "\n", escapeFormulae: FORMULA })}\n`;

/** Writes CSV under the XES keys, which other tools recognise. A case without events leaves no row. */
export function csvWriter({ time, columns, caseColumns = [] }: LogLayout): LogWriter {
  const own = ["case:concept:name", "concept:name", ...(time ? [time === "date" ? "time:timestamp" : "time"] : [])];
  const further = [...(columns ?? []), ...caseColumns.map(({ name, type }) => ({ name: `case:${name}`, type }))];
  const padded = (values: Value[] = [], { length }: unknown[] = []): Value[] =>
    values.length === length ? values : Array.from({ length }, (_, index) => values[index]);
  return {
    head: linesOf([[...own, ...avoiding(own, further).map(({ name }) => name)]]),
    case: ({ id, values: caseValues, events }) =>
      linesOf(
        events.map(({ activity, time: at, offset, values }) => [
          id,
          activity,
          ...(time ? [at !== undefined && time === "date" ? formatDate(at, offset) : at] : []),
          ...padded(values, columns),
          ...padded(caseValues, caseColumns),
        ]),
      ),
    tail: "",
  };
}
