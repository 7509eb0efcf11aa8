import type { Graph } from "../../base/figure.js";
import { mergeOutcomes, type Outcome, type Result } from "../../base/report.js";
import { counted, listed, quoted } from "../../base/wording.js";
import { keyOf } from "../../engines/simulation/diff/behaviour.js";
import type { Diff, DiffEdge } from "../../engines/simulation/diff/compare.js";
import { cutOffCount, type RunLog, stuckCases } from "../../engines/simulation/diff/runs.js";
import { differs, graphOf, tableOf } from "./figures.js";
import { findingOf, type Sides, stuckFinding } from "./findings.js";

const MOST_FINDINGS = 40;
const MOST_COMPONENTS_DRAWN = 12;
const ORDER: DiffEdge["status"][] = ["added", "unsettled", "changed", "removed"];

/** `incomplete` says why the model was not searched in full. */
export function outcomeOf(diffs: Diff[], sides: Sides, incomplete?: string): Outcome {
  const [whole, ...parts] = diffs;
  const logs = sides.first ? { "-first": sides.first, "-second": sides.second } : { "": sides.second };
  const statuses: DiffEdge["status"][] = ["common", "removed", "added", ...(whole.first ? ["changed" as const] : [])];
  const graph = (title: string, diff: Diff, shows: (edge: DiffEdge) => boolean = () => true): Graph =>
    graphOf(title, diff, sides.nodeNames, shows);
  const comparison: Outcome = {
    results: [
      verdictOf(diffs, sides, incomplete),
      ...statuses.map((status) => ({ property: `${status}-edges`, value: withStatus(whole, status).length })),
    ],
    figures: [
      graph("Behaviour", whole),
      ...(deviates(whole) ? [graph("Differences", whole, differs)] : []),
      ...parts
        .filter(deviates)
        .slice(0, MOST_COMPONENTS_DRAWN)
        .map((diff) => graph(`Component ${diff.component}`, diff)),
      tableOf(whole, sides.nodeNames),
    ],
    settings: { first: sides.firstName, second: sides.second.name },
  };
  return mergeOutcomes([comparison, ...Object.entries(logs).map(([suffix, runLog]) => endingsOf(runLog, suffix))]);
}

const deviates = ({ edges }: Diff): boolean => edges.some(differs);
const withStatus = ({ edges }: Diff, status: DiffEdge["status"]): DiffEdge[] =>
  edges.filter((edge) => edge.status === status);

// A component's difference gets a finding only if the whole does not show it.
function verdictOf([whole, ...parts]: Diff[], sides: Sides, incomplete: string | undefined): Result {
  const statuses = new Map(whole.edges.map((edge) => [keyOf(edge), edge.status]));
  const isOwn = (edge: DiffEdge): boolean => differs(edge) && statuses.get(keyOf(edge)) !== edge.status;
  const differences = [
    ...ORDER.flatMap((status) => withStatus(whole, status)).map((edge) => ({ edge, diff: whole })),
    ...parts.flatMap((diff) => diff.edges.filter(isOwn).map((edge) => ({ edge, diff }))),
  ];
  const all = differences.map(({ edge, diff }) => findingOf(edge, diff, sides));
  const [certain, doubtful] = ["error", "warning"].map((level) => all.filter(({ severity }) => severity === level));
  const findings = [...certain, ...doubtful].slice(0, MOST_FINDINGS);
  const elements = parts.filter(deviates).map(({ component }) => component!);
  if (elements.length > 0 && certain.length > 0) {
    const message = `Of ${counted(parts.length, "component")}, the differences are in ${listed(elements.map(quoted))}.`;
    findings.unshift({ code: "deviating-components", severity: "error", message, elements });
  }
  const unsettled = doubtful.some(({ code }) => code === "unsettled");
  const reason = incomplete
    ? `the model was not searched in full: ${incomplete}`
    : unsettled && certain.length === 0 && "the log has edges that the runs of the model may have missed by chance";
  return {
    property: "same-behaviour",
    verdict: certain.length > 0 ? "violated" : reason ? "unknown" : "holds",
    ...(reason && { reason }),
    method: whole.first ? "Heuristics Miner without thresholds on differences" : "the model's edges against the log's",
    ...(differences.length > MOST_FINDINGS && { details: { differences: differences.length, told: MOST_FINDINGS } }),
    findings,
  };
}

function endingsOf(runLog: RunLog, suffix: string): Outcome {
  const [stuck, cutOff] = [stuckCases(runLog), cutOffCount(runLog)];
  return {
    results: [
      { property: `stuck-cases${suffix}`, value: new Set(stuck.flatMap(({ cases }) => cases)).size },
      ...(cutOff > 0 ? [{ property: `cut-off-cases${suffix}`, value: cutOff }] : []),
    ],
    findings: stuck.slice(0, MOST_FINDINGS).map((each) => stuckFinding(each, runLog)),
  };
}
