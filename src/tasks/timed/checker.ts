import { resultOfFailure } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import { checkChoice } from "../../base/option-checks.js";
import type { Effort, Outcome, Problem, Result } from "../../base/report.js";
import { listed } from "../../base/wording.js";
import { decide } from "../../engines/timed/decide.js";
import type { Answer, TimedModel, TimedSystem } from "../../engines/timed/model.js";
import { TIMED_CHOICES } from "../../engines/timed/options.js";
import { TOO_MANY_ZONES } from "../../engines/timed/search.js";
import type { Contents } from "../../languages/notation.js";
import type { Options } from "../../languages/options.js";
import { parseFormula } from "../../languages/properties/formula.js";
import type { Context } from "../../runtime/platform.js";

/** The most zones in a search that nobody asked for, or that another method may spare. */
const MOST_ZONES_AT_FIRST = 100_000;

/** Decides the formulas and named properties of one timed model. */
export class TimedChecker {
  private readonly effort: Effort[] = [];
  private system?: TimedSystem;

  constructor(
    private readonly contents: Contents,
    private readonly model: TimedModel,
    private readonly options: Options,
    private readonly context: Context,
  ) {
    for (const [name, choices] of Object.entries(TIMED_CHOICES)) {
      checkChoice(`--${name}`, options[name as keyof typeof TIMED_CHOICES], choices);
    }
  }

  async check(properties: string[]): Promise<Outcome> {
    const results: Result[] = [];
    for (const property of properties) {
      this.context.budget.restartClock();
      const result = await this.decideInFull(property);
      delete result.advice;
      results.push(result);
    }
    return this.outcome(results, []);
  }

  /** Spends little on each property, and leaves out with a warning those that it does not decide. */
  async checkExtras(properties: string[]): Promise<Outcome> {
    const results: Result[] = [];
    const warnings: Problem[] = [];
    for (const [index, property] of properties.entries()) {
      this.context.budget.restartClock();
      const result = await this.attempt(property, MOST_ZONES_AT_FIRST);
      if (isDecided(result)) {
        results.push(result);
        continue;
      }
      // The others would outgrow the limit too.
      const isTooLarge = result.reason === TOO_MANY_ZONES;
      const left = isTooLarge ? properties.slice(index) : [property];
      warnings.push({ message: `left out ${listed(left)}: ${result.reason ?? result.error!.message}` });
      if (isTooLarge) break;
    }
    return this.outcome(results, warnings);
  }

  // The untimed check takes far larger diagrams, so it gets its turn before a long search does.
  private async decideInFull(property: string): Promise<Result> {
    const first = await this.attempt(property, this.model.untimed && MOST_ZONES_AT_FIRST);
    if (isDecided(first)) return first;
    return (await this.withoutTime(property)) ?? (first.reason === TOO_MANY_ZONES ? this.attempt(property) : first);
  }

  private async attempt(property: string, mostZones?: number): Promise<Result> {
    const { model, options, context, effort } = this;
    const ask = async (formula: Expression): Promise<Answer> =>
      decide((this.system ??= await model.system()), formula, options, { ...context, effort, mostZones });
    try {
      const result = { property, ...(await (model.named?.get(property)?.(ask) ?? ask(parseFormula(property)))) };
      return (await model.qualify?.(result)) ?? result;
    } catch (error) {
      const failure = resultOfFailure(property, error);
      if (failure.reason === undefined || !(await model.widen?.(failure.reason))) return failure;
      this.system = undefined;
      return this.attempt(property, mostZones);
    }
  }

  // Time only removes runs, so what no untimed run reaches, no timed one does. A deadlock can be time's own doing.
  private async withoutTime(property: string): Promise<Result | undefined> {
    const { untimed, named } = this.model;
    if (!untimed || named?.has(property) || (untimed !== "same" && /\bdeadlock\b/.test(property))) return undefined;
    const { check } = await import("../nets/check.js");
    const options = { ...this.options, property: [property], properties: undefined };
    const result = (await check(this.contents, options, this.context)).results.find(({ scope }) => scope === undefined);
    const isUnreachable = result?.verdict === (property.trimStart().startsWith("E") ? "violated" : "holds");
    return result && isDecided(result) && (isUnreachable || untimed === "same") ? result : undefined;
  }

  private outcome(results: Result[], warnings: Problem[]): Outcome {
    const { fair, zeno } = this.options;
    const assumptions = [
      ...(this.system?.assumptions ?? []),
      ...(fair ? ["runs are fair: a step that is possible again and again, or for good, is taken"] : []),
      ...(zeno
        ? [`runs with endlessly many steps in a bounded time ${zeno === "count" ? "count" : "do not count"}`]
        : []),
    ];
    const figures = this.system?.figures;
    return {
      results,
      assumptions,
      figures,
      effort: totalOf(this.effort),
      warnings: [...(this.system?.warnings ?? []), ...warnings],
    };
  }
}

function isDecided({ verdict, error }: Result): boolean {
  return verdict !== "unknown" && error === undefined;
}

function totalOf(effort: Effort[]): Effort[] {
  const sum = (figure: "seconds" | "states"): number => effort.reduce((total, each) => total + each[figure]!, 0);
  const bytes = effort.reduce((most, each) => Math.max(most, each.bytes!), 0);
  return effort.length > 0 ? [{ method: "zones", seconds: sum("seconds"), states: sum("states"), bytes }] : [];
}
