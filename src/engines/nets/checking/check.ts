import { InputError, LimitReached } from "../../../base/errors.js";
import type { Table } from "../../../base/figure.js";
import type { Effort, Outcome, Result } from "../../../base/report.js";
import type { Context } from "../../../runtime/platform.js";
import type { NetModel, Reduction } from "../model.js";
import type { NetOptions } from "../options.js";
import type { Strategy } from "../portfolio.js";
import { Checker, type Question } from "./checker.js";
import { IMPLIED_BY_SOUNDNESS } from "./claims.js";

export type CheckOptions = NetOptions & Strategy;

/** The questions about one model. */
export interface Assignment {
  model: NetModel;
  questions: Question[];
}

/** Decides named properties of one model within the time that is left, and explains their violations. */
export async function checkModel(
  model: NetModel,
  properties: string[],
  options: CheckOptions,
  context: Context,
): Promise<Outcome> {
  return checkModels([{ model, questions: properties.map((property) => ({ property })) }], options, context, false);
}

/** Decides questions about several models. With `timesEach`, each property gets the whole time limit, for all models together. */
export async function checkModels(
  assignments: Assignment[],
  options: CheckOptions,
  context: Context,
  timesEach = true,
): Promise<Outcome> {
  const cases = assignments.map((assignment) => new Case(assignment, options, context));
  const properties = new Set(assignments.flatMap(({ questions }) => questions.map(({ property }) => property)));
  const results: Result[] = [];
  try {
    // Small models go first, so that a hopeless one cannot use up their time.
    const bySize = cases.toSorted((a, b) => a.size - b.size);
    for (const property of properties) {
      if (timesEach) context.budget.restartClock();
      for (const each of bySize) await each.work(property);
    }
    if (timesEach) context.budget.restartClock();
    for (const property of properties) for (const each of cases) results.push(...(await each.resultsFor(property)));
    return { results, effort: cases.flatMap((each) => each.effort), figures: cases.flatMap((each) => each.figures) };
  } finally {
    for (const each of cases) await each.close();
  }
}

/** One model under way. A reduced model goes first: if it is sound, the original needs no search for all that implies. */
class Case {
  readonly size: number;
  readonly figures: Table[] = [];
  private readonly model: NetModel;
  private readonly questions: Question[];
  private readonly reducedEffort: Effort[] = [];
  private reducedResult?: Promise<Result | undefined>;
  private checker?: Checker;

  constructor(
    { model, questions }: Assignment,
    private readonly options: CheckOptions,
    private readonly context: Context,
  ) {
    this.model = model;
    this.questions = questions;
    this.size = model.net.places.length + model.net.transitions.length;
  }

  get effort(): Effort[] {
    return [...this.reducedEffort, ...(this.checker?.effort ?? [])];
  }

  async work(property: string): Promise<void> {
    const question = this.questions.find((each) => each.property === property);
    if (!question) return;
    const isSound = (await (this.reducedResult ??= this.checkReduced()))?.verdict === "holds";
    if (isSound && isImplied(question)) return;
    const open = this.questions.filter((each) => !(isSound && isImplied(each)));
    await (this.checker ??= new Checker(this.model, open, this.options, this.context)).work(question);
  }

  async resultsFor(property: string): Promise<Result[]> {
    const question = this.questions.find((each) => each.property === property);
    if (!question) return [];
    const result = await this.resultOf(question);
    return [this.model.qualify?.(result) ?? result];
  }

  private async resultOf(question: Question): Promise<Result> {
    const { property } = question;
    const reduced = await this.reducedResult;
    if (reduced?.verdict === "holds" && isImplied(question)) return { ...reduced, property };
    const result = await this.checker!.resultOf(question);
    return result.verdict === "unknown" && property === "sound" && reduced?.verdict === "violated" ? reduced : result;
  }

  async close(): Promise<void> {
    await this.checker?.close();
  }

  private async checkReduced(): Promise<Result | undefined> {
    const { model, options, context } = this;
    const { reduce = "both" } = options;
    if (!model.reduce || !model.completion || reduce === "none" || !this.questions.some(isImplied)) return undefined;
    const started = performance.now();
    const reduction = await model.reduce(reduce).catch((error: unknown) => {
      if (error instanceof LimitReached) return undefined;
      throw error;
    });
    if (!reduction?.rules.some(({ fired }) => fired > 0)) return undefined;
    this.reducedEffort.push({ method: "reduction", scope: model.scope, seconds: (performance.now() - started) / 1000 });
    this.figures.push(tableOf(reduction, model.scope));

    const sound = { property: "sound" };
    const checker = new Checker(reduction.model, [sound], options, context);
    try {
      await checker.work(sound);
      const { verdict, method } = await checker.resultOf(sound, false);
      return { ...sound, scope: model.scope, verdict, method: `reduction; ${method}` };
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    } finally {
      for (const effort of checker.effort)
        this.reducedEffort.push({ ...effort, scope: model.scope, method: `${effort.method} of the reduced net` });
      await checker.close();
    }
  }
}

const isImplied = ({ property, formula }: Question): boolean => !formula && IMPLIED_BY_SOUNDNESS.includes(property);

function tableOf({ rules }: Reduction, scope: string | undefined): Table {
  const rows = rules.filter(({ fired }) => fired > 0).map(({ rule, fired, removed }) => [rule, fired, removed]);
  return { kind: "table", title: "Reductions", scope, columns: ["rule", "times applied", "elements removed"], rows };
}
