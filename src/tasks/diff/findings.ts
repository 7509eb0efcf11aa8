// Differences and stuck runs in words.
import type { Finding } from "../../base/report.js";
import { counted, grouped, listed, quoted } from "../../base/wording.js";
import { type Behaviour, END, STUCK, type Usage } from "../../engines/simulation/diff/behaviour.js";
import type { Diff, DiffEdge } from "../../engines/simulation/diff/compare.js";
import type { RunLog, Stuck } from "../../engines/simulation/diff/runs.js";
import { fisherTail } from "../../engines/simulation/diff/significance.js";
import { unseenChance } from "../../engines/simulation/estimation/precision.js";

const MOST_CASES_KEPT = 1000;

/** `cases` are the ids of the cases behind it. */
export type CaseFinding = Finding & { cases?: string[] };

/** What is compared. A model is always the first side. */
export interface Sides {
  nodeNames: string[];
  firstName: string;
  first?: RunLog;
  second: RunLog;
  alpha: number;
  /** The first side is a model whose edges were all reached by a search. */
  explored?: boolean;
  /** The first log stands for a model that cannot be searched. */
  sampled?: boolean;
}

type Telling = Pick<CaseFinding, "code" | "message" | "cases">;

const percent = (share: number): string => `${Number((100 * share).toPrecision(3))}%`;
const pText = (chance: number): string => (chance < 1e-12 ? "p < 1e-12" : `p = ${Number(chance.toPrecision(2))}`);
const idsOf = ({ log }: RunLog, cases: number[]): string[] => cases.map((index) => log.caseIds[index]);

function edgeText({ from, to, action }: DiffEdge, nodeNames: string[]): string {
  const name = (node: number): string => (node > END ? quoted(nodeNames[node]) : nodeNames[node]);
  return `${name(from)} → ${name(to)}${action ? ` by ${quoted(action)}` : ""}`;
}

export function findingOf(edge: DiffEdge, diff: Diff, sides: Sides): CaseFinding {
  const tell = edge.status === "changed" ? tellChange : !diff.first ? tellAgainstModel : tellOneSided;
  const { code, message, cases } = tell(edge, diff, sides);
  const owner = diff.component === undefined ? "" : `In ${quoted(diff.component)}, `;
  return {
    code,
    severity: code === "never-sampled" || code === "unsettled" ? "warning" : "error",
    message: `${owner}${edgeText(edge, sides.nodeNames)} ${message}`,
    elements: [edge.to, edge.from].map((node) => sides.nodeNames[node]),
    ...(cases && { cases: cases.slice(0, MOST_CASES_KEPT) }),
  };
}

function occurrence({ count, cases }: Usage, runLog: RunLog): Pick<Telling, "message" | "cases"> {
  const ids = idsOf(runLog, cases);
  return { cases: ids, message: `${counted(count, "time")}, in ${ids.length === 1 ? "case" : "cases"} ${listed(ids)}` };
}

// No log can show that something is impossible, but it can show that it has become rarer.
function tellOneSided(edge: DiffEdge, diff: Diff, { first, second, alpha, sampled }: Sides): Telling {
  const removed = edge.status === "removed";
  const [usage, log] = removed ? [edge.first!, first!] : [edge.second!, second];
  const [having, lacking] = removed ? [diff.first!, diff.second] : [diff.second, diff.first!];
  const { message, cases } = occurrence(usage, log);
  const [here, there] = removed ? ["first", "second"] : ["second", "first"];
  const chance = lacking.cases === 0 ? 0 : fisherTail(usage.cases.length, having.cases, 0, lacking.cases);
  const enough = Math.max(
    Math.ceil(Math.log(alpha) / Math.log1p(-usage.cases.length / having.cases)),
    2 * lacking.cases,
  );
  const judgement =
    lacking.cases === 0
      ? `The ${there} has no such component`
      : chance < alpha
        ? `It is too frequent for the ${there} to have missed it by chance (${pText(chance)})`
        : `The ${there} may never have sampled it (${pText(chance)}); ${grouped(enough)} cases would be likely to show it`;
  const doubt = sampled && chance >= alpha / diff.edges.length && (removed ? "never-sampled" : "unsettled");
  return { code: doubt || edge.status, cases, message: `is only in the ${here} log: ${message}. ${judgement}.` };
}

function tellChange({ from, first, second, pValue }: DiffEdge, diff: Diff): Telling {
  const share = ({ count }: Usage, { departures }: Behaviour): string => percent(count / departures.get(from)!.count);
  const shares = `from ${share(first!, diff.first!)} to ${share(second!, diff.second)}`;
  return { code: "changed-probability", message: `has gone ${shares} of the steps from there (${pText(pValue!)}).` };
}

function tellAgainstModel(edge: DiffEdge, diff: Diff, { second, alpha, explored }: Sides): Telling {
  if (edge.second) {
    const { message, cases } = occurrence(edge.second, second);
    if (edge.status === "unsettled") {
      return {
        code: "unsettled",
        cases,
        message: `is in the log ${message}, and not in the part of the model searched.`,
      };
    }
    const verdict = edge.to === STUCK && !explored ? "is not in the model" : "is impossible in the model";
    return { code: "impossible", cases, message: `${verdict}, but is in the log ${message}.` };
  }
  const possible = explored ? "is possible in the model" : "is in the model";
  const tries = diff.second.departures.get(edge.from)?.count ?? 0;
  if (tries === 0) return { code: "never-sampled", message: `${possible}, but no case goes on from its source.` };
  const untaken = `${possible}, but none of ${counted(tries, "step")} from its source takes it`;
  if (edge.pValue! >= alpha) {
    return {
      code: "never-sampled",
      message: `${untaken}; its probability is below ${percent(unseenChance(tries, 2 * alpha))}.`,
    };
  }
  const likely = explored ? "Runs of the model take it too often" : "Its weight is too high";
  const cause = explored ? "" : ": a guard or the initial configuration rules it out";
  return { code: "blocked", message: `${untaken}. ${likely} for that to be chance (${pText(edge.pValue!)})${cause}.` };
}

export function stuckFinding({ component, state, after, cases }: Stuck, runLog: RunLog): CaseFinding {
  const ids = idsOf(runLog, cases);
  const who = component ? `${quoted(component)} ends` : "the run ends";
  const where = state ? ` in the state ${quoted(state)}` : after ? ` after ${quoted(after)}` : " at the start";
  const share = `${grouped(ids.length)} of ${counted(runLog.log.caseIds.length, "case")}`;
  return {
    code: "stuck",
    severity: "warning",
    message: `In ${share} of ${runLog.name}, ${who} in a deadlock${where}: ${listed(ids)}.`,
    elements: [component, state, after].filter((name): name is string => Boolean(name)),
    cases: ids.slice(0, MOST_CASES_KEPT),
  };
}
