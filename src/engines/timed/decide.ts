// Decides a TCTL formula, and tells the evidence in the model's own names.
import { InputError, LimitReached } from "../../base/errors.js";
import { allOf, binary, type Expression, not, type TimeBound, variable } from "../../base/expression.js";
import type { Finding, Step, Witness } from "../../base/report.js";
import { constantOf } from "./clauses.js";
import { extreme } from "./extremes.js";
import { type Avoidance, avoidForEver, lateness, type Response } from "./liveness.js";
import type { Answer, TimedSystem } from "./model.js";
import { addClock, extensible, type Network } from "./network.js";
import type { TimedOptions } from "./options.js";
import type { Inquiry } from "./plan.js";
import { reach } from "./reach.js";
import type { TimedRun } from "./runs.js";
import type { Session } from "./search.js";

const AVOIDANCES: Record<NonNullable<Avoidance["how"]>, [code: string, message: string]> = {
  ends: ["never-reached", "a run can stop, or wait for ever, before the goal is reached"],
  loops: ["endless-loop", "a run can loop for ever without reaching the goal"],
  "stops time": ["time-stops", "a run can get into a loop in which time stands still, before the goal is reached"],
  "is late": ["deadline-missed", "the deadline can pass before the goal is reached"],
};

export async function decide(
  system: TimedSystem,
  query: Expression,
  options: TimedOptions,
  session: Session,
): Promise<Answer> {
  const { network, formula } = system.bind(query);
  return { ...(await new Decision(system, network, options, session).answer(formula)), method: "zones" };
}

class Decision {
  constructor(
    private readonly system: TimedSystem,
    private readonly network: Network,
    private readonly options: TimedOptions,
    private readonly session: Session,
  ) {}

  answer(formula: Expression): Promise<Answer> {
    const { operator: quantifier, operands } = formula as Expression & { kind: "query" };
    if (quantifier === "sup" || quantifier === "inf")
      return this.extreme(operands[0], operands[1], quantifier === "sup");
    const {
      operator,
      bound,
      operands: [first, second],
    } = operands[0] as Expression & { kind: "temporal" };
    if (bound) demandUsable(bound);
    if (operator === "-->") return this.eventually(first, second, bound);
    if (operator === "F")
      return quantifier === "E" ? this.possibly(first, bound) : this.eventually(undefined, first, bound);
    return quantifier === "A" ? this.invariantly(first, bound) : this.possiblyAlways(first, bound);
  }

  private async possibly(goal: Expression, bound?: TimeBound): Promise<Answer> {
    const run = await this.reachWithin(goal, bound);
    return run ? { verdict: "holds", witness: this.witness(run) } : { verdict: "violated" };
  }

  private async invariantly(condition: Expression, bound?: TimeBound): Promise<Answer> {
    const run = await this.reachWithin(not(condition), bound);
    if (run) return this.violation("counterexample", `the condition fails at ${this.moment(run.end)}`, run);
    const [left] = condition.kind === "binary" && condition.operator === "||" ? condition.operands : [];
    const premise = left?.kind === "unary" && left.operator === "!" ? left.operands[0] : undefined;
    return { verdict: "holds", ...withFindings(await this.vacuity(premise)) };
  }

  private async eventually(premise: Expression | undefined, goal: Expression, bound?: TimeBound): Promise<Answer> {
    const { run, how, ignoredZeno } = await this.avoid({ network: this.network, premise, goal }, bound);
    if (run) {
      const [code, message] = AVOIDANCES[how!];
      const hint =
        how === "is late" || how === "stops time" || this.options.fair
          ? ""
          : "; --fair leaves out runs that shun a possible step for ever";
      return this.violation(code, message + hint, run);
    }
    const zeno = warning(
      "zeno-ignored",
      "it holds only because runs with endlessly many steps in a bounded time do not count",
    );
    return { verdict: "holds", ...withFindings([...(ignoredZeno ? [zeno] : []), ...(await this.vacuity(premise))]) };
  }

  private async possiblyAlways(condition: Expression, bound?: TimeBound): Promise<Answer> {
    const { run } = await this.avoid({ network: this.network, goal: not(condition) }, bound);
    return run ? { verdict: "holds", witness: this.witness(run) } : { verdict: "violated" };
  }

