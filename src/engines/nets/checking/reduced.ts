import { InputError, LimitReached } from "../../../base/errors.js";
import type { Table } from "../../../base/figure.js";
import type { Effort, Result } from "../../../base/report.js";
import type { Context } from "../../../runtime/platform.js";
import type { NetModel } from "../model.js";
import type { NetOptions } from "../options.js";
import type { Strategy } from "../portfolio.js";
import { Checker, type Question } from "./checker.js";

/** For each property that reductions help with, the one that implies it when it holds of the reduced model. */
const PROXIES = new Map([
  ["sound", "sound"],
  ["weakly-sound", "sound"],
  ["proper-completion", "sound"],
  ["option-to-complete", "option-to-complete"],
  ["no-deadlock", "option-to-complete"],
  ["no-dead-tasks", "no-dead-tasks"],
  ["safe", "safe"],
]);
/** Those whose violation carries over as well. */
const KEPT_EXACTLY = new Set(["sound", "option-to-complete", "no-dead-tasks"]);

/** Decides what it can of a model's questions on its reduced model. It gives no findings: those need the original. */
export class ReducedCheck {
  readonly figures: Table[] = [];
  private readonly proxies = new Map<string, Question>();
  private readonly decided = new Map<Question, Result | undefined>();
  private readonly reducing: Effort[] = [];
  private opening?: Promise<void>;
  private checker?: Checker;

  constructor(
    private readonly model: NetModel,
    questions: Question[],
    private readonly options: NetOptions & Strategy,
    private readonly context: Context,
  ) {
    if (!model.reduce || !model.completion || options.reduce === "none") return;
    for (const { property } of questions) {
      const proxy = PROXIES.get(property);
      if (proxy) this.proxies.set(proxy, { property: proxy });
    }
  }

  get effort(): Effort[] {
    const searches = this.checker?.effort.map((effort) => ({
      ...effort,
      method: `${effort.method} of the reduced net`,
    }));
    return [...this.reducing, ...(searches ?? [])].map((effort) => ({ ...effort, scope: this.model.scope }));
  }

  hasDecided(question: Question): boolean {
    return this.decided.get(question)?.verdict === "holds";
  }

  /** The Result for the original model, if the reduced one proves it. */
  async decide(question: Question): Promise<Result | undefined> {
    if (!this.decided.has(question)) this.decided.set(question, await this.attempt(question));
    return this.decided.get(question);
  }

  async close(): Promise<void> {
    await this.checker?.close();
  }

  private async attempt({ property }: Question): Promise<Result | undefined> {
    const proxy = this.proxies.get(PROXIES.get(property) ?? "");
    if (!proxy) return undefined;
    try {
      await (this.opening ??= this.open());
      await this.checker?.work(proxy);
    } catch (error) {
      if (error instanceof InputError || error instanceof LimitReached) return undefined;
      throw error;
    }
    const { verdict, method } = (await this.checker?.resultOf(proxy, false)) ?? {};
    const carriesOver = verdict === "holds" || (verdict === "violated" && KEPT_EXACTLY.has(property));
    return carriesOver
      ? { property, scope: this.model.scope, verdict, method: `reduction${method ? `; ${method}` : ""}` }
      : undefined;
  }

  private async open(): Promise<void> {
    const { model, options, context } = this;
    const started = performance.now();
    const reduction = await model.reduce!(options.reduce ?? "both");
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
    this.checker = new Checker(reduction.model, [...this.proxies.values()], options, context);
  }
}
