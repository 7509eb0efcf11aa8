// What spreadsheets and database clients add to a table: marks in its cells, and rows that are no events.
import type { Header } from "./csv-header.js";
import { looksLikeDate, looksLikeNumber } from "./time-column.js";

/** Text kept from conversion as the formula ="007", or quoted after a space, where the parser sees no quotes. */
const WRAPPED = /^(?:\s*=|\s+)"([^"]*)"\s*$/;
/** The apostrophe is how a spreadsheet, and the writer, marks text that would be taken for a formula. */
const TEXT_MARK = /^'(?='*[=+\-@])/;
const TOTAL = /(^|\s)((sub)?totals?|sum|summe|gesamt(ergebnis)?|ergebnis|(eind)?totaal):?$/i;
const SENTENCE = /\S\s+\S+\s+\S|:\s/;
const RULE = /^-{2,}$/;

export function cleanCell(text: string): string {
  return (WRAPPED.exec(text)?.[1] ?? text).trim().replace(TEXT_MARK, "").normalize();
}

export function isBlank(cell = ""): boolean {
  return cell.trim() === "";
}

/** What the row is, if it is plainly no event. A row that `endsFile` may be what is left of one. */
export function otherThanEvent(row: string[], header: Header, endsFile: boolean): string | undefined {
  const { names, classifier } = header;
  const activity = row[classifier[0]];
  if (activity === names[classifier[0]] && names.every((name, position) => name === row[position]?.trim())) {
    return "the header again";
  }
  if (activity?.startsWith("--") && row.every((cell) => RULE.test(cell.trim()))) return "a rule";
  // A row of totals may count the activities, but does not name both a case and an activity.
  if (activity && row[header.case] && !(activity[0] <= "9" && (isBlank(activity) || looksLikeNumber(activity)))) return;
  const filled = row.map((cell) => cell.trim()).filter(Boolean);
  if (filled.length === 0) return undefined;
  if (TOTAL.test(filled[0]) && !filled.some(looksLikeDate)) return "a total";
  return filled.length === 1 && filled[0] === row[0].trim() && SENTENCE.test(filled[0]) && !endsFile
    ? "a remark"
    : undefined;
}
