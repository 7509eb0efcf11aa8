// The forms in which logs spell dates and times of day.
import type { DateOrder } from "../../engines/mining/options.js";
import { monthNumber } from "./calendar.js";

export const MINUTE = 60_000;
const DAY = 86_400_000;

/** A timestamp whose date is still text, since only the whole column can tell the order of its parts. */
export interface Stamp {
  date: string;
  /** Milliseconds since local midnight. */
  clock: number;
  /** Minutes ahead of UTC, if the text names a zone. */
  offset: number | undefined;
}

const TIME_OF_DAY =
  /(?:^|[T\s])(\d{1,2}):(\d\d)(?::(\d\d(?:[.,:]\d+)?))?\s*(?:([ap])\.?\s?m\.?)?\s*(Z|[A-Z]{3,4})?\s*(?:([+-])(\d\d?):?(\d\d)?)?$/i;
/** Hours ahead of UTC. Names that stand for several zones, such as CST and IST, are left out. */
const ZONES = new Map(
  Object.entries({
    ...{ Z: 0, UTC: 0, GMT: 0, WET: 0, WEST: 1, BST: 1, CET: 1, CEST: 2, MEZ: 1, MESZ: 2, EET: 2, EEST: 3 },
    ...{ EST: -5, EDT: -4, MST: -7, MDT: -6, PST: -8, PDT: -7, JST: 9, AEST: 10, AEDT: 11 },
  }),
);
/** Rewritings of what databases and programming languages print, into a date followed by a time with colons. */
const RESPELLINGS: [RegExp, string][] = [
  [/^(\d{8})[T ]?(\d\d)(\d\d)(\d\d)?(?!\d)/, "$1 $2:$3:$4"],
  // A zone's long name after its offset: JavaScript, and Java's ZonedDateTime.
  [/(?<=\d\d:?\d\d|Z) ?[[(][^[(]*[\])]$/, ""],
  // The year last: Unix and Java's Date.
  [/^(\w{3} \w{3} +\d\d?) (\d\d:.*) (\d{4})$/, "$1 $3 $2"],
  // SAS.
  [/^(\d\d)([a-z]{3})(\d{4}|\d\d)\b/i, "$1-$2-$3"],
  // Dots in the time after a comma or a word, as in Danish and Finnish.
  [/(?<=(?:,|\d{4}|klo|kl\.) \d\d?)\.(\d\d)(?:\.(\d\d))?$/, ":$1:$2"],
  // Dots in the time, or a colon or dash before it: Oracle, DB2, SAS and Disco.
  [/^(\d+[-/.]\w+[-/.]\d+)[ :-](\d\d?)[.:](\d\d)(?:[.:](\d\d))?/, "$1 $2:$3:$4"],
  [/(?<=\d:\d\d):(?!\d)/, ""],
];
/** Korean, Chinese and Japanese put the half of the day before the time. */
const LEADING_HALF = /\s(?:(AM|오전|上午|午前)|PM|오후|下午|午後)\s?(\d\d?:[\d:]+)$/;
/** The small words of a date in full, as in "1 de marzo de 2024 a las 9:00". */
const FILLER = /^(at|of|um|à|às|a|la|las|de|del|alle|ore|om|kl|klo|v|o|r|г|р|в)$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
/** As POSIX has it, two-digit years from this one on lie in the 1900s. */
const CENTURY_PIVOT = 69;
const LONGEST_STAMP = 100;

/** Splits off the time of day, if there is one. Gives nothing for an impossible time or an unknown zone. */
export function stampOf(written: string): Stamp | undefined {
  if (written.length > LONGEST_STAMP) return undefined;
  const text = written.replace(
    LEADING_HALF,
    (_, morning?: string, time?: string) => ` ${time} ${morning ? "AM" : "PM"}`,
  );
  const spelt = TIME_OF_DAY.test(text)
    ? text
    : RESPELLINGS.reduce((sofar, [pattern, replacement]) => sofar.replace(pattern, replacement), text);
  const time = TIME_OF_DAY.exec(spelt);
  if (!time) return { date: spelt, clock: 0, offset: undefined };
  const [, hour, minute, second = "0", half, zone, sign, zoneHours = "0", zoneMinutes = "0"] = time;
  const seconds = Number(second.replace(/[,:]/, "."));
  const hours = half && Number(hour) <= 12 ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const clock = (hours * 60 + Number(minute)) * MINUTE + seconds * 1000;
  const named = ZONES.get(zone?.toUpperCase() ?? "UTC");
  if (clock > DAY || Number(minute) > 59 || seconds >= 61 || named === undefined) return undefined;
  const offset = sign ? (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)) : named * 60;
  return { date: spelt.slice(0, time.index), clock, offset: (zone ?? sign) ? offset : undefined };
}

/** Ways to write a date as one number. */
const NUMBERINGS = [
  { name: "a spreadsheet's serial dates", isLocal: true, timeOf: (days: number) => Math.round((days - 25_569) * DAY) },
  { name: "seconds since 1970", timeOf: (count: number) => count * 1e3 },
  { name: "milliseconds since 1970", timeOf: (count: number) => count },
  { name: "microseconds since 1970", timeOf: (count: number) => count / 1e3 },
  { name: "nanoseconds since 1970", timeOf: (count: number) => count / 1e6 },
  { name: "dates without separators", isLocal: true, timeOf: compactTime },
];
/** Within these years, no number is a date in two of those ways. */
const NUMBERED_YEARS = [Date.UTC(1990, 0), Date.UTC(2038, 0)];

/** The way in which all these numbers are dates, if there is one. NaN stands for a missing number. */
export function numberingOf(numbers: Float64Array): (typeof NUMBERINGS)[number] | undefined {
  const isLikely = (time: number): boolean => time >= NUMBERED_YEARS[0] && time < NUMBERED_YEARS[1];
  return NUMBERINGS.find(({ timeOf }) => numbers.every((number) => Number.isNaN(number) || isLikely(timeOf(number))));
}

function compactTime(digits: number): number {
  const stamp = stampOf(String(digits));
  return stamp ? midnightOf(stamp.date, "ymd") + stamp.clock : NaN;
}

/**
 * The midnight that a date means, in milliseconds since 1970, or NaN if it is no date in that order. A leading year of
 * four digits and a month's name decide the order by themselves.
 */
export function midnightOf(date: string, order: DateOrder): number {
  const parts = date
    .replace(WEEKDAY, "")
    .replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3")
    .replace(/(?<=\d)(st|nd|rd|th)\b/i, "")
    .split(/[\s,./年月日년월일-]+/)
    .filter((part) => part !== "" && !FILLER.test(part));
  if (parts.length !== 3) return NaN;
  const named = parts.findIndex((part) => !/^\d+$/.test(part));
  const layout =
    (parts[0].length === 4 && named !== 0) || /[年년]/.test(date)
      ? "ymd"
      : named === 0
        ? "mdy"
        : named === 1 && order === "mdy"
          ? "dmy"
          : order;
  const [year, month, day] = [..."ymd"].map((letter) => parts[layout.indexOf(letter)]);
  if (!/^(\d\d){1,2}$/.test(year) || !/^\d\d?$/.test(day)) return NaN;
  const century = year.length === 4 ? 0 : Number(year) < CENTURY_PIVOT ? 2000 : 1900;
  return midnightAt(century + Number(year), Number(month) || monthNumber(month), Number(day));
}

/** The orders in which people write a date of this form. */
export function plausibleOrders(date: string): DateOrder[] {
  if (/^\d\d?\.\s?\d\d?\./.test(date)) return ["dmy"];
  return /^\d\d-\d\d-\d\d$/.test(date) ? ["dmy", "mdy", "ymd"] : ["dmy", "mdy"];
}

/** What spreadsheets and databases write for "no date": their day 0, or the least or greatest date that they hold. */
const PLACEHOLDERS = new Set(
  ["0001-01-01", "1753-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "9999-12-31"].map(Date.parse),
);
const LIVING_MEMORY = [Date.UTC(1950, 0), Date.UTC(2200, 0)];

/** The midnights with NaN for each placeholder. Among dates that are as remote, it is a date like them. */
export function withoutPlaceholders(midnights: number[]): number[] {
  if (!midnights.some((each) => each >= LIVING_MEMORY[0] && each < LIVING_MEMORY[1])) return midnights;
  return midnights.map((each) => (PLACEHOLDERS.has(each) ? NaN : each));
}

function midnightAt(year: number, month: number, day: number): number {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : NaN;
}

const ISO = /^[1-9]\d{3}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?$/;
const ZERO = 48;

/** As `stampOf`, but five times as fast, for the full ISO 8601 form that most logs use. Gives nothing for others. */
export function isoStampOf(text: string): Stamp | undefined {
  if (!ISO.test(text)) return undefined;
  const digit = (position: number): number => text.charCodeAt(position) - ZERO;
  const pair = (position: number): number => digit(position) * 10 + digit(position + 1);
  let clock = ((pair(11) * 60 + pair(14)) * 60 + pair(17)) * 1000;
  let position = 19;
  if (text[position] === ".") {
    for (let weight = 100; digit(++position) >= 0 && digit(position) <= 9; weight /= 10)
      clock += digit(position) * weight;
  }
  if (position === text.length) return { date: text.slice(0, 10), clock, offset: undefined };
  const minutes = position + 1 < text.length ? pair(position + 1) * 60 + pair(position + 4) : 0;
  return { date: text.slice(0, 10), clock, offset: text[position] === "-" ? -minutes : minutes };
}

/** ISO 8601, in the local time of the given offset. */
export function formatDate(time: number, offset = 0): string {
  const local = new Date(Math.floor(time) + offset * MINUTE).toISOString().slice(0, -1);
  const micro = Math.min(999, Math.round((time - Math.floor(time)) * 1000));
  const padded = (value: number, digits: number): string => String(value).padStart(digits, "0");
  const zone = `${offset < 0 ? "-" : "+"}${padded(Math.trunc(Math.abs(offset) / 60), 2)}:${padded(Math.abs(offset) % 60, 2)}`;
  return `${local}${micro > 0 ? padded(micro, 3) : ""}${zone}`;
}
