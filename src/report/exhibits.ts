import type { Finding, Report, Result } from "../base/report.js";

/** A finding, or a run that is no fault. */
export interface Exhibit extends Omit<Finding, "code" | "severity"> {
  code?: string;
  severity: Finding["severity"] | "run";
}

const SEVERITIES: Exhibit["severity"][] = ["error", "run", "warning", "advice"];

/** Each finding once, however many properties share it, and each other run. The gravest come first. */
export function exhibitsOf({ results, findings = [], figures = [] }: Report): Exhibit[] {
  const run = (message: string, { scope, witness }: Pick<Result, "scope" | "witness">): Exhibit[] =>
    witness ? [{ severity: "run", message, elements: [], scope, witness }] : [];
  const all: Exhibit[] = [
    ...results.flatMap((result) => [
      ...(result.findings ?? []).map((finding) => ({ ...finding, scope: finding.scope ?? result.scope })),
      ...run(`The run behind ${result.property}`, result),
    ]),
    ...findings,
    ...figures.flatMap((figure) => (figure.kind === "trace" ? run(figure.title, figure) : [])),
  ];
  const distinct = new Map<string, Exhibit>();
  for (const exhibit of all) {
    const key = JSON.stringify([exhibit.message, exhibit.elements]);
    if (!distinct.has(key) || (exhibit.repairs && !distinct.get(key)!.repairs)) distinct.set(key, exhibit);
  }
  const rank = ({ severity }: Exhibit): number => SEVERITIES.indexOf(severity);
  return [...distinct.values()].sort((left, right) => rank(left) - rank(right));
}

/** The exhibit that is shown before the reader picks one. */
export function leadingExhibit([first]: Exhibit[]): Exhibit | undefined {
  return first?.severity === "error" || first?.severity === "run" ? first : undefined;
}
