// Reports as one table, with a row for each Result.
import type { Problem, Report } from "../base/report.js";
import { csvRow } from "../languages/logs/csv-writer.js";
import { verdictWord } from "./wording.js";

const COLUMNS = [
  "file",
  "scope",
  "property",
  "verdict",
  "value",
  "low",
  "high",
  "findings",
  "line",
  "message",
] as const;
type Row = Partial<Record<(typeof COLUMNS)[number], string | number>>;

/** The byte-order mark tells a spreadsheet that the names are in UTF-8. */
export const CSV_HEAD = `\ufeff${csvRow([...COLUMNS])}`;

export function csvRows({ file, error, results, findings = [] }: Report): string {
  const rows: Row[] = [
    ...(error ? [{ verdict: "error", ...told([error]) }] : []),
    ...results.map((result): Row => {
      const { scope, property, value, interval: [low, high] = [], findings = [], reason } = result;
      const problems = result.error ? [result.error] : reason ? [{ message: reason }, ...findings] : findings;
      const codes = [...new Set(findings.map(({ code }) => code))].join(" ");
      return { scope, property, verdict: verdictWord(result), value, low, high, findings: codes, ...told(problems) };
    }),
    ...findings.map((finding) => ({ scope: finding.scope, findings: finding.code, ...told([finding]) })),
  ];
  const cellsOf = (row: Row): Row[keyof Row][] => COLUMNS.map((column) => (column === "file" ? file : row[column]));
  return (rows.length > 0 ? rows : [{}]).map((row) => csvRow(cellsOf(row))).join("");
}

function told(problems: Problem[]): Row {
  return { line: problems[0]?.line, message: problems.map(({ message }) => message).join("; ") };
}
