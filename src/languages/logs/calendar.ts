// The names of months and the offsets of zones, from the platform's own tables.
import { InputError } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";

const ENGLISH = "january february march april may june july august september october november december".split(" ");
const LANGUAGES = "de de-AT nl fr es ca it pt ro sv da nb fi pl cs sk hu tr el ru uk id".split(" ");
const MINUTES_IN_A_DAY = 1440;

let otherMonths: Map<string, number> | undefined;

/** From 1, or 0 if the word names no month, or different ones in different languages. */
export function monthNumber(word: string): number {
  const name = word.toLowerCase();
  if (name.length < 3) return 0;
  // Intl is slow to start, so English does without it.
  return ENGLISH.findIndex((month) => month.startsWith(name)) + 1 || ((otherMonths ??= monthNames()).get(name) ?? 0);
}

function monthNames(): Map<string, number> {
  // Excel's German abbreviation is not among Intl's.
  const months = new Map([["mrz", 3]]);
  for (const language of LANGUAGES) {
    // Many languages inflect a month that follows its day.
    for (const style of [{ month: "long" }, { month: "short" }, { month: "long", day: "numeric" }] as const) {
      const format = new Intl.DateTimeFormat(language, style);
      for (let month = 1; month <= 12; month++) {
        const { value } = format.formatToParts(Date.UTC(2001, month - 1, 15)).find(({ type }) => type === "month")!;
        const name = value.toLowerCase().replace(/^d[e’] ?(?=\p{L})(?<=[ ’])|\./gu, "");
        months.set(name, (months.get(name) ?? month) === month ? month : 0);
      }
    }
  }
  return months;
}

/**
 * For a zone such as Europe/Berlin: the minutes by which a local time, given as if it were UTC, is ahead of UTC. In the
 * hour that a change of clocks repeats or skips, it is the offset from before the change.
 */
export function offsetsIn(zone: string): (local: number) => number {
  const format = formatFor(zone);
  const offsetAt = (minute: number): number => {
    const [, sign, hours = 0, minutes = 0] = /GMT(?:(\D)(\d+):(\d+))?/.exec(format.format(minute * 60_000))!;
    return (sign === "+" || !sign ? 1 : -1) * (Number(hours) * 60 + Number(minutes));
  };
  const days = new Map<number, number[]>();
  return (local) => {
    const minute = Math.floor(local / 60_000);
    const day = Math.floor(minute / MINUTES_IN_A_DAY);
    if (!days.has(day))
      days.set(
        day,
        [day - 1, day + 2].map((each) => offsetAt(each * MINUTES_IN_A_DAY)),
      );
    const [before, after] = days.get(day)!;
    return before === after || offsetAt(minute - Math.max(before, after)) === before ? before : after;
  };
}

function formatFor(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  } catch {
    throw new InputError(`--time-zone takes a name such as Europe/Berlin or UTC, and not ${quoted(timeZone)}`);
  }
}
