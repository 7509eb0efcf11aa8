// The table and the series of an experiment.
import type { Figure, Series } from "../../base/figure.js";
import type { Answer } from "../../engines/chains/answer.js";
import type { Constants } from "../../languages/prism/constants.js";

/** The answers at one point of a sweep, one for each property. */
export interface SweepRow {
  point: Constants;
  answers: Answer[];
}

export function describePoint(point: Constants, names: string[]): string {
  return names.map((name) => `${name}=${point.get(name)}`).join(",");
}

export function sweepTable(
  swept: string[],
  properties: string[],
  rows: SweepRow[],
): Extract<Figure, { kind: "table" }> {
  const hasInterval = properties.map((_, index) => rows.some(({ answers }) => answers[index].interval));
  const columns = properties.flatMap((text, index) => (hasInterval[index] ? [text, "low", "high"] : [text]));
  const cellsOf = ({ verdict, value, interval, error }: Answer, index: number): (string | number | null)[] => [
    error ? "refused" : (verdict ?? value ?? null),
    ...(hasInterval[index] ? (interval ?? [null, null]) : []),
  ];
  return {
    kind: "table",
    title: swept.length > 0 ? `Experiment over ${swept.join(", ")}` : "Results",
    columns: [...swept, ...columns],
    rows: rows.map(({ point, answers }) => [
      ...swept.map((name) => Number(point.get(name))),
      ...answers.flatMap(cellsOf),
    ]),
  };
}

/** For each numeric property, a line over the last swept constant for each combination of the others. */
export function sweepSeries(swept: string[], properties: string[], rows: SweepRow[]): Series[] {
  const xLabel = swept.at(-1)!;
  return properties.flatMap((title, index): Series[] => {
    const lines = new Map<string, Series["lines"][number]>();
    for (const { point, answers } of rows) {
      const { value, interval } = answers[index];
      if (typeof value !== "number") continue;
      const name = describePoint(point, swept.slice(0, -1)) || title;
      if (!lines.has(name)) lines.set(name, { name, points: [] });
      const band = interval && interval[1] !== "Infinity" && { low: interval[0], high: interval[1] };
      lines.get(name)!.points.push({ x: Number(point.get(xLabel)), y: value, ...band });
    }
    return lines.size > 0 ? [{ kind: "series", title, xLabel, yLabel: "value", lines: [...lines.values()] }] : [];
  });
}
