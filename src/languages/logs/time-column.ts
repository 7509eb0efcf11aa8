import { InputError } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { Times } from "../../engines/mining/log.js";
import type { DateOrder, ReadingOptions } from "../../engines/mining/options.js";
import { offsetsIn } from "./calendar.js";
import { ColumnDraft, withRoomAt } from "./column.js";
import { isoStampOf, midnightOf, MINUTE, numberingOf, plausibleOrders, stampOf, withoutPlaceholders } from "./dates.js";

const NUMBER = /^[+-]?\d+([.,]\d+)?(e[+-]?\d+)?$/i;
const MISSING = /^(|na|n\/a|nat|nan|null|none|-|#n\/a|\\N|0000-00-00[ 0:.]*)$/i;
/** The date of a row that holds a plain number. No cell can spell it, since cells are trimmed. */
const NO_DATE = " ";
/** The offset of a time that names no zone. */
const NO_ZONE = -(2 ** 15);
/** How a spreadsheet shows, and so saves, a time in a column that is too narrow or that has a fraction of a second. */
const MANGLED = /^(#{3,}|\d\d:\d\d[.,]\d)$/;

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

/** Whether the text is a date, or seems meant as a date and time although it cannot be read. */
export function mayBeDate(text: string): boolean {
  return looksLikeDate(text) || (text.length < 60 && /^[^:]*\b(19|20)\d\d\b[^:]*\d ?[:h] ?\d\d/.test(text));
}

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
      if (MANGLED.test(text)) {
        const fault = `a spreadsheet has saved ${quoted(text)} in place of the date`;
        throw new InputError(
          `in ${quoted(this.name)}, ${fault}; format the column as yyyy-mm-dd hh:mm:ss and save it again`,
          { line },
        );
      }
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
    this.offsets[row] = stamp.offset ?? NO_ZONE;
    if (stamp.offset === undefined) this.zonelessLine ||= line;
    else this.zonedLine ||= line;
    if (this.lines.length < this.dates.values.length) this.lines.push(line);
  }

  /** A date of the column, as written. */
  get example(): string {
    return this.dates.values[1];
  }

  /** Why times cannot be compared unless a zone is given. */
  get zoneDoubt(): string | undefined {
    if (!this.zonedLine || !this.zonelessLine) return undefined;
    const fault = `the time on line ${this.zonelessLine} has no zone, unlike that on line ${this.zonedLine}`;
    return `${fault}; name the zone of such times with --time-zone, such as UTC or Europe/Berlin`;
  }

  /** The readings that fit every row and differ from each other. There is none if no row has a time. */
  readings(rows: number, { dateOrder: given, timeZone }: ReadingOptions): TimeReading[] {
    const offsetOf = timeZone === undefined ? undefined : offsetsIn(timeZone);
    const { values } = this.dates;
    if (values.length === 1) return [];
    if (values.includes(NO_DATE)) {
      if (values.length === 2) return [this.numbers(rows, offsetOf)];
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
      ...inZone(this.reading("date", withoutPlaceholders(midnights), rows), offsetOf),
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

  private numbers(rows: number, offsetOf?: Offsets): TimeReading {
    const plain = this.reading("number", [NaN, 0], rows);
    // Among dates, 0 is what a formula makes of an empty cell.
    const filled = plain.values.map((number) => number || NaN);
    const numbering = filled.some(Boolean) ? numberingOf(filled) : undefined;
    if (!numbering) return inZone(plain);
    const dates: Times = { ...plain, kind: "date", values: filled.map(numbering.timeOf) };
    return { ...inZone(dates, numbering.isLocal ? offsetOf : undefined), numbering: numbering.name };
  }

  /** Its values are local times, until `inZone` has seen them. */
  private reading(kind: Times["kind"], midnights: number[], rows: number): Times {
    const { clocks, offsets } = this;
    const { codes } = this.dates;
    const values = new Float64Array(rows).fill(NaN);
    for (let row = 0; row < Math.min(rows, clocks.length, codes.length); row++) {
      values[row] = midnights[codes[row]] + clocks[row];
    }
    return { kind, values, offsets };
  }

  private refusal(fault: string, line: number): InputError {
    const help = "correct it, or choose with --date-order or --timestamp (none keeps the order of the file)";
    return new InputError(`in ${quoted(this.name)}, ${fault}; ${help}`, { line });
  }
}

type Offsets = ReturnType<typeof offsetsIn>;

/** Turns local times into UTC, in place. Without a zone, clocks are taken never to change. */
function inZone({ kind, values, offsets: written }: Times, offsetOf?: Offsets): Times {
  const offsets = written.slice(0, values.length);
  for (let row = 0; row < offsets.length; row++) {
    if (offsets[row] === NO_ZONE) offsets[row] = offsetOf && !Number.isNaN(values[row]) ? offsetOf(values[row]) : 0;
    values[row] -= offsets[row] * MINUTE;
  }
  return { kind, values, offsets };
}

function spanOf({ midnights }: Trial): number {
  const known = midnights.slice(1).sort((left, right) => left - right);
  return known.at(-1)! - known[0];
}
