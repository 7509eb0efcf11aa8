import type { Outcome, Result } from "../../base/report.js";
import { counted, listed, quoted } from "../../base/wording.js";
import { keyOf } from "../../engines/simulation/diff/behaviour.js";
import type { Diff, DiffEdge } from "../../engines/simulation/diff/compare.js";
import { stuckCases } from "../../engines/simulation/diff/runs.js";
import { differs, graphOf, tableOf } from "./figures.js";
import { findingOf, type Sides, stuckFinding } from "./findings.js";

const MOST_FINDINGS = 40;
const MOST_COMPONENTS_DRAWN = 12;
/** What was never sampled comes last. */
const ORDER: DiffEdge["status"][] = ["added", "unsettled", "changed", "removed"];

/** `incomplete` says why the model was not searched in full. */
export function outcomeOf([whole, ...parts]: Diff[], sides: Sides, incomplete?: string): Outcome {
  const { nodeNames } = sides;
  const deviating = parts.filter(({ edges }) => edges.some(differs));
  const statuses = new Map(whole.edges.map((edge) => [keyOf(edge), edge.status]));
  const differences = [
    ...ORDER.flatMap((status) => whole.edges.filter((edge) => edge.status === status)).map((edge) => ({
      edge,
      diff: whole,
    })),
    ...deviating.flatMap((diff) =>
      diff.edges
        .filter((edge) => differs(edge) && statuses.get(keyOf(edge)) !== edge.status)
        .map((edge) => ({ edge, diff })),
    ),
  ];
  const findings = differences.slice(0, MOST_FINDINGS).map(({ edge, diff }) => findingOf(edge, diff, sides));
  if (deviating.length > 0) {
    const elements = deviating.map(({ component }) => component!);
    const message = `Of ${counted(parts.length, "component")}, the differences are in ${listed(elements.map(quoted))}.`;
    findings.unshift({ code: "deviating-components", severity: "error", message, elements });
  }
  const proved = differences.some(({ edge }) => edge.status !== "unsettled");
  const verdict: Result = {
    property: "same-behaviour",
    verdict: proved ? "violated" : incomplete ? "unknown" : "holds",
    ...(incomplete && { reason: `the model was not searched in full: ${incomplete}` }),
    method: whole.first ? "Heuristics Miner without thresholds on differences" : "the model's edges against the log's",
    ...(differences.length > MOST_FINDINGS && { details: { differences: differences.length, told: MOST_FINDINGS } }),
    findings,
  };

  const logs = [sides.first, sides.second].flatMap((runLog) => (runLog ? [{ runLog, stuck: stuckCases(runLog) }] : []));
  const count = (status: DiffEdge["status"]): Result => ({
    property: `${status}-edges`,
    value: whole.edges.filter((edge) => edge.status === status).length,
  });
  return {
    results: [
      verdict,
      ...(["common", "removed", "added", ...(whole.first ? ["changed" as const] : [])] as const).map(count),
      ...logs.map(({ stuck }, side) => ({
        property: logs.length === 1 ? "stuck-cases" : `stuck-cases-${["first", "second"][side]}`,
        value: new Set(stuck.flatMap(({ cases }) => cases)).size,
      })),
    ],
    findings: logs.flatMap(({ runLog, stuck }) =>
      stuck.slice(0, MOST_FINDINGS).map((each) => stuckFinding(each, runLog)),
    ),
    figures: [
      graphOf("Behaviour", whole, nodeNames, () => true),
      ...(whole.edges.some(differs) ? [graphOf("Differences", whole, nodeNames, differs)] : []),
      ...deviating
        .slice(0, MOST_COMPONENTS_DRAWN)
        .map((diff) => graphOf(`Component ${diff.component}`, diff, nodeNames, () => true)),
      tableOf(whole, nodeNames),
    ],
    settings: { first: sides.firstName, second: sides.second.name },
  };
}
