import { InputError, resultOfFailure } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import type { Effort, Outcome, Problem, Result } from "../../base/report.js";
import { listed, quoted } from "../../base/wording.js";
import { decide } from "../../engines/timed/decide.js";
import type { Answer, TimedModel, TimedSystem } from "../../engines/timed/model.js";
import { TIMED_CHOICES } from "../../engines/timed/options.js";
import type { Contents } from "../../languages/notation.js";
import type { Options } from "../../languages/options.js";
import { parseFormula } from "../../languages/properties/formula.js";
import type { Context } from "../../runtime/platform.js";

/** The most zones in a search for a property that nobody asked for. */
const MOST_ZONES_FOR_EXTRAS = 100_000;

/** Decides formulas and named properties. Extras that are not decided are left out, with a warning. */
export async function checkProperties(
  contents: Contents,
  model: TimedModel,
  properties: string[],
  areExtras: boolean,
  options: Options,
  context: Context,
): Promise<Outcome> {
  checkChoices(options);
  const effort: Effort[] = [];
  const session = { ...context, effort, mostZones: areExtras ? MOST_ZONES_FOR_EXTRAS : undefined };
  let system: TimedSystem | undefined;
  const ask = async (formula: Expression): Promise<Answer> =>
    decide((system ??= await model.system()), formula, options, session);
  const results: Result[] = [];
  const warnings: Problem[] = [];
  for (const property of properties) {
    context.budget.restartClock();
    let result: Result;
    try {
      result = { property, ...(await (model.named?.get(property)?.(ask) ?? ask(parseFormula(property)))) };
    } catch (error) {
      result = resultOfFailure(property, error);
    }
    result = (await model.qualify?.(result)) ?? result;
    if (!areExtras) delete result.advice;
    if (!isUndecided(result)) results.push(result);
    else if (!areExtras) results.push(await withoutTime(result, contents, model, options, context));
    else {
      // The other extras would outgrow the limit too.
      const isTooLarge = result.reason?.endsWith("zones");
      const left = listed(isTooLarge ? properties.slice(properties.indexOf(property)) : [property]);
      warnings.push({ message: `left out ${left}: ${result.reason ?? result.error!.message}` });
      if (isTooLarge) break;
    }
  }
  return {
    ...notesOn(system, options),
    results,
    effort: totalOf(effort),
    warnings: [...(system?.warnings ?? []), ...warnings],
  };
}

function totalOf(effort: Effort[]): Effort[] {
  const sum = (figure: "seconds" | "states"): number => effort.reduce((total, each) => total + each[figure]!, 0);
  const bytes = effort.reduce((most, each) => Math.max(most, each.bytes!), 0);
  return effort.length > 0 ? [{ method: "zones", seconds: sum("seconds"), states: sum("states"), bytes }] : [];
}

function isUndecided({ verdict, error }: Result): boolean {
  return verdict === "unknown" || error !== undefined;
}

function notesOn(system: TimedSystem | undefined, { fair, zeno }: Options): Partial<Outcome> {
  const assumptions = [
    ...(system?.assumptions ?? []),
    ...(fair ? ["runs are fair: a step that is possible again and again, or for good, is taken"] : []),
    ...(zeno
      ? [`runs with endlessly many steps in a bounded time ${zeno === "count" ? "count" : "do not count"}`]
      : []),
  ];
  return { assumptions, figures: system?.figures };
}

function checkChoices(options: Options): void {
  for (const [name, choices] of Object.entries(TIMED_CHOICES)) {
    const given = options[name as keyof typeof TIMED_CHOICES];
    if (given === undefined || (choices as readonly string[]).includes(given)) continue;
    throw new InputError(`--${name} is ${choices.join(" or ")}, not ${quoted(String(given))}`);
  }
}

// Time only removes runs, so what no untimed run reaches, no timed one does. A deadlock can be time's own doing.
async function withoutTime(
  undecided: Result,
  contents: Contents,
  model: TimedModel,
  options: Options,
  context: Context,
): Promise<Result> {
  const { property } = undecided;
  if (!model.untimed || model.named?.has(property) || (model.untimed !== "same" && /\bdeadlock\b/.test(property)))
    return undecided;
  const { check } = await import("../nets/check.js");
  const { results } = await check(contents, { ...options, property: [property], properties: undefined }, context);
  const untimed = results.find(({ scope }) => scope === undefined);
  const isUnreachable = untimed?.verdict === (property.trimStart().startsWith("E") ? "violated" : "holds");
  return untimed && !isUndecided(untimed) && (isUnreachable || model.untimed === "same") ? untimed : undecided;
}
