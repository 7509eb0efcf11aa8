import { LimitReached } from "../../../base/errors.js";
import type { Finding, Witness } from "../../../base/report.js";
import { quoted } from "../../../base/wording.js";
import { DEADLOCK, holdsIn } from "../conditions.js";
import type { Goal } from "../inquiry.js";
import type { NetModel } from "../model.js";
import type { Run } from "../net.js";
import type { Portfolio } from "../portfolio.js";
import { lastMarking, witnessOf } from "../replay.js";
import type { Claim, Duty } from "./claims.js";
import { explain } from "./explain.js";

/** Writes the findings for the violated claims of one model. A fault that breaks several claims is told once. */
export class Findings {
  private readonly told = new Map<Claim | string, Finding[]>();

  /** `completing` is the goal of the option to complete, if that was asked. */
  constructor(
    private readonly model: NetModel,
    private readonly portfolio: Portfolio,
    private readonly completing: Goal | undefined,
  ) {}

  /** `unmet` is empty if a pump refuted the claim. */
  async of(claim: Claim, unmet: Duty[]): Promise<Finding[]> {
    if (!this.told.has(claim)) {
      const { scope } = this.model;
      const findings = await this.write(claim, unmet);
      this.told.set(claim, scope === undefined ? findings : findings.map((finding) => ({ ...finding, scope })));
    }
    return this.told.get(claim)!;
  }

  async witnessFor(goal: Goal): Promise<Witness | undefined> {
    const run = await this.runFor(goal);
    return run && witnessOf(this.model.net, run);
  }

  // A verdict stands even if there is no time or memory left to spell out its run.
  private async runFor(goal: Goal): Promise<Run | undefined> {
    try {
      return await this.portfolio.answerTo(goal)?.run?.();
    } catch (error) {
      if (error instanceof LimitReached) return undefined;
      throw error;
    }
  }

  private async write({ kind, reportsAll }: Claim, unmet: Duty[]): Promise<Finding[]> {
    const { model } = this;
    const [first] = unmet;
    switch (kind) {
      case "formula":
        return [];
      case "notation": {
        const findings: Finding[] = [];
        for (const { goal, finding } of reportsAll ? unmet : [first]) findings.push(finding!(await this.runFor(goal)));
        return findings;
      }
      case "no-dead-tasks":
        return explain(model, { kind: "dead-tasks", tasks: unmet.map(({ task }) => task!) });
      case "can-end":
        return [{ code: "no-end", severity: "error", message: "No run reaches the end.", elements: [] }];
      case "live": {
        const { id, name, line } = first.task!;
        const witness = await this.witnessFor(first.goal);
        const message = `${quoted(name)} can ${witness?.steps.length === 0 ? "never start" : "come to a point where it can never start again"}.`;
        return [{ code: "not-live", severity: "error", message, elements: [id], line, witness }];
      }
      default:
        return first ? this.ofRun(kind, first.goal) : this.ofPump();
    }
  }

  private async ofRun(claim: Claim["kind"], goal: Goal): Promise<Finding[]> {
    const { model, portfolio, completing } = this;
    const run = await this.runFor(goal);
    if (!run) return [];
    const marking = lastMarking(model.net, run);
    const isImproper =
      claim === "proper-completion" ||
      (model.completion?.final && holdsIn(portfolio.net, marking, model.completion.improper));
    const isStuck = (): boolean => claim === "no-deadlock" || holdsIn(portfolio.net, marking, DEADLOCK);
    const kind = claim === "safe" ? "unsafe" : isImproper ? "improper-completion" : isStuck() ? "deadlock" : "livelock";
    const isLost = completing && (kind === "deadlock" || kind === "livelock");
    const fatalStep = isLost ? portfolio.answerTo(goal)?.fatalStep?.(completing) : undefined;
    const fault = { kind, run, marking, fatalStep } as const;
    if (!this.told.has(kind)) this.told.set(kind, explain(model, fault));
    return claim === "no-deadlock" && kind !== "deadlock" ? explain(model, fault) : this.told.get(kind)!;
  }

  private ofPump(): Finding[] {
    const pump = this.portfolio.pump!;
    return explain(this.model, { kind: "unbounded", ...pump, marking: lastMarking(this.model.net, pump.run) });
  }
}
