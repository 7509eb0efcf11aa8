import type { Budget } from "../../../base/budget.js";
import { not } from "../../../base/expression.js";
import type { Progress } from "../../../base/options.js";
import type { Step } from "../../../base/report.js";
import { Workspace } from "../../../runtime/workspace.js";
import { type RunningChain, startChain } from "../compile/model.js";
import { earningRate, highestEarningRate, stateReward } from "../derived.js";
import type { StateSpace } from "../exact/state-space.js";
import { greatest } from "../filters.js";
import { rangeOf } from "../ranges.js";
import { stepTo, type Valuation } from "../steps.js";
import type { SamplingPlan } from "./plan.js";
import { maySkipLoops, startOnTables, stateFlags, type WalkExports } from "./tables.js";
import type { Tally } from "./tally.js";

/** The exports of assembly/chain-sampler, where each is described. */
interface SamplerExports
  extends
    WalkExports,
    Record<"pathsDone" | "enter" | "sum" | "squares" | "undecided" | "infinite", WebAssembly.Global> {
  placeOutcomes(address: number): void;
  placeWalkers(address: number): void;
  addMonitor(kind: number, from: number, to: number, success: number, failure: number, observation: number): void;
  placeTrapSearch(capacity: number, records: number, table: number, successors: number): void;
  startBlock(seed: number, firstPath: number, size: number, pathLength: number): void;
  samplePaths(work: number): number;
  tabledState(): number;
  summarise(monitor: number, paths: number): void;
  addToHistogram(monitor: number, paths: number, counts: number, bins: number, highest: number): void;
}

/** The most paths that are sampled at a time. */
export const BLOCK = 4096;
export const HISTOGRAM_BINS = 1024;
const MONITOR_KINDS = ["until", "next", "reach", "cumulative", "instant"];
const WALKER_BYTES = 24;
const STEPS_IN_A_SLICE = 100_000;
const TRAP_SEARCH_STATES = 1 << 14;

/** Samples the paths of a plan: from alias tables if it is given the chain's state space, else from the compiled chain. */
export class Sampler {
  /** For each quantity, a bound on its outcomes. It is Infinity if none is known. */
  readonly highest: number[];
  private readonly workspace: Workspace;
  private readonly kernel: SamplerExports;
  private readonly compiled?: RunningChain<SamplerExports>;
  private readonly outcomesAt: number;
  private readonly histogramAt: number;
  private readonly isTimed: boolean;
  private block = { first: 0, size: 0 };

  /** It takes over the state space, and closes that when it is closed itself. */
  constructor(
    readonly plan: SamplingPlan,
    readonly space: StateSpace | undefined,
    module: WebAssembly.Module,
    budget: Budget,
  ) {
    const { chain, quantities, starts } = plan;
    const workspace = (this.workspace = new Workspace(budget));
    const rewards = quantities.map((quantity) => {
      if (!("reward" in quantity)) return quantity.hold;
      const structure = chain.rewards[quantity.reward];
      return quantity.operator === "instant" ? stateReward(structure) : earningRate(chain, structure);
    });
    this.isTimed = chain.kind === "ctmc" && quantities.some(({ from, to }) => from > 0 || to < Infinity);
    let highestRate: (index: number, structure: number) => number;
    try {
      if (space) {
        const values = quantities.map((quantity, index) =>
          "reward" in quantity ? space.tabulate(rewards[index]) : undefined,
        );
        this.kernel = startOnTables(
          space,
          values,
          stateFlags(space, quantities),
          this.isTimed,
          module,
          workspace,
          {},
          maySkipLoops(plan),
        );
        highestRate = (index) => greatest(values[index]!);
      } else {
        const conditions = quantities.flatMap(({ goal, hold }) => [goal, not(hold)]);
        const observations = rewards.slice(0, quantities.findLastIndex((quantity) => "reward" in quantity) + 1);
        this.compiled = startChain(
          chain,
          starts,
          { steps: true, lists: true, conditions, observations },
          module,
          workspace,
        );
        this.kernel = this.compiled.kernel;
        this.prepareCompiled(this.compiled.program.layout.keyBytes);
        highestRate = (index, structure) =>
          quantities[index].operator === "instant"
            ? rangeOf(rewards[index], chain.variables).high
            : highestEarningRate(chain, chain.rewards[structure]);
      }
      this.kernel.placeWalkers(workspace.allocate(BLOCK * WALKER_BYTES));
      this.outcomesAt = workspace.allocate(quantities.length * BLOCK * 8);
      this.histogramAt = workspace.allocate(quantities.length * HISTOGRAM_BINS * 8);
    } catch (error) {
      this.close();
      throw error;
    }
    this.kernel.placeOutcomes(this.outcomesAt);
    this.highest = quantities.map((quantity, index) => {
      const { operator, from, to, negated } = quantity;
      const failure = operator === "reach" ? Infinity : Number(negated);
      this.kernel.addMonitor(MONITOR_KINDS.indexOf(operator), from, to, Number(!negated), failure, index);
      if (!("reward" in quantity) || operator === "reach") return operator === "reach" ? Infinity : 1;
      return to === 0 && operator === "cumulative"
        ? 0
        : highestRate(index, quantity.reward) * (operator === "instant" ? 1 : to);
    });
  }

