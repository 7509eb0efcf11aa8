// Times as people write them: "90 s", "1.5h", "10..20 min", "PT2H".
import { InputError } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";

/** From `least` to `most`, which may be Infinity. */
export interface Span {
  least: number;
  most: number;
}

export const UNKNOWN: Span = { least: 0, most: Infinity };

/** From the longest down. Months and years have no fixed length. */
export const UNITS = [
  { name: "weeks", seconds: 604_800, spelling: /^(w|wks?|weeks?|wochen?)$/i },
  { name: "days", seconds: 86_400, spelling: /^(d|days?|tag(e|en)?)$/i },
  { name: "hours", seconds: 3600, spelling: /^(h|hrs?|hours?|std|stunden?)$/i },
  { name: "minutes", seconds: 60, spelling: /^(m|mins?|minutes?|minuten)$/i },
  { name: "seconds", seconds: 1, spelling: /^(s|secs?|seconds?|sek|sekunden?)$/i },
  { name: "milliseconds", seconds: 0.001, spelling: /^(ms|milliseconds?)$/i },
];

export type Unit = (typeof UNITS)[number];

const AMOUNT = String.raw`(\d+(?:[.,]\d+)?)`;
const ISO = new RegExp(
  `^P(?:0+Y)?(?:0+M)?(?:${AMOUNT}W)?(?:${AMOUNT}D)?(?:T(?:${AMOUNT}H)?(?:${AMOUNT}M)?(?:${AMOUNT}S)?)?$`,
  "i",
);
const WITH_UNIT = new RegExp(`^${AMOUNT}\\s*(\\p{L}*)$`, "u");

export function secondsIn(unit: string): number | undefined {
  return UNITS.find(({ spelling }) => spelling.test(unit))?.seconds;
}

export function amountOf(digits: string): number {
  return Number(digits.replace(",", "."));
}

/** The seconds in an ISO 8601 duration of fixed length. */
export function isoSeconds(text: string): number | undefined {
  const fields = /\d/.test(text) ? ISO.exec(text.trim()) : null;
  return fields?.slice(1).reduce((sum, field, index) => sum + amountOf(field ?? "0") * UNITS[index].seconds, 0);
}

/** A time or a range such as "10..20min" or "5min..", in seconds. A bare number counts `bare` seconds, if that is given. */
export function parseSpan(text: string, bare?: number): Span | undefined {
  const ends = text.split("..").map((end) => end.trim());
  const lastUnit = WITH_UNIT.exec(ends.at(-1)!)?.[2];
  const [least, most = least] = ends.map((end, index) => {
    if (end === "") return index === 0 ? NaN : Infinity;
    const [, digits, unit] = WITH_UNIT.exec(end) ?? [];
    if (digits === undefined) return isoSeconds(end) ?? NaN;
    const amount = amountOf(digits);
    return amount === 0 ? 0 : amount * ((unit || lastUnit ? secondsIn(unit || lastUnit!) : bare) ?? NaN);
  });
  return ends.length <= 2 && least <= most ? { least, most } : undefined;
}

/** The values of `--duration` by name, in seconds. */
export function givenSpans(given: string[] = [], bare?: number): Map<string, Span> {
  const entries = [given].flat().map((entry): [string, Span] => {
    const [, name, time = ""] = /^(.+)=([^=]*)$/s.exec(entry) ?? [];
    const span = parseSpan(time, bare);
    if (!span) throw new InputError(`--duration takes NAME=TIME, as in Bake=10..20min, not ${quoted(entry)}`);
    return [name.trim(), span];
  });
  return new Map(entries);
}

/** A span in another unit, without the error of dividing. */
export function inUnits({ least, most }: Span, seconds: number): Span {
  const [low, high] = [least, most].map((end) => Number((end / seconds).toPrecision(14)));
  return { least: low, most: high };
}

export function printSpan({ least, most }: Span): string {
  return least === most ? String(least) : `${least}..${most === Infinity ? "" : most}`;
}
