import { InputError } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { Problem } from "../../base/report.js";
import type { Times } from "../../engines/mining/log.js";
import type { DateOrder } from "../../engines/mining/options.js";
import { ColumnDraft, withRoomAt } from "./column.js";
import { isoStampOf, midnightOf, MINUTE, numberingOf, plausibleOrders, stampOf } from "./dates.js";

const NUMBER = /^[+-]?\d+([.,]\d+)?(e[+-]?\d+)?$/i;
const MISSING = /^(|na|n\/a|nat|nan|null|none|-|#n\/a|\\N|0000-00-00[ 0:.]*)$/i;
/** The date of a row that holds a plain number. No cell can spell it, since cells are trimmed. */
const NO_DATE = " ";

/** One way to read a whole column of times. */
export interface TimeReading extends Times {
  order?: DateOrder;
  /** How numbers were taken as dates. */
  numbering?: string;
}

/** The dates of a column in one order, by their codes, and the first code that is no date in it. */
interface Trial {
  order: DateOrder;
  midnights: number[];
  misfit: number;
}

export const looksLikeNumber = (text: string): boolean => NUMBER.test(text);

export function looksLikeDate(text: string): boolean {
  const date = NUMBER.test(text) ? undefined : stampOf(text)?.date;
  return date !== undefined && plausibleOrders(date).some((order) => !Number.isNaN(midnightOf(date, order)));
}

/** A column of timestamps as it is read. Its dates are interpreted at the end, all in one order. */
export class TimeColumn {
  private readonly dates = new ColumnDraft("date");
  /** The line on which each date is first seen. */
  private readonly lines = [0];
  private clocks = new Float64Array(0);
  private offsets = new Int16Array(0);
  /** The first line whose time names a zone, and the first whose time does not. */
  private zonedLine = 0;
  private zonelessLine = 0;

  constructor(
    readonly name: string,
    private readonly clean = (text: string): string => text.trim(),
  ) {}

  set(row: number, cell: string, line: number): void {
    let stamp = isoStampOf(cell);
    if (!stamp) {
      const text = this.clean(cell);
      if (MISSING.test(text)) return;
      stamp = NUMBER.test(text)
        ? { date: NO_DATE, clock: Number(text.replace(",", ".")), offset: undefined }
        : stampOf(text);
      if (!stamp?.date || !Number.isFinite(stamp.clock)) throw this.refusal(`${quoted(text)} is no date`, line);
    }
    if (row >= this.clocks.length) {
      this.clocks = withRoomAt(this.clocks, row);
      this.offsets = withRoomAt(this.offsets, row);
    }
    this.dates.set(row, stamp.date);
    this.clocks[row] = stamp.clock;
    this.offsets[row] = stamp.offset ?? 0;
    if (stamp.offset === undefined) this.zonelessLine ||= line;
    else this.zonedLine ||= line;
    if (this.lines.length < this.dates.values.length) this.lines.push(line);
  }

  /** A date of the column, as written. */
  get example(): string {
    return this.dates.values[1];
  }

  get warnings(): Problem[] {
    if (!this.zonedLine || !this.zonelessLine) return [];
    const fault = `this time has no zone, unlike the one on line ${this.zonedLine}`;
    return [{ message: `${fault}; all such times are taken as UTC, which may misplace them`, line: this.zonelessLine }];
  }

  /** The readings that fit every row and differ from each other. There is none if no row has a time. */
  readings(rows: number, given?: DateOrder): TimeReading[] {
    const { values } = this.dates;
    if (values.length === 1) return [];
    if (values.includes(NO_DATE)) {
      if (values.length === 2) return [this.numbers(rows)];
      throw this.refusal("dates and plain numbers are mixed", this.lines[Math.max(2, values.indexOf(NO_DATE))]);
    }
    const tried = given ? [this.trial(given)] : this.plausibleTrials();
    const fitting = tried.filter(({ misfit }) => misfit < 0);
    if (fitting.length === 0) {
      const { order, misfit } = tried.reduce((best, other) => (other.misfit > best.misfit ? other : best));
      const fault = looksLikeDate(values[misfit]) ? `does not have the order ${order} of the others` : "is no date";
      throw this.refusal(`${quoted(values[misfit])} ${fault}`, this.lines[misfit]);
    }
    const distinct = [...new Map(fitting.reverse().map((each) => [each.midnights.join(), each])).values()].reverse();
    const orderMatters = tried.length === 1 || distinct.length > 1 || fitting.length < tried.length;
    return distinct.map(({ order, midnights }) => ({
      ...this.reading("date", midnights, rows),
      ...(orderMatters && { order }),
    }));
  }

  private trial(order: DateOrder): Trial {
    const midnights = this.dates.values.map((date) => midnightOf(date, order));
    return { order, midnights, misfit: midnights.findIndex((midnight, code) => code > 0 && Number.isNaN(midnight)) };
  }

  // Nearly every date such as 13/01/24 could begin with its year. That is likely only if it brings the dates closer.
  private plausibleTrials(): Trial[] {
    const usual = plausibleOrders(this.example).map((order) => this.trial(order));
    const yearFirst = this.trial("ymd");
    const spans = usual.filter(({ misfit }) => misfit < 0).map(spanOf);
    const isRival = yearFirst.misfit < 0 && spans.length > 0 && spanOf(yearFirst) < Math.min(...spans);
    return isRival ? [...usual, yearFirst] : usual;
  }

  private numbers(rows: number): TimeReading {
    const plain = this.reading("number", [NaN, 0], rows);
    const numbering = numberingOf(plain.values);
    if (!numbering) return plain;
    return { ...plain, kind: "date", values: plain.values.map(numbering.timeOf), numbering: numbering.name };
  }

  private reading(kind: Times["kind"], midnights: number[], rows: number): Times {
    const { clocks, offsets } = this;
    const { codes } = this.dates;
    const values = new Float64Array(rows).fill(NaN);
    for (let row = 0; row < Math.min(rows, clocks.length, codes.length); row++) {
      values[row] = midnights[codes[row]] + clocks[row] - offsets[row] * MINUTE;
    }
    return { kind, values, offsets };
  }

  private refusal(fault: string, line: number): InputError {
    const help = "correct it, or choose with --date-order or --timestamp (none keeps the order of the file)";
    return new InputError(`in ${quoted(this.name)}, ${fault}; ${help}`, { line });
  }
}

function spanOf({ midnights }: Trial): number {
  const known = midnights.slice(1).sort((left, right) => left - right);
  return known.at(-1)! - known[0];
}