  /** Samples up to BLOCK paths, from the one with the number `first` on. */
  async sample(first: number, size: number, budget: Budget, progress?: Progress): Promise<void> {
    this.start(first, size);
    for (let isDone = false; !isDone;) {
      isDone = this.work(STEPS_IN_A_SLICE);
      await budget.pause(progress && { ...progress, done: progress.done + this.kernel.pathsDone.value });
    }
  }

  /** A quantity's outcomes on the latest paths, with NaN for undecided ones. */
  outcomes(index: number): Float64Array {
    return this.workspace.view(Float64Array, this.outcomesAt + index * BLOCK * 8, this.block.size);
  }

  /** Sums up the latest paths for each quantity, and adds its bounded rewards to its histogram. */
  tallies(): Tally[] {
    const { kernel, block } = this;
    return this.plan.quantities.map((quantity, index) => {
      const isReward = "reward" in quantity;
      kernel.summarise(index, block.size);
      if (isReward && this.highest[index] < Infinity) {
        kernel.addToHistogram(
          index,
          block.size,
          this.histogramAt + index * HISTOGRAM_BINS * 8,
          HISTOGRAM_BINS,
          this.highest[index],
        );
      }
      const sum: number = kernel.sum.value;
      const firstWith = (outcome: number, exists: boolean): number | undefined =>
        exists && !isReward ? block.first + this.outcomes(index).indexOf(outcome) : undefined;
      return {
        sum,
        moments: { count: block.size, mean: sum / block.size, squares: kernel.squares.value },
        undecided: kernel.undecided.value,
        infinite: kernel.infinite.value,
        firsts: [firstWith(0, sum + kernel.undecided.value < block.size), firstWith(1, sum > 0)],
      };
    });
  }

  /** The histograms of all quantities, end to end. They start afresh. */
  takeHistograms(): Float64Array {
    const counts = this.workspace.view(Float64Array, this.histogramAt, this.plan.quantities.length * HISTOGRAM_BINS);
    const taken = counts.slice();
    counts.fill(0);
    return taken;
  }

  /** Repeats a path state by state, until it decides a quantity or has `mostStates` states. */
  replay(path: number, index: number, mostStates: number): { steps: Step[]; isWhole: boolean } {
    const { chain } = this.plan;
    const commands = chain.modules.flatMap((module) => module.commands);
    const steps: Step[] = [];
    let before: Valuation | undefined;
    this.start(path, 1);
    this.outcomes(index)[0] = -1;
    while (this.outcomes(index)[0] < 0 && steps.length < mostStates) {
      this.work(1);
      const values = this.compiled?.program.currentValues() ?? this.space!.valuesOf(this.kernel.tabledState());
      const action = before && this.compiled && commands[this.compiled.firedCommand()]?.action;
      steps.push({ ...stepTo(chain, values, before, action), ...(this.isTimed && { time: this.kernel.enter.value }) });
      before = values;
    }
    return { steps, isWhole: !(this.outcomes(index)[0] < 0) };
  }

  close(): void {
    this.workspace.close();
    this.space?.matrix.close();
  }

  private start(first: number, size: number): void {
    this.block = { first, size };
    this.kernel.startBlock(this.plan.seed, first, size, this.plan.pathLength);
  }

  private work(steps: number): boolean {
    const run = (): boolean => this.kernel.samplePaths(steps) !== 0;
    return this.compiled ? this.compiled.program.explaining(run) : run();
  }

  private prepareCompiled(keyBytes: number): void {
    const [records, table, successors] = [keyBytes, 8, keyBytes + 8].map((bytes) =>
      this.workspace.allocate(TRAP_SEARCH_STATES * bytes),
    );
    this.kernel.placeTrapSearch(TRAP_SEARCH_STATES, records, table, successors);
    this.kernel.placeWalk(this.isTimed, 0, 0);
  }
}
