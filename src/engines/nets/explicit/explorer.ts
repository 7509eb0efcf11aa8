import type { Expression } from "../../../base/expression.js";
import { assemble, startModel } from "../../../runtime/assemble.js";
import { startKernel } from "../../../runtime/kernel.js";
import type { Context } from "../../../runtime/platform.js";
import { StateStore, type StoreExports } from "../../../runtime/state-store.js";
import { Workspace } from "../../../runtime/workspace.js";
import type { Census, Slices } from "../inquiry.js";
import type { Firing, Marking, Net, Run } from "../net.js";
import { compileExaminer, wordsFor } from "./examine.js";
import { compileFiring } from "./firing.js";
import type { Layout } from "./layout.js";
import { awakeRows } from "./sleep.js";

/** The exports of assembly/explore. */
interface Kernel extends StoreExports {
  intern(record: number): number;
  placeNet(masks: number, transitionWords: number, maskWords: number, rules: number, words: number): void;
  placeSightings(unseen: number, firstSeen: number, recurring: number, firstLost: number): void;
  placeSearch(awake: number, sleeps: boolean, batch: number): void;
  advance(allowance: number, blockEnds: number): number;
  expandedCount(): number;
  edgeCount(): bigint;
  overflowingState(): number;
  findParent(state: number, block: number, step: number): void;
  hopeFrom(state: number, bit: number, marks: number, queue: number, capacity: number, scratch: number): number;
  startBottoms(marks: number, scratch: number): void;
  advanceBottoms(allowance: number, visits: number, capacity: number): number;
}

interface Model {
  mostInPlace: WebAssembly.Global;
  mostInMarking: WebAssembly.Global;
}

// These mirror the kernel.
const STATUSES = ["done", "more", "full", "overflow"] as const;
const HOPES = ["lost", "alive", "unknown"] as const;
const BLOCK = 128;
const BATCH = 256;
const VISIT_BYTES = 20;
const NEVER = 0xffffffff;

/** Instructions in a slice, and what one state costs beside being examined. */
const SLICE_COST = 4e7;
const STATE_COST = 100;
const FIRST_ALLOWANCE = 2048;
/** How many states one question about a fatal step may search. */
const MOST_STATES_FOR_HOPE = 200_000;

export interface Watches {
  /** Each gets a bit of the masks, after those of the transitions. */
  conditions: Expression[];
  /** The bits for which `firstLost` is wanted. */
  recurring: number[];
  /** Whether `census` is wanted. */
  counting: boolean;
}

/** The bit of the masks that stands for `conditions[index]`. A transition's bit is its number. */
export const conditionBit = (net: Net, index: number): number => 64 * wordsFor(net.transitions.length) + index;

/** A breadth-first search of a net in one Layout. States are numbered in the order found, which no Layout changes. */
export class Explorer {
  private readonly kernel: Kernel;
  private readonly model: Model;
  private readonly store: StateStore;
  private readonly fullAllowance: number;
  private readonly bits: number;
  private readonly regions: Record<"firstSeen" | "firstLost" | "blockEnds" | "scratch", number>;
  /** The number of states stored by the end of each block. */
  private readonly blockEnds: number[] = [];
  private allowance = FIRST_ALLOWANCE;
  closed = false;

  static async start(net: Net, layout: Layout, watches: Watches, context: Context): Promise<Explorer> {
    const module = await context.platform.loadKernel("explore");
    const workspace = new Workspace(context.budget);
    try {
      return new Explorer(net, layout, watches, module, workspace, context);
    } catch (error) {
      workspace.close();
      throw error;
    }
  }

  private constructor(
    private readonly net: Net,
    private readonly layout: Layout,
    { conditions, recurring, counting }: Watches,
    module: WebAssembly.Module,
    private readonly workspace: Workspace,
    private readonly context: Context,
  ) {
    const errors: Error[] = [];
    const examiner = compileExaminer(net, layout, conditions, { workspace, errors, counting });
    const firing = compileFiring(net, layout, workspace, errors);
    this.model = startModel(assemble(examiner.text + firing.text), workspace, errors);
    const kernel = (this.kernel = startKernel<Kernel>(module, workspace, { model: this.model }));
    this.fullAllowance = Math.ceil(SLICE_COST / (STATE_COST + examiner.cost));
    this.bits = 64 * examiner.maskWords;

    const recordBytes = 8 * layout.words + 2;
    const never = new Uint32Array(this.bits).fill(NEVER);
    const batch = workspace.allocate(BATCH * recordBytes + 8);
    const { rows, sleeps } = awakeRows(net);
    this.regions = {
      firstSeen: workspace.put(never),
      firstLost: workspace.put(never),
      blockEnds: workspace.allocate(4 * Math.ceil(this.fullAllowance / BLOCK)),
      scratch: workspace.allocate(8 * Math.max(2, layout.words, examiner.maskWords)),
    };
    const recurringBits = new Int32Array(this.bits / 32);
    for (const bit of recurring) recurringBits[bit >> 5] |= 1 << bit;
    const unseen = workspace.put(new Int32Array(this.bits / 32).fill(-1));
    kernel.placeNet(examiner.masks, wordsFor(net.transitions.length), examiner.maskWords, firing.rules, layout.words);
    kernel.placeSightings(unseen, this.regions.firstSeen, workspace.put(recurringBits), this.regions.firstLost);
    kernel.placeSearch(workspace.put(rows), sleeps, batch);
    this.store = new StateStore(kernel, workspace, layout.words, recordBytes);
    layout.add(workspace.view(BigUint64Array, batch, layout.words), net.initial.entries());
    kernel.intern(batch);
  }

