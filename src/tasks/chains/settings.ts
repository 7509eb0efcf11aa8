import { InputError } from "../../base/errors.js";
import { listed } from "../../base/wording.js";
import { METHODS } from "../../engines/chains/options.js";
import type { Options } from "../../languages/options.js";

/** Refuses options that make no sense for a chain. */
export function checkSettings({ engine, samples, confidence, width, method, prior, pathLength }: Options): void {
  const demand = (holds: boolean, message: string): void => {
    if (!holds) throw new InputError(message);
  };
  const isCount = (value = 1): boolean => Number.isInteger(value) && value >= 1 && value <= 1e15;
  demand([undefined, "exact", "sample"].includes(engine), "for a chain, --engine is exact or sample");
  demand(method === undefined || METHODS.includes(method), `--method is one of ${METHODS.join(", ")}`);
  demand(isCount(samples), "--samples must be a whole number from 1 up");
  demand(isCount(pathLength), "--path-length must be a whole number from 1 up");
  demand(
    confidence === undefined || (confidence >= 0.5 && confidence < 1),
    "--confidence must be at least 0.5 and below 1, such as 0.99",
  );
  demand(width === undefined || (width > 0 && width < Infinity), "--width must be a number above 0");
  demand(
    !prior || (prior.length === 2 && prior.every((each) => each > 0 && each < Infinity)),
    "--prior takes two numbers above 0, such as 1,1",
  );
  const givesAll = samples !== undefined && confidence !== undefined && width !== undefined;
  demand(!givesAll || method === "sprt", `give at most two of ${listed(["--samples", "--confidence", "--width"])}`);
}
