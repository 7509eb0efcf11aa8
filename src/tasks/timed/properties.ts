import { InputError, resultOfFailure } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import type { Effort, Outcome, Result } from "../../base/report.js";
import { listed, quoted } from "../../base/wording.js";
import { decide } from "../../engines/timed/decide.js";
import type { Answer, TimedModel, TimedSystem } from "../../engines/timed/model.js";
import { TIMED_CHOICES } from "../../engines/timed/options.js";
import type { Contents } from "../../languages/notation.js";
import type { Options } from "../../languages/options.js";
import { parseFormula } from "../../languages/properties/formula.js";
import type { Context } from "../../runtime/platform.js";

/** The most zones in a search for a property that nobody asked for. */
const MOST_ZONES_FOR_EXTRAS = 30_000;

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
  for (const property of properties) {
    context.budget.restartClock();
    let result: Result;
    try {
      result = { property, ...(await (model.named?.get(property)?.(ask) ?? ask(parseFormula(property)))) };
    } catch (error) {
      result = resultOfFailure(property, error);
    }
    if (areExtras && isUndecided(result)) {
      const left = listed(properties.slice(results.length));
      const warnings = [
        { message: `left out ${left}, which -p asks for in full: ${result.reason ?? result.error!.message}` },
      ];
      return { ...notesOn(system, options), results, effort, warnings };
    }
    if (!areExtras) delete result.advice;
    results.push(
      isUndecided(result) && contents.nets ? await withoutTime(result, contents, model, options, context) : result,
    );
  }
  return { ...notesOn(system, options), results, effort };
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
  if (model.named?.has(property) || (!model.timeless && /\bdeadlock\b/.test(property))) return undecided;
  const { check } = await import("../nets/check.js");
  const { results } = await check(contents, { ...options, property: [property], properties: undefined }, context);
  const untimed = results.find(({ scope }) => scope === undefined);
  const isUnreachable = untimed?.verdict === (property.trimStart().startsWith("E") ? "violated" : "holds");
  return untimed && !isUndecided(untimed) && (isUnreachable || model.timeless) ? untimed : undecided;
}
