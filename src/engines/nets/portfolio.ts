import { InputError, LimitReached } from "../../base/errors.js";
import type { Effort } from "../../base/report.js";
import { listed } from "../../base/wording.js";
import type { Context } from "../../runtime/platform.js";
import type { Answer, Goal, Inquiry, Method, Slices } from "./inquiry.js";
import { methods, scouts } from "./methods.js";
import { FEATURE_NAMES, featuresOf, type Net } from "./net.js";
import { areGuardsDear, guardOrJoins } from "./or-joins.js";
import type { Pump } from "./pump.js";
import { entriesFor, Turns } from "./turns.js";

export interface Strategy {
  /** Forces one method. */
  engine?: string;
  /** Gives up after this many slices. Unlike a time limit, that ends alike on every run. */
  mostTurns?: number;
}

/** Answers the goals of one net, by all methods that apply or by the one that is forced. */
export class Portfolio implements Inquiry {
  /** Set once the net is proved unbounded. */
  pump?: Pump;
  lacksGuards = true;
  private readonly answers = new Map<Goal, Answer>();
  private areGuardsDear?: boolean;
  private turnsTaken = 0;
  private wanted: Set<Goal>;
  private readonly turns: Turns<Method, void>;
  private readonly scouting: Turns<Method, void>;

  /** `net` is replaced by one whose OR-joins have their guards. */
  constructor(
    public net: Net,
    readonly goals: Goal[],
    private readonly strategy: Strategy,
    private readonly context: Context,
  ) {
    this.wanted = new Set(goals);
    const search = this.search.bind(this);
    this.turns = new Turns(entriesFor(methods, strategy.engine), search, context);
    this.scouting = new Turns(this.isAlone ? [] : scouts, search, context);
  }

  get effort(): Effort[] {
    return [...this.scouting.effort, ...this.turns.effort];
  }

  get isAlone(): boolean {
    return this.strategy.engine !== undefined;
  }

  isOpen(goal: Goal): boolean {
    return this.wanted.has(goal) && !this.answers.has(goal);
  }

  answer(goal: Goal, answer: Answer): void {
    if (!this.answers.has(goal)) this.answers.set(goal, answer);
  }

  answerTo(goal: Goal): Answer | undefined {
    return this.answers.get(goal);
  }

  notePump(pump: Pump): void {
    this.pump ??= pump;
    this.turns.isEndless = true;
  }

  /** Lets the methods drop all other goals. */
  narrowTo(goals: Goal[]): void {
    this.wanted = new Set(goals);
  }

  /** Works until `isEnough`, which is asked after each new answer. Throws LimitReached if the time runs out first, or the methods do. */
  async workUntil(isEnough: () => boolean): Promise<void> {
    for (let known = -1; ;) {
      const learnt = this.answers.size + Number(this.pump !== undefined);
      if (learnt > known && isEnough()) return;
      known = learnt;
      if (this.turnsTaken++ >= (this.strategy.mostTurns ?? Infinity))
        throw new LimitReached("size", "a brief search did not settle this");
      await (this.lacksGuards ? this.prepare() : this.turns.take());
    }
  }

  /** Frees all memory. No run can be had afterwards. */
  async close(): Promise<void> {
    await this.scouting.close();
    await this.turns.close();
  }

  private async prepare(): Promise<unknown> {
    this.context.budget.check();
    if (this.scouting.isRunning && (this.areGuardsDear ??= await areGuardsDear(this.net, this.context)))
      return this.scouting.take();
    this.net = await guardOrJoins(this.net, this.context);
    this.lacksGuards = false;
    return this.turns.take();
  }

  private async *search(method: Method, keep: Parameters<Method["search"]>[2]): Slices {
    const refused = [...featuresOf(this.net)].filter((feature) => !method.features.includes(feature));
    if (refused.length === 0) yield* method.search(this, this.context, keep);
    else if (this.strategy.engine && methods.filter(({ engine }) => engine === this.strategy.engine).length === 1) {
      throw new InputError(
        `the ${this.strategy.engine} engine does not take ${listed(
          refused.map((feature) => FEATURE_NAMES[feature]),
          "or",
        )}`,
      );
    }
  }
}
