import type { Passes } from "../../../base/budget.js";
import { InputError, LimitReached } from "../../../base/errors.js";
import type { Table } from "../../../base/figure.js";
import type { Effort, Finding, Result } from "../../../base/report.js";
import { listed, quoted } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import { enabled, holdsIn } from "../conditions.js";
import type { Fault, NetModel, Reduction } from "../model.js";
import { featuresOf } from "../net.js";
import type { NetOptions } from "../options.js";
import type { Strategy } from "../portfolio.js";
import { fire } from "../replay.js";
import { Checker, type Question } from "./checker.js";

/** The properties that a model has exactly if its reduced model does. */
const KEPT_EXACTLY = new Set(["sound", "option-to-complete", "no-dead-tasks"]);
/** Those that it has if its reduced model does. */
const INHERITED = new Set([...KEPT_EXACTLY, "weakly-sound", "proper-completion", "no-deadlock", "safe"]);

/** Decides what it can of a model's questions on its reduced model. It gives no run: that needs the original. */
export class ReducedCheck {
  readonly figures: Table[] = [];
  private readonly questions: Question[];
  private readonly reducing: Effort[] = [];
  private opening?: Passes;
  private checker?: Checker;
  private isTrivial = false;

  constructor(
    private readonly model: NetModel,
    questions: Question[],
    private readonly options: NetOptions & Strategy,
    private readonly context: Context,
  ) {
    const reduces = model.reduce && model.completion && options.reduce !== "none";
    this.questions = reduces ? questions.filter(({ property }) => INHERITED.has(property)) : [];
  }

  get effort(): Effort[] {
    const searches = this.checker?.effort.map((effort) => ({
      ...effort,
      method: `${effort.method} of the reduced net`,
    }));
    return [...this.reducing, ...(searches ?? [])].map((effort) => ({ ...effort, scope: this.model.scope }));
  }

  hasProved(question: Question): boolean {
    return this.resultOf(question)?.verdict === "holds";
  }

  /** A reduction that the time limit cuts short goes on with the next question. */
  async work(question: Question): Promise<void> {
    if (!this.questions.includes(question)) return;
    try {
      this.opening ??= this.open(await this.model.reduce!(this.options.reduce ?? "both"));
      await this.context.budget.complete(this.opening);
      await this.checker?.work(question);
    } catch (error) {
      if (!(error instanceof InputError || error instanceof LimitReached)) throw error;
    }
  }

  /** The Result for the original model, if the reduced one has proved it. */
  resultOf(question: Question): Result | undefined {
    if (!this.questions.includes(question)) return undefined;
    const { property } = question;
    if (this.isTrivial) return { property, scope: this.model.scope, verdict: "holds", method: "reduction" };
    const { verdict, method } = this.checker?.verdictOn(question) ?? {};
    const carriesOver = verdict === "holds" || (verdict === "violated" && KEPT_EXACTLY.has(property));
    return carriesOver
      ? { property, scope: this.model.scope, verdict, method: `reduction${method ? `; ${method}` : ""}` }
      : undefined;
  }

  /** For want of a search of the original: the dead tasks that stand for those of the reduced model. */
  async deadTasks(question: Question): Promise<Finding[] | undefined> {
    return question.property === "no-dead-tasks" ? (await this.checker!.resultOf(question)).findings : undefined;
  }

  async close(): Promise<void> {
    await this.checker?.close();
  }

  private *open(passes: Passes<Reduction>): Passes {
    const { model, options, context } = this;
    const started = performance.now();
    const reduction = yield* passes;
    const rows = reduction.rules
      .filter(({ fired }) => fired > 0)
      .map(({ rule, fired, removed }) => [rule, fired, removed]);
    if (rows.length === 0) return;
    this.reducing.push({ method: "reduction", seconds: (performance.now() - started) / 1000 });
    const columns = ["rule", "times applied", "elements removed"];
    this.figures.push({
      kind: "table",
      title: "Reductions",
      scope: model.scope,
      detail: options.reduce === undefined,
      columns,
      rows,
    });
    this.isTrivial = options.engine === undefined && isOneStep(reduction.model);
    if (!this.isTrivial) this.checker = new Checker({ ...reduction.model, explain }, this.questions, options, context);
  }
}

// The reduced model's tasks are the user's own, but its places and arcs are not, so no cause is told.
function explain(fault: Fault): Finding[] {
  const tasks = fault.kind === "dead-tasks" ? fault.tasks : [];
  const message = `${listed(tasks.map(({ name }) => quoted(name)))} can never start, and perhaps other tasks too.`;
  return [{ code: "dead-task", severity: "error", message, elements: tasks.map(({ id }) => id), line: tasks[0]?.line }];
}

/** Whether all that is left is one step from the start to the end, which has every inherited property. */
function isOneStep({ net, completion, tasks }: NetModel): boolean {
  if (net.transitions.length !== 1 || featuresOf(net).size > 0 || !holdsIn(net, net.initial, enabled(0))) return false;
  const after = fire(net, net.initial, { transition: 0 });
  return holdsIn(net, after, completion!.complete) && tasks.every(({ starts }) => starts.length > 0);
}
