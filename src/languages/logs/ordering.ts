// Settles the times of a log's rows, and the order of each case's events.
import { InputError } from "../../base/errors.js";
import type { Outcome } from "../../base/report.js";
import { counted, listed, quoted } from "../../base/wording.js";
import type { Column, Times } from "../../engines/mining/log.js";
import type { ReadingOptions } from "../../engines/mining/options.js";
import { gather } from "./column.js";
import { looksLikeNumber, type TimeColumn } from "./time-column.js";

/** What the order of events depends on. */
export interface Timed {
  rows: number;
  /** The columns whose values, joined by "+", name the activity. */
  classifier: Column[];
  times?: TimeColumn;
  /** Whether the times decide the order within a case. Otherwise the file's order does. */
  sorts: boolean;
  /** Numbers that order the rows of equal time. */
  ranks?: Column;
  notes: Required<Pick<Outcome, "warnings" | "assumptions" | "settings">>;
}

/** The rows of case N are those in `order` from `caseStarts[N]` up to `caseStarts[N + 1]`. */
type Cases = [order: Int32Array, caseStarts: Int32Array];
type TieBreak = (left: number, right: number) => number;

/** Picks the reading of the times, and sorts `order` by it where the format asks for that. */
export function settleTimes(draft: Timed, [order, caseStarts]: Cases, options: ReadingOptions): Times | undefined {
  const { times: column, rows, sorts, notes } = draft;
  const [reading, ...others] = column?.readings(rows, options) ?? [];
  const tieBreak = tieBreakOf(draft, options);
  if (!column || !reading) {
    if (sorts) sortCases([order, caseStarts], new Float64Array(rows), tieBreak);
    return undefined;
  }
  const choices = listed([reading, ...others].map((each) => each.order ?? "").sort(), "or");
  const orderDoubt = `dates such as ${quoted(column.example)} can be read in more than one order; give --date-order ${choices}`;
  const zoneDoubt = options.timeZone === undefined ? column.zoneDoubt : undefined;
  if (sorts) {
    if (zoneDoubt) throw new InputError(zoneDoubt);
    if (!draft.ranks && !options.ties) checkTies(draft, [order, caseStarts], reading.values);
    const rivals = others.map((other) => sortCases([order.slice(), caseStarts], other.values, tieBreak));
    sortCases([order, caseStarts], reading.values, tieBreak);
    if (rivals.some((rival) => rival.some((row, event) => row !== order[event]))) throw new InputError(orderDoubt);
  }
  const values = gather(reading.values, order, new Float64Array(order.length));
  const missing = values.reduce((count, time) => count + Number(Number.isNaN(time)), 0);
  if (sorts && missing > 0) {
    notes.warnings.push({ message: `${counted(missing, "row")} without a time: each stays behind the row before it` });
  }
  if (reading.numbering) notes.assumptions.push(`the numbers in ${quoted(column.name)} are ${reading.numbering}`);
  notes.settings["times from"] = quoted(column.name);
  if (reading.order) notes.settings["date order"] = others.length > 0 ? choices : reading.order;
  const offsets = gather(reading.offsets, order, new Int16Array(order.length));
  const doubt = others.length > 0 ? orderDoubt : zoneDoubt;
  return { kind: reading.kind, values, offsets, ...(doubt && { doubt }) };
}

function tieBreakOf({ ranks, notes }: Timed, { ties }: ReadingOptions): TieBreak {
  if (!ranks) return ties === "reversed" ? (left, right) => right - left : (left, right) => left - right;
  const other = ranks.values.find((value) => value !== "" && !looksLikeNumber(value));
  if (other) {
    throw new InputError(`${quoted(other)} in ${quoted(ranks.name)} is no number to order rows by; choose with --ties`);
  }
  notes.settings["ties by"] = quoted(ranks.name);
  const numbers = ranks.values.map((value) => Number(value.replace(",", ".")));
  return (left, right) => numbers[ranks.codes[left]] - numbers[ranks.codes[right]] || left - right;
}

// A system that lists the newest row first also reverses the rows of equal time, while a spreadsheet's sort does not.
function checkTies({ classifier }: Timed, [order, caseStarts]: Cases, times: Float64Array): void {
  let [falls, hasTie] = [false, false];
  for (let index = 0; index + 1 < caseStarts.length; index++) {
    for (let event = caseStarts[index] + 1; event < caseStarts[index + 1]; event++) {
      const [earlier, row] = [order[event - 1], order[event]];
      if (times[row] > times[earlier]) return;
      falls ||= times[row] < times[earlier];
      hasTie ||= times[row] === times[earlier] && classifier.some(({ codes }) => codes[row] !== codes[earlier]);
    }
  }
  if (!falls || !hasTie) return;
  throw new InputError(
    "the newest rows come first, and some of a case have the same time; " +
      "give --ties reversed if those are newest first too, or else --ties file",
  );
}

function sortCases([order, caseStarts]: Cases, times: Float64Array, tieBreak: TieBreak): Int32Array {
  const keys = times.slice();
  const compare: TieBreak = (left, right) => keys[left] - keys[right] || tieBreak(left, right);
  for (let index = 0; index + 1 < caseStarts.length; index++) {
    const first = caseStarts[index];
    let sorted = true;
    for (let event = first; event < caseStarts[index + 1]; event++) {
      const row = order[event];
      if (Number.isNaN(keys[row])) keys[row] = event > first ? keys[order[event - 1]] : -Number.MAX_VALUE;
      if (event > first && compare(order[event - 1], row) > 0) sorted = false;
    }
    if (!sorted) order.subarray(first, caseStarts[index + 1]).sort(compare);
  }
  return order;
}
