// The values that `--const` gives, and the points of a sweep.
import { InputError } from "../../base/errors.js";
import { grouped, quoted } from "../../base/wording.js";
import type { ChainOptions } from "../../engines/chains/options.js";

export type Constants = ReadonlyMap<string, number | boolean>;

const MOST_SWEEP_POINTS = 10_000;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** Steps such as 0.1 add up to values that are off in the last digits. */
const SWEEP_DIGITS = 14;

/** Every combination of the given values. The last constant varies fastest. */
export function constantPoints({ const: given = "" }: ChainOptions): Constants[] {
  let points = [new Map<string, number | boolean>()];
  for (const [name, text] of typeof given === "string" ? assignmentsIn(given) : Object.entries(given)) {
    if (points[0].has(name)) throw new InputError(`--const gives ${quoted(name)} twice`);
    const values = valuesOf(name, String(text).trim(), MOST_SWEEP_POINTS / points.length);
    points = points.flatMap((point) => values.map((value) => new Map(point).set(name, value)));
  }
  return points;
}

function assignmentsIn(text: string): [string, string][] {
  const parts = text.split(",").filter((part) => part.trim() !== "");
  return parts.map((part) => {
    const match = /^\s*([A-Za-z_]\w*)\s*=(.*)$/.exec(part);
    if (match) return [match[1], match[2]];
    throw new InputError(`--const takes NAME=VALUE pairs between commas, as in N=5,p=0.1, and not ${quoted(part)}`);
  });
}

function valuesOf(name: string, text: string, most: number): (number | boolean)[] {
  if (text === "true" || text === "false") return [text === "true"];
  const numbers = text.split(":").map(numberIn);
  if (numbers.length > 3 || !numbers.every(Number.isFinite)) {
    throw new InputError(
      `--const ${name} needs a number, true, false or a range like 0:0.5:10, and not ${quoted(text)}`,
    );
  }
  if (numbers.length === 1) return numbers;
  const [first, step, last] = numbers.length === 2 ? [numbers[0], 1, numbers[1]] : numbers;
  if (step <= 0 || last < first) throw new InputError(`the range of ${name} must rise: write START:STEP:END`);
  const length = Math.floor((last - first) / step + 1e-9) + 1;
  if (length > most) throw new InputError(`a sweep may have at most ${grouped(MOST_SWEEP_POINTS)} points`);
  return Array.from({ length }, (_, index) => Number((first + index * step).toPrecision(SWEEP_DIGITS)));
}

function numberIn(text: string): number {
  const parts = text.split("/").map((part) => (NUMBER.test(part.trim()) ? Number(part) : NaN));
  return parts.length > 2 ? NaN : parts[0] / (parts[1] ?? 1);
}