  private async extreme(goal: Expression, of: Expression, greatest: boolean): Promise<Answer> {
    const found = await extreme({ network: this.network, goal }, of, greatest, this.session);
    if (!found) {
      const message = "no reachable state meets the condition, so there is no value";
      return { verdict: "violated", findings: [{ ...warning("unreachable", message), severity: "error" }] };
    }
    const { value, attained, run } = found;
    const unit = of.kind === "variable" && this.network.variables[of.index].kind === "clock" && this.system.unit;
    const details = { ...(unit && { unit }), ...(!attained && { attained }) };
    if (value === Infinity) return { value: "Infinity", witness: this.witness(run) };
    return { value, witness: this.witness(run), ...(Object.keys(details).length > 0 && { details }) };
  }

  private reachWithin(goal: Expression, bound?: TimeBound): Promise<TimedRun | undefined> {
    if (!bound) return this.reach({ network: this.network, goal });
    const { network, time } = withTime(this.network);
    return this.reach({ network, goal: allOf([goal, binary(bound.openTo ? "<" : "<=", time, bound.to!)]) });
  }

  private async reach(
    question: Pick<Inquiry, "network" | "dropped"> & { goal: Expression },
  ): Promise<TimedRun | undefined> {
    const run = await reach({ ...question, breadthFirst: this.options.trace === "shortest" }, this.session);
    if (!run || this.options.trace !== "fastest") return run;
    const { network, time } = withTime(question.network);
    return (await extreme({ ...question, network }, time, false, this.session))!.run;
  }

  private async avoid(response: Response, bound?: TimeBound): Promise<Avoidance> {
    const late = bound && (await this.reach(lateness(response, bound)));
    if (late) return { run: late, how: "is late" };
    const { fair = false, zeno, trace } = this.options;
    const countsZeno = zeno ? zeno === "count" : this.system.countsZeno;
    return avoidForEver(response, { fair, countsZeno, breadthFirst: trace !== undefined }, this.session);
  }

  private async vacuity(premise: Expression | undefined): Promise<Finding[]> {
    try {
      if (!premise || (await reach({ network: this.network, goal: premise }, this.session))) return [];
      return [warning("vacuous", "it holds only vacuously: its premise is never true")];
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      return [warning("vacuous", `it may hold only vacuously: ${error.message}`)];
    }
  }

  private violation(code: string, message: string, run: TimedRun): Answer {
    const witness = this.witness(run);
    const elements = [...new Set(witness.steps.flatMap(({ element }) => element ?? []).slice(-1))];
    return { verdict: "violated", findings: [{ code, severity: "error", message, elements, witness }] };
  }

  private moment(time: number): string {
    return `time ${Number(time.toPrecision(12))}${this.system.unit ? ` (${this.system.unit})` : ""}`;
  }

  private witness({ initial, steps, end, loopFrom }: TimedRun): Witness {
    const told = steps.map(({ edges, time, values }): Step | undefined => {
      const named = edges.filter(({ label }) => label !== "");
      if (named.length === 0) return undefined;
      const { element } = named[0];
      const label = named.map((edge) => edge.label).join(" & ");
      const minor = named.every((edge) => edge.minor);
      return { label, ...(element && { element }), ...(minor && { minor }), time, ...this.system.describe(values) };
    });
    const shown = told.filter((step) => step !== undefined);
    const stem = told.slice(0, loopFrom).filter((step) => step !== undefined).length;
    const waits = loopFrom === undefined ? end > (shown.at(-1)?.time ?? 0) : stem === shown.length;
    if (waits)
      shown.push({ label: "time passes", time: end, ...this.system.describe(steps.at(-1)?.values ?? initial) });
    const { tokens } = this.system.describe(initial);
    return { ...(tokens && { initial: tokens }), steps: shown, ...(loopFrom !== undefined && { loopFrom: stem }) };
  }
}

function demandUsable({ to, openTo }: TimeBound): void {
  const limit = constantOf(to!);
  if (limit === undefined) throw new InputError("a time bound must be a constant", to!.at);
  if (limit < 0 || (limit === 0 && openTo)) throw new InputError("no time lies within this bound", to!.at);
}

function withTime(original: Network): { network: Network; time: Expression } {
  const network = extensible(original);
  return { network, time: variable(addClock(network, "time")) };
}

function warning(code: string, message: string): Finding {
  return { code, severity: "warning", message, elements: [] };
}

function withFindings(findings: Finding[]): Pick<Answer, "findings"> {
  return findings.length > 0 ? { findings } : {};
}
