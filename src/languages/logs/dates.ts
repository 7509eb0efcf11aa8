// The forms in which logs spell dates and times of day.
import type { DateOrder } from "../../engines/mining/options.js";

export const MINUTE = 60_000;
const DAY = 86_400_000;

/** A timestamp whose date is still text, since only the whole column can tell the order of its parts. */
export interface Stamp {
  date: string;
  /** Milliseconds since local midnight. */
  clock: number;
  /** Minutes ahead of UTC. */
  offset: number;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const TIME_OF_DAY =
  /(?:^|[T\s])(\d{1,2}):(\d\d)(?::(\d\d(?:[.,:]\d+)?))?\s*(?:([ap])\.?m\.?)?\s*(?:Z|UTC|GMT)?\s*(?:([+-])(\d\d?):?(\d\d)?)?$/i;
const COMPACT = /^(\d{8})T(\d\d)(\d\d)(\d\d)/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
/** As POSIX has it, two-digit years from this one on lie in the 1900s. */
const CENTURY_PIVOT = 69;

/** Splits off the time of day, if there is one. Gives nothing for an impossible time. */
export function stampOf(text: string): Stamp | undefined {
  const spelt = text.replace(COMPACT, "$1T$2:$3:$4");
  const time = TIME_OF_DAY.exec(spelt);
  if (!time) return { date: spelt, clock: 0, offset: 0 };
  const [, hour, minute, second = "0", half, sign, zoneHours = "0", zoneMinutes = "0"] = time;
  const seconds = Number(second.replace(/[,:]/, "."));
  const hours = half && Number(hour) <= 12 ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const clock = (hours * 60 + Number(minute)) * MINUTE + seconds * 1000;
  if (clock > DAY || Number(minute) > 59 || seconds >= 61) return undefined;
  const offset = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return { date: spelt.slice(0, time.index), clock, offset };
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
    .split(/[\s,./-]+/)
    .filter(Boolean);
  if (parts.length !== 3) return NaN;
  const named = parts.findIndex((part) => !/^\d+$/.test(part));
  const layout =
    parts[0].length === 4 && named !== 0 ? "ymd" : named === 0 ? "mdy" : named === 1 && order === "mdy" ? "dmy" : order;
  const [year, month, day] = [..."ymd"].map((letter) => parts[layout.indexOf(letter)]);
  if (!/^(\d\d){1,2}$/.test(year) || !/^\d\d?$/.test(day)) return NaN;
  const century = year.length === 4 ? 0 : Number(year) < CENTURY_PIVOT ? 2000 : 1900;
  return midnightAt(century + Number(year), monthNumber(month), Number(day));
}

/** The orders in which people write a date of this form. */
export function plausibleOrders(date: string): DateOrder[] {
  if (/^\d\d?\.\s?\d\d?\./.test(date)) return ["dmy"];
  return /^\d\d-\d\d-\d\d$/.test(date) ? ["dmy", "mdy", "ymd"] : ["dmy", "mdy"];
}

function monthNumber(month: string): number {
  if (/^\d+$/.test(month)) return Number(month);
  return month.length < 3 ? 0 : MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
}

function midnightAt(year: number, month: number, day: number): number {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : NaN;
}

const ISO = /^\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?$/;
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
