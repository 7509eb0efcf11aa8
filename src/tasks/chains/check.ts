import type { Expression } from "../../base/expression.js";
import type { Figure } from "../../base/figure.js";
import type { Effort, Outcome, Problem, Result } from "../../base/report.js";
import { seedFor } from "../../base/statistics/seed.js";
import { quoted } from "../../base/wording.js";
import type { Answer } from "../../engines/chains/answer.js";
import type { Chain } from "../../engines/chains/chain.js";
import { csvRow } from "../../languages/logs/csv-writer.js";
import type { Options } from "../../languages/options.js";
import { constantPoints, type Constants } from "../../languages/prism/constants.js";
import { PropertyScope } from "../../languages/prism/properties.js";
import type { Analysis } from "../analysis.js";
import { answerChains, type ChainJob, portable } from "./dispatch.js";
import { answerOfFailure } from "./engines.js";
import { propertyFile, type Question, questionsOf } from "./questions.js";
import { checkSettings } from "./settings.js";
import { describePoint, type SweepRow, sweepSeries, sweepTable } from "./sweep.js";

export const check: Analysis = async (contents, given, context) => {
  checkSettings(given);
  const points = constantPoints(given);
  const file = propertyFile(given);
  const first = await contents.chain!(points[0]);
  const questions = questionsOf(first, file, given);
  const options = {
    ...given,
    seed: seedFor(given),
    examples: points.length === 1 && (given.examples ?? questions.length === 1),
  };

  const answers = new Map<Constants, Answer[]>();
  const notes = { effort: [] as Effort[], warnings: new Map<string, Problem>() };
  const unused = unusedConstants(points[0], first, questions, given);
  const groups = groupedByModel(points, first);
  const refusals: (Answer | undefined)[][] = [];
  const jobFor = async (index: number): Promise<ChainJob> => {
    const chain = index === 0 ? first : await contents.chain!(groups[index][0]);
    const resolved = resolveAll(
      groups[index].map((point) => new PropertyScope(chain, file, point)),
      questions,
    );
    refusals[index] = resolved.refusals;
    return { chain, properties: resolved.properties, options: portable(options) };
  };
  let done = 0;
  for await (const output of answerChains(groups.length, jobFor, context)) {
    const answered = output.answers.reverse();
    const found = refusals[done].map((refusal) => refusal ?? answered.pop()!);
    for (const point of groups[done++]) answers.set(point, found.splice(0, questions.length));
    notes.effort.push(...output.effort);
    for (const warning of output.warnings) notes.warnings.set(warning.message, warning);
    if (given.signal?.aborted) break;
  }
  const rows = points.flatMap((point) => (answers.has(point) ? [{ point, answers: answers.get(point)! }] : []));
  const swept = [...points[0].keys()].filter((name) => points.some((point) => point.get(name) !== points[0].get(name)));
  return {
    ...(await present(rows, swept, questions, options)),
    effort: notes.effort,
    warnings: [...unused, ...notes.warnings.values()],
  };
};

function unusedConstants(point: Constants, { definitions }: Chain, questions: Question[], options: Options): Problem[] {
  const words = [options.properties, ...questions.map(({ text }) => text)].join(" ").match(/\w+/g) ?? [];
  const used = new Set([...words, ...definitions.map(({ name }) => name)]);
  return [...point.keys()]
    .filter((name) => !used.has(name))
    .map((name) => ({ message: `--const gives ${quoted(name)}, which neither the model nor a property uses` }));
}

// Points that differ only in the constants of properties share one chain, and its paths.
function groupedByModel(points: Constants[], { definitions }: Chain): Constants[][] {
  const names = definitions.map(({ name }) => name).filter((name) => points[0].has(name));
  const groups = new Map<string, Constants[]>();
  for (const point of points) {
    const key = describePoint(point, names);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(point);
  }
  return [...groups.values()];
}

// `refusals` has an entry for each question in each scope, and `properties` one for each that is not refused.
function resolveAll(
  scopes: PropertyScope[],
  questions: Question[],
): { properties: Expression[]; refusals: (Answer | undefined)[] } {
  const properties: Expression[] = [];
  const refusals = scopes.flatMap((scope) =>
    questions.map((question) => {
      try {
        return void properties.push(scope.resolve(question.syntax()));
      } catch (error) {
        return answerOfFailure(error);
      }
    }),
  );
  return { properties, refusals };
}

async function present(rows: SweepRow[], swept: string[], questions: Question[], options: Options): Promise<Outcome> {
  const properties = questions.map(({ text }) => text);
  const figures: Figure[] = [];
  const results = rows.flatMap(({ point, answers }) =>
    answers.map(({ examples = [], printed, ...answer }, index): Result => {
      if (printed)
        figures.push({
          ...printed,
          title: [printed.title, properties[index], describePoint(point, swept)].filter(Boolean).join(": "),
        });
      for (const { satisfies, isWhole, witness } of examples) {
        const title = `${isWhole ? "A path" : "The start of a path"} that counts ${satisfies ? "for" : "against"} ${properties[index]}`;
        figures.push({ kind: "trace", title, witness });
      }
      return {
        property: properties[index],
        ...(swept.length > 0 && { scope: describePoint(point, swept) }),
        ...answer,
      };
    }),
  );
  const table = sweepTable(swept, properties, rows);
  if (swept.length > 0) figures.push(table, ...sweepSeries(swept, properties, rows));
  await options.csv?.(
    [table.columns, ...table.rows].map((row) => csvRow(row.map((cell) => cell ?? undefined))).join(""),
  );
  return { results, figures };
}
