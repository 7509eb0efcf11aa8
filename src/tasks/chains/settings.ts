import { InputError } from "../../base/errors.js";
import { checkChoice, checkConfidence, checkCount, checkPositive } from "../../base/option-checks.js";
import { METHODS } from "../../engines/chains/options.js";
import type { Options } from "../../languages/options.js";

const LARGEST_COUNT = 1e15;

/** Refuses options that make no sense for a chain. */
export function checkSettings({ engine, samples, confidence, width, method, prior, pathLength }: Options): void {
  checkChoice("for a chain, --engine", engine, ["exact", "sample"]);
  checkChoice("--method", method, METHODS);
  checkCount("--samples", samples, LARGEST_COUNT);
  checkCount("--path-length", pathLength, LARGEST_COUNT);
  checkConfidence(confidence);
  checkPositive("--width", width);
  if (prior && prior.length !== 2) throw new InputError("--prior takes two numbers, such as 1,1");
  for (const each of prior ?? []) checkPositive("each of --prior", each);
  const givesAll = samples !== undefined && confidence !== undefined && width !== undefined;
  if (givesAll && method !== "sprt") throw new InputError("give at most two of --samples, --confidence and --width");
}
