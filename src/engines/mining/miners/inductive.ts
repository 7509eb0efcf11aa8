// The Inductive Miner for infrequent behaviour (Leemans, Fahland and van der Aalst, 2013).
import type { Budget } from "../../../base/budget.js";
import { FollowsGraph } from "../follows.js";
import { caseCountOf, type Variants } from "../log.js";
import type { ProcessTree } from "../process-tree.js";
import { type Cut, findCut } from "./cuts.js";
import { range } from "./graphs.js";
import { cutTraces, project, splitLog } from "./sublogs.js";

const SILENT: ProcessTree = { kind: "silent" };
/** Trying each activity as a parallel branch takes a search for cuts each, so it is done only for so many. */
const MOST_ACTIVITIES_TO_TRY = 100;

/** With no noise, the tree accepts every trace of the log. No activity is in it twice. */
export async function mineTree(log: Variants, noise: number, budget: Budget): Promise<ProcessTree> {
  await budget.pause();
  const mine = (sublog: Variants): Promise<ProcessTree> => mineTree(sublog, noise, budget);
  if (log.activities.length === 0) return SILENT;
  const casesWhere = (test: (length: number) => boolean): number =>
    caseCountOf({ variants: log.variants.filter(({ trace }) => test(trace.length)) });
  const negligible = noise * caseCountOf(log);
  if (casesWhere((length) => length === 0) > 0) {
    const rest = await mine({ ...log, variants: log.variants.filter(({ trace }) => trace.length > 0) });
    return casesWhere((length) => length === 0) > negligible ? node("choice", [SILENT, rest]) : rest;
  }
  if (log.activities.length === 1 && casesWhere((length) => length > 1) <= negligible) {
    return { kind: "activity", name: log.activities[0] };
  }
  const graph = graphOf(log);
  const cut =
    findCut(graph, 0) ?? (noise > 0 ? findCut(graph, noise) : undefined) ?? parallelActivity(log, graph, budget);
  if (cut) {
    const children: ProcessTree[] = [];
    for (const sublog of splitLog(log, cut)) children.push(await mine(sublog));
    return node(cut.kind, children);
  }
  const rounds =
    cutTraces(log, (before, after) => graph.ends[before] > 0 && graph.starts[after] > 0) ??
    cutTraces(log, (_, after) => graph.starts[after] > 0) ??
    cutTraces(log, () => true)!;
  return node("loop", [await mine(rounds), SILENT]);
}

function graphOf({ activities, variants }: Variants): FollowsGraph {
  return new FollowsGraph(activities.length, variants);
}

/** Sets apart an activity that occurs once in every case, or else one without which the others have a cut. */
function parallelActivity(log: Variants, { size, occurrences }: FollowsGraph, budget: Budget): Cut | undefined {
  if (size < 2) return undefined;
  const all = range(size);
  const without = (activity: number): number[] => all.filter((other) => other !== activity);
  const cases = caseCountOf(log);
  const occursOnce = (activity: number): boolean =>
    occurrences[activity] === cases && log.variants.every(({ trace }) => trace.includes(activity));
  const hidesCut = (activity: number): boolean => {
    budget.check();
    return findCut(graphOf(project(log, without(activity))), 0) !== undefined;
  };
  const found = all.find(occursOnce) ?? (size <= MOST_ACTIVITIES_TO_TRY ? all.find(hidesCut) : undefined);
  return found === undefined ? undefined : { kind: "parallel", parts: [[found], without(found)] };
}

/** A node without needless nesting or silence. */
function node(kind: Cut["kind"], given: ProcessTree[]): ProcessTree {
  if (kind === "loop") return { kind, children: given };
  const flat = given.flatMap((child) => (child.kind === kind ? child.children : [child]));
  const active = flat.filter((child) => child.kind !== "silent");
  const children = kind === "choice" && active.length < flat.length ? [SILENT, ...active] : active;
  return children.length > 1 ? { kind, children } : (children[0] ?? SILENT);
}
