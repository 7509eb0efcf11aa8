import { type Report, statusOf } from "../../base/report.js";
import { runTask } from "../../entries/browser/workers.js";
import type { Options } from "../../languages/options.js";

const VIOLATED = 1;

/** Checks a diagram while someone waits: the verdicts come first, and then again with the repairs, which take longer. */
export async function* checkInTwoSteps(input: unknown, options: Options): AsyncIterable<Report> {
  const verdicts = await runTask("check", [input], { ...options, repairs: false, repaired: undefined });
  yield verdicts;
  if (statusOf(verdicts) !== VIOLATED || options.repairs === false) return;
  const withRepairs = await runTask("check", [input], options);
  if (!options.signal?.aborted) yield withRepairs;
}
