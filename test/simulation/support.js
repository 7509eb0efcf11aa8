import { diff, simulate } from "../../build/node.js";

/** A seeded generator for simulators in tests (mulberry32). */
export function generator(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A simulator whose state is one number, observed as "x". */
export function numberProcess(start, next) {
  const create = (constants) => {
    let x, random;
    return {
      constants: ["shift"],
      reset: (seed) => void (x = start((random = generator(seed)), constants)),
      step: () => void (x = next(x, random, constants)),
      observe: (name) => (name === "x" ? x : undefined),
    };
  };
  return { name: "process", create };
}

export const file = (name, content) => ({ name, content });

export const run = (model, options) => simulate(model, { seed: 1, threads: 1, ...options });

/** The Result of one query. */
export async function ask(model, query, options) {
  const report = await run(model, { property: [query], ...options });
  if (report.error) throw new Error(report.error.message);
  return report.results[0];
}

export const covers = ({ interval: [low, high] }, truth) => low <= truth && truth <= high;

/** The text of the log of some runs. */
export async function logOf(model, options) {
  let text = "";
  const report = await run(model, { log: (piece) => (text += piece), ...options });
  if (report.error) throw new Error(report.error.message);
  return text;
}

/** The cases of a CSV log that needs no quotes, each as a list of rows by column. */
export function casesOf(csv) {
  const [header, ...rows] = csv
    .trimEnd()
    .split("\n")
    .map((line) => line.split(","));
  const names = ["id", "activity", ...header.slice(2)];
  const cases = new Map();
  for (const row of rows) {
    if (!cases.has(row[0])) cases.set(row[0], []);
    cases.get(row[0]).push(Object.fromEntries(names.map((name, column) => [name, row[column]])));
  }
  return cases;
}

/** A CSV log of traces. An event is "activity" or "activity:value", where the value goes to `column`. */
export function csvOf(traces, column = "note") {
  const rows = traces.flatMap((trace, index) =>
    trace.split(" ").map((event, time) => [`c${index}`, time, event.split(":")[1] ?? "", event.split(":")[0]].join()),
  );
  return file("log.csv", [`caseID,time,${column},activity`, ...rows].join("\n"));
}

export const times = (count, trace) => Array(count).fill(trace);

/** A diff with its rows by "from>to" and all its findings. */
export async function compared(first, second, options) {
  const report = await diff(first, second, options);
  if (report.error) throw new Error(report.error.message);
  const { columns, rows } = report.figures.find(({ kind }) => kind === "table");
  const to = columns.indexOf("to");
  const edges = Object.fromEntries(
    rows.map((row) => [
      row
        .slice(0, to + 1)
        .filter(Boolean)
        .join(">"),
      row.slice(to + 1),
    ]),
  );
  return {
    report,
    edges,
    verdict: report.results[0].verdict,
    findings: [...report.results[0].findings, ...(report.findings ?? [])],
  };
}
