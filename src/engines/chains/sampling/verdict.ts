import type { Threshold } from "../../../base/expression.js";
import type { Verdict } from "../../../base/report.js";
import { counted } from "../../../base/wording.js";
import { comparesTo } from "../path-formula.js";

/** What a threshold says of a value that lies between `low` and `high`. */
export function verdictWithin(threshold: Threshold, low: number, high: number): Verdict {
  const holds = comparesTo(threshold, low);
  if (holds !== comparesTo(threshold, high)) return "unknown";
  return holds ? "holds" : "violated";
}

export function undecidedAdvice(undecided: number): string {
  return `the path length left ${counted(undecided, "path")} undecided, which count both ways; raise --path-length`;
}
