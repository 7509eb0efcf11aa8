import { resultOfFailure } from "../../../base/errors.js";
import type { Effort, Outcome, Result } from "../../../base/report.js";
import type { Context } from "../../../runtime/platform.js";
import type { NetModel } from "../model.js";
import type { NetOptions } from "../options.js";
import type { Strategy } from "../portfolio.js";
import { Checker, type Question } from "./checker.js";
import { ReducedCheck } from "./reduced.js";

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
    if (timesEach) context.budget.grantGrace();
    for (const property of properties) for (const each of cases) results.push(...(await each.resultsFor(property)));
    return {
      results,
      effort: cases.flatMap((each) => each.effort),
      figures: cases.flatMap((each) => each.reduced.figures),
    };
  } finally {
    for (const each of cases) await each.close();
  }
}

/** One model under way. What holds of its reduced model needs no search of the original. */
class Case {
  readonly size: number;
  readonly reduced: ReducedCheck;
  private readonly model: NetModel;
  private readonly questions: Question[];
  private readonly bounds = new Map<Question, Result>();
  private checker?: Checker;

  constructor(
    { model, questions }: Assignment,
    private readonly options: CheckOptions,
    private readonly context: Context,
  ) {
    this.model = model;
    this.questions = questions;
    this.size = model.net.places.length + model.net.transitions.length;
    this.reduced = new ReducedCheck(model, questions, options, context);
  }

  get effort(): Effort[] {
    return [...this.reduced.effort, ...(this.checker?.effort ?? [])];
  }

  async work(property: string): Promise<void> {
    const question = this.questions.find((each) => each.property === property);
    if (!question) return;
    if (question.boundOf) return void this.bounds.set(question, await this.findBound(property, question.boundOf));
    await this.reduced.work(question);
    if (this.reduced.hasProved(question)) this.checker?.drop(question);
    else await this.openChecker().work(question);
  }

  async resultsFor(property: string): Promise<Result[]> {
    const question = this.questions.find((each) => each.property === property);
    if (!question) return [];
    const reduced = this.reduced.resultOf(question);
    const own =
      this.bounds.get(question) ?? (reduced?.verdict === "holds" ? reduced : await this.checker!.resultOf(question));
    const fallsBack = own.verdict === "unknown" && reduced;
    const result = fallsBack ? { ...reduced, findings: await this.reduced.deadTasks(question) } : own;
    return [this.model.qualify?.(result) ?? result];
  }

  async close(): Promise<void> {
    await this.reduced.close();
    await this.checker?.close();
  }

  private async findBound(property: string, places: number[]): Promise<Result> {
    const { net, scope } = this.model;
    try {
      const { boundOf } = await import("./bound.js");
      return { property, scope, ...(await boundOf(net, places, this.options, this.context)) };
    } catch (error) {
      return { ...resultOfFailure(property, error), scope };
    }
  }

  private openChecker(): Checker {
    const isOpen = (question: Question): boolean => !question.boundOf && !this.reduced.hasProved(question);
    return (this.checker ??= new Checker(this.model, this.questions.filter(isOpen), this.options, this.context));
  }
}
