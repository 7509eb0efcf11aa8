// Chooses an engine for each property of one chain, and runs it.
import { InputError, LimitReached, resultOfFailure } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import type { Effort, Problem } from "../../base/report.js";
import { counted } from "../../base/wording.js";
import { type Answer, reported } from "../../engines/chains/answer.js";
import type { Chain, InitialState } from "../../engines/chains/chain.js";
import { answerExactly } from "../../engines/chains/exact/answer.js";
import type { Census } from "../../engines/chains/exact/build.js";
import { StateSpace } from "../../engines/chains/exact/state-space.js";
import { TooManySteps } from "../../engines/chains/exact/transient.js";
import { initialStates } from "../../engines/chains/initial.js";
import { DEFAULT_PATH_LENGTH } from "../../engines/chains/options.js";
import type { Query } from "../../engines/chains/path-formula.js";
import { MOST_QUANTITIES, type Quantity, quantityOf } from "../../engines/chains/sampling/plan.js";
import type { Options } from "../../languages/options.js";
import type { Context } from "../../runtime/platform.js";

/** Without `--engine`, a larger chain is sampled. Finding that out takes about a second. */
const SMALL_CHAIN = { mostStates: 1_500_000, mostEdges: 10_000_000 };
/** Multiplications of uniformisation. A fixed figure, since the choice of engine must not depend on the machine. */
const WORK_IN_A_SECOND = 8e8;

/** Answers properties of one chain. The chain is built at most once, so close it after use. */
export class Engines {
  readonly effort: Effort[] = [];
  readonly warnings: Problem[] = [];
  private space?: StateSpace;
  private starts?: InitialState[];
  private isLarge = false;
  /** Why the whole chain could not be built. */
  private failure?: Error;

  constructor(
    readonly chain: Chain,
    private readonly options: Options & { seed: number },
    private readonly context: Context,
  ) {}

  async answer(properties: Expression[]): Promise<Answer[]> {
    const answers = new Array<Answer>(properties.length);
    const sampled: number[] = [];
    for (const [index, property] of properties.entries()) {
      this.context.budget.restartClock();
      try {
        if (await this.shouldSample(property)) sampled.push(index);
        else answers[index] = await this.solve(property);
      } catch (error) {
        if (error instanceof TooManySteps && this.mayChoose(property)) sampled.push(index);
        else answers[index] = answerOfFailure(error);
      }
    }
    for (let first = 0; first < sampled.length; first += MOST_QUANTITIES) {
      const batch = sampled.slice(first, first + MOST_QUANTITIES);
      const found = await this.sample(batch.map((index) => properties[index] as Query));
      batch.forEach((index, place) => (answers[index] = found[place]));
    }
    return answers;
  }

  close(): void {
    this.space?.matrix.close();
  }

  private initial(): InitialState[] {
    return (this.starts ??= initialStates(this.chain, this.context.budget));
  }

  private hasOneStart(): boolean {
    return Array.isArray(this.chain.initial) || this.initial().length === 1;
  }

  /** Whether a property is open to both engines. */
  private mayChoose(property: Expression): boolean {
    return this.options.engine === undefined && this.hasOneStart() && typeof quantityOf(property) !== "string";
  }

  private async shouldSample(property: Expression): Promise<boolean> {
    const { engine, samples, width, method } = this.options;
    if (engine === "exact") return false;
    const quantity = this.hasOneStart()
      ? quantityOf(property)
      : "an init block of several states gives no distribution to sample";
    if (typeof quantity === "string") {
      if (engine === "sample") throw new InputError(`${quantity}; use --engine exact`);
      return false;
    }
    if (engine === "sample" || (samples ?? width ?? method) !== undefined) return true;
    try {
      if (!this.isLarge) await this.build(SMALL_CHAIN);
    } catch (error) {
      if (!(error instanceof LimitReached) || error.limit === "cancelled") throw error;
      this.isLarge = true;
    }
    return this.isLarge;
  }

  private async build(limits?: typeof SMALL_CHAIN): Promise<StateSpace> {
    if (this.space) return this.space;
    if (this.failure) throw this.failure;
    const started = performance.now();
    try {
      this.space = await StateSpace.build(this.chain, { starts: this.initial(), ...limits }, this.context);
    } catch (error) {
      if (!limits) this.failure = error as Error;
      throw error;
    }
    const { states, bytes } = this.space.census;
    this.effort.push({ method: "building the chain", seconds: secondsSince(started), states, bytes });
    this.warnings.push(...deadlockWarnings(this.space.census));
    return this.space;
  }

  private async solve(property: Expression): Promise<Answer> {
    const space = await this.build();
    const started = performance.now();
    space.matrix.mostWork = this.mayChoose(property) ? this.context.budget.seconds * WORK_IN_A_SECOND : Infinity;
    const answer = await answerExactly(space, property, this.options.examples ?? false);
    this.effort.push({ method: answer.method!, seconds: secondsSince(started) });
    return answer;
  }

  // A fault or a limit may be due to one of the queries alone, so each then gets its own paths and its own time.
  private async sample(queries: Query[]): Promise<Answer[]> {
    const { chain, options, context } = this;
    const { estimate } = await import("../../engines/chains/sampling/estimate.js");
    const quantities = queries.map((query) => quantityOf(query) as Quantity);
    const plan = {
      chain,
      starts: this.initial(),
      quantities,
      seed: options.seed,
      pathLength: options.pathLength ?? DEFAULT_PATH_LENGTH,
    };
    const started = performance.now();
    context.budget.restartClock();
    try {
      const { answers, method } = await estimate(
        plan,
        queries.map(({ threshold }) => threshold),
        options,
        context,
      );
      this.effort.push({ method, seconds: secondsSince(started) });
      return answers;
    } catch (error) {
      if (queries.length === 1) return [answerOfFailure(error)];
      const answers: Answer[] = [];
      for (const query of queries) answers.push(...(await this.sample([query])));
      const wasTimed = error instanceof LimitReached && error.limit === "time";
      return wasTimed ? answers.map(secondTry) : answers;
    }
  }
}

// Whether the shared paths were finished in time depended on their outcomes, so their error probability counts too.
function secondTry(answer: Answer): Answer {
  const confidence = answer.details?.confidence;
  if (typeof confidence !== "number") return answer;
  return { ...answer, details: { ...answer.details, confidence: reported(Math.max(0, 1 - 2 * (1 - confidence))) } };
}

export function answerOfFailure(failure: unknown): Answer {
  const { error, verdict, reason } = resultOfFailure("", failure);
  return error ? { error } : { verdict, reason };
}

export function deadlockWarnings({ deadlocks }: Census): Problem[] {
  if (deadlocks === 0) return [];
  return [{ message: `no command is enabled in ${counted(deadlocks, "state")}; a run that gets there stays there` }];
}

const secondsSince = (started: number): number => (performance.now() - started) / 1000;
