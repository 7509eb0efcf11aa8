// The words in which every view gives a verdict.
import type { Figure } from "../base/figure.js";
import type { Report, Result, Verdict } from "../base/report.js";
import { formatNumber, formatSeconds } from "./format.js";

export type VerdictWord = Verdict | "advice" | "refused";

export function verdictWord({ error, advice, verdict }: Result): VerdictWord | undefined {
  if (error) return "refused";
  return advice && verdict === "violated" ? "advice" : verdict;
}

/** "paths 1,000, seed 7". */
export function formatFacts(facts: Record<string, string | number | boolean>): string {
  const spell = ([name, value]: [string, string | number | boolean]): string =>
    `${name} ${typeof value === "number" && name !== "seed" ? formatNumber(value) : value}`;
  return Object.entries(facts).map(spell).join(", ");
}

/** "by explicit search, in 3 ms". */
export function formatMethods({ results, seconds = 0 }: Report): string {
  const methods = [...new Set(results.flatMap(({ method }) => method?.split("; ") ?? []))];
  return `${methods.length > 0 ? `by ${methods.join("; ")}, ` : ""}in ${formatSeconds(seconds)}`;
}

export function captionOf({ title, scope }: Figure): string {
  return scope === undefined || title.includes(scope) ? title : `${title} (${scope})`;
}
