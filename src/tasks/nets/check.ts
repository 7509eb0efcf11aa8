import { InputError } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import { mergeOutcomes, type Outcome, type Result } from "../../base/report.js";
import { quoted } from "../../base/wording.js";
import { type Assignment, checkModels } from "../../engines/nets/checking/check.js";
import type { Question } from "../../engines/nets/checking/checker.js";
import { propertyNames } from "../../engines/nets/checking/claims.js";
import type { NetModel } from "../../engines/nets/model.js";
import type { Options } from "../../languages/options.js";
import { propertyLines } from "../../languages/properties/lines.js";
import type { Context } from "../../runtime/platform.js";
import type { Analysis } from "../analysis.js";

/** Whether a property is a name, rather than a formula. */
export function isPropertyName(property: string): boolean {
  return /^\s*[a-z][a-z-]*\s*$/i.test(property);
}

export const check: Analysis = async (contents, options, context) => {
  const models = await contents.nets!();
  const isUsual = options.property === undefined && options.properties === undefined;
  const outcome = isUsual ? await checkUsual(models, options, context) : await checkAsked(models, options, context);
  const findings = models.flatMap(({ findings: structural = [], scope }) =>
    structural.map((finding) => ({ scope, ...finding })),
  );
  return mergeOutcomes([
    outcome,
    { results: [], findings, assumptions: models.flatMap(({ assumptions = [] }) => assumptions) },
  ]);
};

async function checkUsual(models: NetModel[], options: Options, context: Context): Promise<Outcome> {
  const assignments = models.map((model) => ({ model, questions: model.usual.map((property) => ({ property })) }));
  const outcome = await checkModels(assignments, options, context);
  const byScope = new Map(models.map((model) => [model.scope, model]));
  const isAdvice = ({ property, scope }: Result): boolean | undefined =>
    byScope.get(scope)?.properties?.[property]?.advice;
  return {
    ...outcome,
    results: outcome.results.map((result) => (isAdvice(result) ? { ...result, advice: true } : result)),
    assumptions: models.flatMap(({ unusual = [] }) => unusual),
  };
}

async function checkAsked(models: NetModel[], options: Options, context: Context): Promise<Outcome> {
  const formulas = await askedBy(options);
  const asked = [...formulas.keys()];
  if (asked.length === 0) throw new InputError("the properties file holds no property");
  const assignments = models.map((model): Assignment => ({ model, questions: [] }));
  const refused: Result[] = [];
  for (const property of asked) {
    try {
      for (const [index, question] of await questionsFor(property, formulas.get(property), models))
        assignments[index].questions.push(question);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refused.push({ property, error: error.problem });
    }
  }
  const outcome = mergeOutcomes([await checkTogetherOrApart(assignments, options, context), { results: refused }]);
  outcome.results.sort((left, right) => asked.indexOf(left.property) - asked.indexOf(right.property));
  return outcome;
}

type ReadFormula = () => Expression;

// The properties by the name that their Results get. A contest's file names its formulas; any other is its own name.
async function askedBy({ property = [], properties = "" }: Options): Promise<Map<string, ReadFormula | undefined>> {
  const isContest = properties.trimStart().startsWith("<");
  const texts = isContest ? property : [...property, ...propertyLines(properties)];
  const asked = new Map<string, ReadFormula | undefined>(texts.map((text) => [text, undefined]));
  if (!isContest) return asked;
  const { readContestProperties } = await import("../../languages/properties/contest.js");
  try {
    for (const { id, formula } of readContestProperties(properties)) asked.set(id, formula);
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`in the properties file: ${error.message}`, error.problem)
      : error;
  }
  return asked;
}

// A property is asked of those models that have it, or that have all the names in it. It is refused if none does.
async function questionsFor(
  property: string,
  read: ReadFormula | undefined,
  models: NetModel[],
): Promise<[model: number, question: Question][]> {
  if (!read && isPropertyName(property)) {
    const having = [...models.keys()].filter((index) => propertyNames(models[index]).includes(property));
    if (having.length > 0) return having.map((index) => [index, { property }]);
    const names = [...new Set(models.flatMap(propertyNames))].join(", ");
    throw new InputError(`this model has no property ${quoted(property)}; choose from ${names}, or give a formula`);
  }
  const { lowerFormula } = await import("../../languages/properties/net-formula.js");
  const formula = read?.() ?? (await import("../../languages/properties/formula.js")).parseFormula(property);
  const failures: unknown[] = [];
  const questions = models.flatMap((model, index): [number, Question][] => {
    try {
      return [[index, { property, ...lowerFormula(formula, model) }]];
    } catch (error) {
      failures.push(error);
      return [];
    }
  });
  if (questions.length === 0) throw failures[0];
  return questions;
}

// A formula that fails in some state, say by dividing by zero, ends the search that it shares with the other properties.
async function checkTogetherOrApart(assignments: Assignment[], options: Options, context: Context): Promise<Outcome> {
  try {
    return await checkModels(assignments, options, context);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const singles = assignments.flatMap(({ model, questions }) =>
      questions.map((question) => ({ model, questions: [question] })),
    );
    const [{ model, questions }] = singles;
    if (singles.length === 1)
      return { results: [{ property: questions[0].property, scope: model.scope, error: error.problem }] };
    const outcomes: Outcome[] = [];
    for (const single of singles) outcomes.push(await checkTogetherOrApart([single], options, context));
    return mergeOutcomes(outcomes);
  }
}
