// The times and costs of a log's events, as numbers.
import { InputError } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import type { Column, Log } from "../log.js";
import { type LogChainOptions, TIME_UNITS } from "../options.js";

/** By event. A measure that the log lacks is absent; one that it has but that cannot be read says why. */
export interface Measures {
  /** In the chain's unit, and NaN where an event has none. */
  times?: Float64Array;
  /** Absent if times are plain numbers. */
  timeUnit?: string;
  costs?: Float64Array;
  /** How many events have no cost, which counts as 0. */
  costless?: number;
  faults: { time?: string; cost?: string };
}

export function measuresOf({ times, costs }: Log, { timeUnit = "days" }: LogChainOptions): Measures {
  const measures: Measures = { faults: { time: times?.doubt } };
  if (times && !times.doubt) {
    const unit = times.kind === "date" ? TIME_UNITS[timeUnit] : 1;
    if (times.kind === "date") measures.timeUnit = timeUnit;
    const origin = times.values.find((time) => !Number.isNaN(time)) ?? 0;
    measures.times = times.values.map((time) => (time - origin) / unit);
  }
  try {
    if (costs && costs.values.length > 1) Object.assign(measures, amountsIn(costs));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    measures.faults.cost = error.message;
  }
  return measures;
}

/** How numbers are written with a decimal point, and with a decimal comma. */
const STYLES = [
  { pattern: /^[+-]?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?(e[+-]?\d+)?$/i, grouping: "," },
  { pattern: /^[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?(e[+-]?\d+)?$/i, grouping: "." },
];

/** Reads a whole column in one style. */
function amountsIn({ name, type, values, codes }: Column): Pick<Measures, "costs" | "costless"> {
  const texts = values.map((value) =>
    value.replace(/[\s'\p{Sc}]|^[A-Z]{3}\b|\b[A-Z]{3}$/gu, "").replace(/^(n\/?a|nan|null|-)$/i, ""),
  );
  const styles = type === "float" ? STYLES.slice(0, 1) : STYLES;
  const readings = styles
    .filter(({ pattern }) => texts.every((text) => pattern.test(text)))
    .map(({ grouping }) => texts.map((text) => Number(text.replaceAll(grouping, "").replace(",", "."))));
  const unreadable =
    readings[0]?.findIndex((amount) => !Number.isFinite(amount)) ??
    texts.findIndex((text) => !styles[0].pattern.test(text));
  if (unreadable >= 0)
    throw new InputError(`${quoted(values[unreadable])} in ${quoted(name)} is no number like the others`);
  const doubtful = readings[1]?.findIndex((amount, code) => amount !== readings[0][code]) ?? -1;
  if (doubtful >= 0) {
    const fault = `${quoted(values[doubtful])} in ${quoted(name)} may have decimals or thousands`;
    throw new InputError(`${fault}; write it with two or four decimals, or with none`);
  }
  return {
    costs: Float64Array.from(codes, (code) => readings[0][code]),
    costless: codes.reduce((count, code) => count + Number(texts[code] === ""), 0),
  };
}
