// What `align` reports of a log's replay.
import type { Table } from "../../base/figure.js";
import type { Finding, Outcome, Result } from "../../base/report.js";
import { counted, listed, quoted } from "../../base/wording.js";
import { type Alignment, forEachMove, isAligned, type Replay } from "../../engines/mining/align/alignment.js";
import { type Labels, NO_LABEL } from "../../engines/mining/align/labels.js";
import { fitnessOf, meanOverCases, traceFitness } from "../../engines/mining/align/quality.js";
import type { LogReplay } from "../../engines/mining/align/replay-log.js";
import { METHODS } from "../../engines/mining/align/replayers.js";
import { caseCountOf, type Log } from "../../engines/mining/log.js";
import type { Replayer } from "../../engines/mining/options.js";

const MEASURES = ["cost", "fitting-cases", "fitness"];

/** The first figure is the table of deviations by activity. */
export function conformanceOf(
  log: Log,
  { labels, reachability, replays }: LogReplay,
  replayer: Replayer,
): Outcome & { figures?: Table[] } {
  const { shortestRun: shortest = 0, ...answer } = reachability;
  const isPrefix = replayer === "prefix";
  const reachable: Result = { property: "final-marking-reachable", ...answer, ...(isPrefix && { advice: true }) };
  const findings = strangers(log, labels);
  if (!replays) {
    const reason = "a trace has an alignment only if the model can complete; --replayer prefix does without";
    const unknown = MEASURES.map((property): Result => ({ property, verdict: "unknown" }));
    return { results: [reachable, { ...unknown[0], reason }, ...unknown.slice(1)], findings };
  }
  const shortestRun = isPrefix ? 0 : shortest;
  const measures = replays.every(isAligned)
    ? measure(log, replays, shortestRun, replayer)
    : bounds(log, replays, shortestRun);
  return {
    results: [reachable, ...measures.map((result) => ({ ...result, method: METHODS[replayer] }))],
    findings,
    figures:
      log.variants.length > 0
        ? [deviationTable(log, labels, replays), variantTable(log, labels, replays, shortestRun)]
        : [],
  };
}

function measure({ variants }: Log, alignments: Alignment[], shortestRun: number, replayer: Replayer): Result[] {
  const cost = variants.reduce((sum, { cases }, index) => sum + cases * alignments[index].cost, 0);
  const fitting = caseCountOf({ variants: variants.filter((_, index) => alignments[index].cost === 0) });
  const distance = (index: number): number => alignments[index].cost / Math.max(1, variants[index].trace.length);
  return [
    {
      property: "cost",
      value: cost,
      ...(replayer === "best-first" && { details: { "simple string distance": meanOverCases(variants, distance) } }),
    },
    { property: "fitting-cases", value: fitting, details: { of: caseCountOf({ variants }) } },
    { property: "fitness", value: fitnessOf(variants, alignments, shortestRun) },
  ];
}

// An undecided trace leaves the totals open, but is often known not to fit.
function bounds({ variants }: Log, replays: Replay[], shortestRun: number): Result[] {
  const least = replays.map((replay) => (isAligned(replay) ? replay.cost : replay.leastCost));
  const open = variants.filter((_, index) => !isAligned(replays[index]));
  const reasons = new Set(replays.flatMap((replay) => (isAligned(replay) ? [] : replay.reason)));
  const undecided = `${counted(caseCountOf({ variants: open }), "case")} in ${counted(open.length, "variant")}`;
  const details = { "at least": variants.reduce((sum, { cases }, index) => sum + cases * least[index], 0) };
  const mayFit = variants.filter((_, index) => least[index] === 0);
  const fittingIsKnown = replays.every((replay, index) => isAligned(replay) || least[index] > 0);
  const best = (index: number): number => traceFitness(least[index], variants[index].trace.length, shortestRun);
  const worst = (index: number): number => (isAligned(replays[index]) ? best(index) : 0);
  return [
    { property: "cost", verdict: "unknown", reason: `undecided for ${undecided}: ${[...reasons].join("; ")}`, details },
    {
      property: "fitting-cases",
      ...(fittingIsKnown ? { value: caseCountOf({ variants: mayFit }) } : { verdict: "unknown" }),
    },
    {
      property: "fitness",
      verdict: "unknown",
      interval: [meanOverCases(variants, worst), meanOverCases(variants, best)],
    },
  ];
}

function strangers({ activities }: Log, { ofActivity }: Labels): Finding[] {
  const foreign = activities.filter((_, activity) => ofActivity[activity] === NO_LABEL);
  if (foreign.length === 0) return [];
  const message = `the model has no task named ${listed(foreign.map(quoted), "or")}`;
  return [{ code: "activity-not-in-model", severity: "warning", message, elements: [] }];
}

function deviationTable({ activities, variants }: Log, labels: Labels, replays: Replay[]): Table {
  const tallies = new Map<string, number[]>();
  const tallyOf = (name: string): number[] => tallies.get(name) ?? tallies.set(name, [0, 0, 0]).get(name)!;
  const ofLabel = labels.names.map(tallyOf);
  const ofActivity = activities.map((name, activity) => ofLabel[labels.ofActivity[activity]] ?? tallyOf(name));
  replays.forEach((replay, index) => {
    const { trace, cases } = variants[index];
    if (!isAligned(replay)) return;
    forEachMove(replay, (kind, position, transition) => {
      if (kind !== "model") ofActivity[trace[position]][kind === "matched" ? 0 : 1] += cases;
      else if (labels.ofTransition[transition] !== NO_LABEL) ofLabel[labels.ofTransition[transition]][2] += cases;
    });
  });
  const rows = [...tallies]
    .sort(([, left], [, right]) => right[1] + right[2] - left[1] - left[2])
    .map(([name, tally]) => [name, ...tally]);
  return {
    kind: "table",
    title: "Deviations by activity",
    columns: ["activity", "matched", "log only", "model only"],
    rows,
  };
}

function variantTable(log: Log, labels: Labels, replays: Replay[], shortestRun: number): Table {
  const examples = exampleCases(log);
  const rows = replays.map((replay, index) => {
    const { trace, cases } = log.variants[index];
    if (!isAligned(replay)) return [cases, examples[index], null, null, `undecided: ${replay.reason}`];
    const moves: string[] = [];
    forEachMove(replay, (kind, position, transition) => {
      if (kind === "matched") return void moves.push(log.activities[trace[position]]);
      if (kind === "log") return void moves.push(`[+${log.activities[trace[position]]}]`);
      if (labels.ofTransition[transition] === NO_LABEL) return;
      const label = labels.names[labels.ofTransition[transition]];
      moves.push(kind === "model" ? `[-${label}]` : `[${log.activities[trace[position]]} for ${label}]`);
    });
    return [
      cases,
      examples[index],
      replay.cost,
      traceFitness(replay.cost, trace.length, shortestRun),
      moves.join(", "),
    ];
  });
  const columns = ["cases", "such as", "cost", "fitness", "moves: [+log only], [-model only]"];
  return { kind: "table", title: "Alignments by variant", columns, rows };
}

/** The id of each variant's first case. */
export function exampleCases({ caseIds, caseVariants }: Log): string[] {
  const examples: string[] = [];
  caseVariants.forEach((variant, index) => (examples[variant] ??= caseIds[index]));
  return examples;
}
