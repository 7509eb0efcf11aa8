// What a quick check proves about a model that is being repaired.
import { anyOf } from "../../base/expression.js";
import type { Finding, Result, Verdict } from "../../base/report.js";
import { checkModel } from "../../engines/nets/checking/check.js";
import { enabled } from "../../engines/nets/conditions.js";
import type { NetModel, Obligation, Property, Task } from "../../engines/nets/model.js";
import type { Context } from "../../runtime/platform.js";
import { notingDeadTasks } from "./dead-tasks.js";

export const SOUNDNESS = ["option-to-complete", "proper-completion", "no-dead-tasks"];
/** Holds if no task is dead but those that were dead in the original. */
const NO_NEW_DEAD_TASKS = "no-new-dead-tasks";
/** Holds if the tasks that a finding of the original calls dead can run. */
const revivalOf = ({ message }: Finding): string => `revived: ${message}`;
const MOST_REVIVALS = 4;
/** The turns of a first look, and of a second one where that left hope. A change that needs more is not proved. */
const TURNS = [2, 10];
/** Lowering and setting up a search cost about as much as this many states, for each transition. */
const WORK_PER_TRANSITION = 20;
const WORK_OF_A_SECOND_LOOK = 50_000;
/** A model that is too large for a brief check stays so under most changes, so the search should end sooner. */
const WORK_OF_A_FRUITLESS_LOOK = 100_000;

export interface Assessment {
  results: Map<string, Result>;
  findings: Finding[];
  deadTasks: Set<string>;
  isSound: boolean;
  /** How much is wrong or unproved; 0 if nothing is. */
  faults: number;
  /** What the check cost, in states. */
  work: number;
}

/** `original` is absent for the model as drawn. */
export async function assess(
  model: NetModel,
  properties: string[],
  original: Assessment | undefined,
  context: Context,
): Promise<Assessment> {
  const first = await look(model, properties, original, TURNS[0], context);
  const having = ({ results }: Assessment, wanted: Verdict): string[] =>
    properties.filter((property) => results.get(property)!.verdict === wanted);
  const isPromising = (before: string[], now = having(first, "violated")): boolean =>
    now.length < before.length && now.every((property) => before.includes(property));
  if (having(first, "unknown").length === 0 || (original && !isPromising(having(original, "violated")))) return first;
  const second = await look(model, properties, original, TURNS[1], context);
  const isFruitless = having(second, "unknown").length > 0;
  return {
    ...second,
    work: first.work + second.work + (isFruitless ? WORK_OF_A_FRUITLESS_LOOK : WORK_OF_A_SECOND_LOOK),
  };
}

async function look(
  model: NetModel,
  properties: string[],
  original: Assessment | undefined,
  mostTurns: number,
  context: Context,
): Promise<Assessment> {
  const deadTasks = new Set<string>();
  const comparisons = original?.deadTasks.size ? comparisonsWith(original, model) : {};
  const watched = notingDeadTasks({ ...model, properties: { ...model.properties, ...comparisons } }, deadTasks);
  const asked = [...properties, ...Object.keys(comparisons)];
  const { results, effort = [] } = await checkModel(watched, asked, { mostTurns, reduce: "none" }, context);
  const work = effort.reduce((sum, { states = 0 }) => sum + states, model.net.transitions.length * WORK_PER_TRANSITION);
  const summary = summaryOf(results, properties, deadTasks);
  return { ...summary, faults: summary.faults + deadTasks.size / (model.tasks.length + 1), work };
}

/** The user's own check, and the tasks that it found dead if those were noted. */
export interface Checked {
  results: Result[];
  deadTasks?: Set<string>;
}

/** What the user's own check has shown, if that is all there is to know. */
export function assessmentFrom({ results, deadTasks }: Checked, properties: string[]): Assessment | undefined {
  const own = properties.flatMap((property) => results.find((result) => result.property === property) ?? []);
  const isSettled = ({ property, verdict }: Result): boolean =>
    verdict === "holds" || (verdict === "violated" && (property !== "no-dead-tasks" || deadTasks !== undefined));
  return own.length === properties.length && own.every(isSettled) ? summaryOf(own, properties, deadTasks) : undefined;
}

function summaryOf(results: Result[], properties: string[], deadTasks = new Set<string>()): Assessment {
  const own = results.filter(({ property }) => properties.includes(property));
  const findings = own.flatMap((result) => result.findings ?? []);
  const failing = own.filter(({ verdict }) => verdict !== "holds");
  return {
    results: new Map(results.map((result) => [result.property, result])),
    findings: [...new Map(findings.map((each) => [each.message, each])).values()],
    deadTasks,
    isSound: !failing.some(({ property }) => SOUNDNESS.includes(property)),
    faults: failing.length,
    work: 0,
  };
}

function comparisonsWith({ deadTasks, results }: Assessment, { tasks }: NetModel): Record<string, Property> {
  const comparisons = { [NO_NEW_DEAD_TASKS]: canRun(tasks.filter(({ id }) => !deadTasks.has(id))) };
  const revivals = (results.get("no-dead-tasks")!.findings ?? []).slice(0, MOST_REVIVALS).flatMap((finding) => {
    const victims = tasks.filter(({ id }) => deadTasks.has(id) && finding.elements.includes(id));
    return victims.length > 0 ? [[revivalOf(finding), canRun(victims)] as const] : [];
  });
  return { ...comparisons, ...Object.fromEntries(revivals) };
}

function canRun(tasks: Task[]): Property {
  const obligationOf = ({ id, starts }: Task): Obligation => ({
    goal: { kind: "reach", target: anyOf(starts.map(enabled)) },
    expected: true,
    finding: () => ({ code: "dead-task", severity: "error", message: `${id} can never start`, elements: [id] }),
  });
  return { obligations: () => tasks.map(obligationOf) };
}

const holds = ({ results }: Assessment, property: string): boolean => results.get(property)?.verdict === "holds";

/** Whether all is proved to hold that was not violated before. */
export function isNoWorse(before: Assessment, after: Assessment): boolean {
  const kept = [...before.results.values()]
    .filter(({ verdict }) => verdict !== "violated")
    .map(({ property }) => property);
  return [...kept, ...(before.deadTasks.size > 0 ? [NO_NEW_DEAD_TASKS] : [])].every((property) =>
    holds(after, property),
  );
}

/** Whether a finding, reported under `property`, is proved gone. */
export function removes(before: Assessment, after: Assessment, property: string, finding: Finding): boolean {
  if (after.faults === 0) return true;
  if (property === "no-deadlock") return holds(after, "option-to-complete");
  const shownBy = [...before.results.values()].find(({ findings }) =>
    findings?.some(({ message }) => message === finding.message),
  );
  const broken = shownBy?.property ?? property;
  if (broken !== "no-dead-tasks") return before.results.has(broken) ? holds(after, broken) : after.isSound;
  // Tasks may be dead for several reasons, and a repair may remove just one.
  return holds(after, broken) || holds(after, revivalOf(finding));
}