  get states(): number {
    return this.store.count;
  }

  get bytes(): number {
    return this.store.bytes;
  }

  /** The state at which `advance` reported an overflow. */
  get overflowing(): number {
    return this.kernel.overflowingState();
  }

  /** Does one slice. The first ones are short, so that early answers come early. */
  advance(): "done" | "more" | "overflow" {
    const { kernel, workspace, regions, blockEnds } = this;
    const status = STATUSES[kernel.advance(Math.min(this.allowance, this.fullAllowance), regions.blockEnds)];
    const finished = Math.floor(kernel.expandedCount() / BLOCK) - blockEnds.length;
    blockEnds.push(...workspace.view(Uint32Array, regions.blockEnds, finished));
    if (status === "more") this.allowance *= 2;
    if (status !== "full") return status;
    this.store.grow(this.context.budget);
    return "more";
  }

  /** Looks for bottom components among the states expanded so far, which adds to `firstLost`. */
  async *findBottoms(): Slices {
    const { kernel, workspace } = this;
    const marks = workspace.allocate(4 * kernel.expandedCount());
    try {
      let capacity = 1024;
      let visits = workspace.allocate(capacity * VISIT_BYTES);
      kernel.startBottoms(marks, this.regions.scratch);
      for (let done = 0; ; done += this.fullAllowance) {
        const status = STATUSES[kernel.advanceBottoms(this.fullAllowance, visits, capacity)];
        if (status === "done") return;
        if (status === "more") {
          yield { activity: "looking for traps", done, unit: "steps" };
        } else {
          const larger = Math.min(2 * capacity, kernel.expandedCount() + 1);
          visits = workspace.grow(visits, capacity * VISIT_BYTES, larger * VISIT_BYTES);
          capacity = larger;
        }
      }
    } finally {
      if (!this.closed) workspace.freeFrom(marks);
    }
  }

  /** The first state found that has one of these bits. */
  firstSeen(bits: number[]): number | undefined {
    return this.firstOf(this.regions.firstSeen, bits);
  }

  /** The first state known from which no state with this bit can be reached. */
  firstLost(bit: number): number | undefined {
    return this.firstOf(this.regions.firstLost, [bit]);
  }

  private firstOf(region: number, bits: number[]): number | undefined {
    const states = this.workspace.view(Uint32Array, region, this.bits);
    const first = bits.reduce((least, bit) => Math.min(least, states[bit]), NEVER);
    return first === NEVER ? undefined : first;
  }

  markingAt(state: number): Marking {
    const { records, recordBytes } = this.store;
    const key = this.workspace.view(Uint8Array, records + state * recordBytes, 8 * this.layout.words).slice();
    return this.layout.unpack(new BigUint64Array(key.buffer));
  }

  /** A shortest run to a state, or undefined if it has more than `longest` steps. */
  runTo(state: number, longest = Infinity): Run | undefined {
    const firings: Firing[] = [];
    for (const { firing } of this.stepsBackFrom(state)) if (firings.push(firing) > longest) return undefined;
    return { firings: firings.reverse() };
  }

  /** For a state that has lost a bit, the index of the step of `runTo` that lost it, if that is quick to find. */
  fatalStep(state: number, bit: number): number | undefined {
    const { kernel, workspace } = this;
    const capacity = Math.min(this.states + 1, MOST_STATES_FOR_HOPE);
    if (workspace.bytesLeft < this.states + 8 * capacity) return undefined;
    const marks = workspace.allocate(this.states);
    const queue = workspace.allocate(4 * capacity);
    const steps = [...this.stepsBackFrom(state)];
    let hope = "lost";
    const fromEnd = steps.findIndex(({ parent }) => {
      hope = HOPES[kernel.hopeFrom(parent, bit, marks, queue, capacity, this.regions.scratch)];
      return hope !== "lost";
    });
    workspace.freeFrom(marks);
    return hope === "alive" ? steps.length - 1 - fromEnd : undefined;
  }

  private *stepsBackFrom(state: number): Generator<{ parent: number; firing: Firing }> {
    const { blockEnds, regions } = this;
    for (let child = state, block = blockEnds.length; child > 0;) {
      while (block > 0 && blockEnds[block - 1] > child) block--;
      this.kernel.findParent(child, block, regions.scratch);
      const [parent, transition, choice] = this.workspace.view(Uint32Array, regions.scratch, 3);
      const outputs = this.net.transitions[transition].orSplit?.filter((_, index) => (choice >> index) & 1);
      yield { parent, firing: { transition, ...(outputs && { outputs }) } };
      child = parent;
    }
  }

  census(): Census {
    const maxTokensInMarking = Number(this.model.mostInMarking.value);
    const maxTokensInPlace = Math.max(Number(this.model.mostInPlace.value), Math.min(1, maxTokensInMarking));
    return { states: BigInt(this.states), edges: this.kernel.edgeCount(), maxTokensInPlace, maxTokensInMarking };
  }

  close(): void {
    this.closed = true;
    this.workspace.close();
  }
}
