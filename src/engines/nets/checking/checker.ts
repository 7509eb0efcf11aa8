import type { Passes } from "../../../base/budget.js";
import { InputError, LimitReached, resultOfFailure } from "../../../base/errors.js";
import type { Effort, Finding, Result, Verdict } from "../../../base/report.js";
import type { Context } from "../../../runtime/platform.js";
import type { Goal } from "../inquiry.js";
import type { NetModel } from "../model.js";
import { Portfolio, type Strategy } from "../portfolio.js";
import { type Claim, Claims, type Duty } from "./claims.js";
import { pumpingDooms } from "./doom.js";
import type { Findings } from "./findings.js";

/** A named property, or a formula that has been lowered to a goal. */
export interface Question {
  property: string;
  formula?: { goal: Goal; expected: boolean };
  /** Asks for the most tokens that these places hold together. A Checker does not take such a question. */
  boundOf?: number[];
}

interface Standing {
  verdict: Verdict;
  unmet: Duty[];
  /** Whether more work could add nothing. */
  isFinal: boolean;
  methods: string[];
}

/** Decides the questions about one model. They share one Portfolio, so a search that one began serves the next. */
export class Checker {
  private readonly claims = new Map<Question, Claim[]>();
  private readonly failures = new Map<Question, InputError | LimitReached>();
  private readonly pending: Set<Question>;
  private readonly claiming: Passes;
  private pumpingDooms = false;
  private portfolio?: Portfolio;
  private findings?: Findings;

  constructor(
    private readonly model: NetModel,
    questions: Question[],
    private readonly strategy: Strategy,
    private readonly context: Context,
  ) {
    this.pending = new Set(questions);
    this.claiming = this.makeClaims(questions);
  }

  get effort(): Effort[] {
    return (this.portfolio?.effort ?? []).map((effort) => ({ ...effort, scope: this.model.scope }));
  }

  /** Works on a question until it is settled or a limit is reached. Other questions may gain on the way. */
  async work(question: Question): Promise<void> {
    try {
      await this.context.budget.complete(this.claiming);
      if (!this.claims.has(question)) return;
      const portfolio = (this.portfolio ??= new Portfolio(
        this.model.net,
        goalsOf([...this.claims.values()].flat()),
        this.strategy,
        this.context,
      ));
      await portfolio.workUntil(() => {
        portfolio.narrowTo(goalsOf([...this.pending].flatMap((each) => this.openClaims(each))));
        return this.openClaims(question).length === 0;
      });
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      if (!(this.failures.get(question) instanceof InputError)) this.failures.set(question, error);
    } finally {
      this.pending.delete(question);
    }
  }

  /** Spends no more work on a question. */
  drop(question: Question): void {
    this.pending.delete(question);
  }

  /** The verdict on a question, without findings, if it is known by now. */
  verdictOn(question: Question): Result | undefined {
    const standings = this.claims.get(question)?.map((claim) => this.standingOf(claim));
    if (!standings) return undefined;
    const violated = standings.filter(({ verdict }) => verdict === "violated");
    if (violated.length === 0 && standings.some(({ verdict }) => verdict === "unknown")) return undefined;
    const methods = (violated.length > 0 ? violated : standings).flatMap((standing) => standing.methods);
    return {
      property: question.property,
      scope: this.model.scope,
      verdict: violated.length > 0 ? "violated" : "holds",
      ...(methods.length > 0 && { method: [...new Set(methods)].join("; ") }),
    };
  }

  /** The verdict with its findings, or else what stopped the `work` on this question. */
  async resultOf(question: Question): Promise<Result> {
    const { property, formula } = question;
    const result = this.verdictOn(question);
    if (!result) return { ...resultOfFailure(property, this.failures.get(question)), scope: this.model.scope };
    if (formula) return { ...result, witness: await (await this.openFindings()).witnessFor(formula.goal) };
    const findings = new Map<string, Finding>();
    for (const claim of this.claims.get(question)!) {
      const { verdict, unmet } = this.standingOf(claim);
      if (verdict !== "violated") continue;
      for (const finding of await (await this.openFindings()).of(claim, unmet)) findings.set(finding.message, finding);
    }
    return findings.size > 0 ? { ...result, findings: [...findings.values()] } : result;
  }

  async close(): Promise<void> {
    await this.portfolio?.close();
  }

  private *makeClaims(questions: Question[]): Passes {
    const { model } = this;
    const named = new Claims(model);
    for (const question of questions) {
      try {
        const { property, formula } = question;
        this.claims.set(question, formula ? [{ kind: "formula", duties: [formula] }] : yield* named.of(property));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.failures.set(question, error);
        this.pending.delete(question);
      }
    }
    this.pumpingDooms = model.completion !== undefined && pumpingDooms(model.net, model.completion);
  }

  private async openFindings(): Promise<Findings> {
    const completes = [...this.claims.values()].flat().find(({ kind }) => kind === "option-to-complete");
    const completing = completes?.duties.find(({ shortcut }) => !shortcut)?.goal;
    return (this.findings ??= new (await import("./findings.js")).Findings(this.model, this.portfolio!, completing));
  }

  // One violated claim settles a property, but a property that lists all its faults goes on until it has them.
  private openClaims(question: Question): Claim[] {
    const claims = this.claims.get(question)!;
    const standings = claims.map((claim) => this.standingOf(claim));
    if (claims.length > 1 && standings.some(({ verdict }) => verdict === "violated")) return [];
    return claims.filter((_, index) => !standings[index].isFinal);
  }

  private standingOf({ kind, duties, reportsAll }: Claim): Standing {
    const { portfolio } = this;
    if (!portfolio) return { verdict: "unknown", unmet: [], isFinal: false, methods: [] };
    const unmet: Duty[] = [];
    const methods = new Set<string>();
    let isOpen = false;
    for (const duty of duties) {
      const answer = portfolio.answerTo(duty.goal);
      const applies = duty.provided ? portfolio.answerTo(duty.provided)?.holds : true;
      if (answer && answer.holds !== duty.expected && applies) unmet.push(duty);
      else if (duty.shortcut) continue;
      else if (answer?.holds !== duty.expected && applies !== false) isOpen = true;
      else if (answer) methods.add(answer.method);
    }
    if (unmet.length > 0) {
      return {
        verdict: "violated",
        unmet,
        isFinal: !reportsAll || !isOpen,
        methods: [portfolio.answerTo(unmet[0].goal)!.method],
      };
    }
    if (isOpen && kind === "option-to-complete" && this.pumpingDooms && portfolio.pump) {
      return { verdict: "violated", unmet, isFinal: true, methods: ["a proof of unboundedness"] };
    }
    return { verdict: isOpen ? "unknown" : "holds", unmet, isFinal: !isOpen, methods: [...methods] };
  }
}

function goalsOf(claims: Claim[]): Goal[] {
  const duties = [...new Set(claims)].flatMap((claim) => claim.duties);
  return [...new Set(duties.flatMap(({ goal, provided }) => (provided ? [goal, provided] : [goal])))];
}
