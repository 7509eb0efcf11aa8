import type { Passes } from "../../../base/budget.js";
import type { Expression } from "../../../base/expression.js";
import type { Problem } from "../../../base/report.js";
import { assemble, startModel } from "../../../runtime/assemble.js";
import { startKernel } from "../../../runtime/kernel.js";
import type { Context } from "../../../runtime/platform.js";
import { StateStore } from "../../../runtime/state-store.js";
import { Workspace } from "../../../runtime/workspace.js";
import type { Census } from "../inquiry.js";
import type { Marking, Net } from "../net.js";
import { compileExaminer, type Examiner, wordsFor } from "./examine.js";
import { compileFiring } from "./firing.js";
import { BATCH, BLOCK, type Kernel, NEVER, STATUSES } from "./kernel.js";
import type { Layout } from "./layout.js";
import { Outboxes } from "./outboxes.js";
import { awakeRows } from "./sleep.js";
import { writeStubbornNodes } from "./stubborn-tables.js";

/** Instructions in a slice; what one state costs beside being examined; and how much dearer a stubborn set makes it. */
const SLICE_COST = 2e7;
const STATE_COST = 100;
const STUBBORN_FACTOR = 6;
/** What it costs to store a successor, and how much more for each of its words. */
const SUCCESSOR_COST = 40;
const WORD_COST = 10;
const FIRST_ALLOWANCE = 2048;
/** Shards take short slices, so that they keep each other supplied. */
const SHARD_ALLOWANCE = 16384;

const MOST_KEPT_MODULES = 200;
const LONGEST_KEPT_TEXT = 20_000;

/** What a search is to look for, and how. It is plain data. */
export interface Plan {
  /** Each gets a bit of the masks, after those of the transitions. */
  conditions?: Expression[];
  /** The bits for which `firstLost` is wanted. */
  recurring?: number[];
  /** Whether `census` is wanted. */
  counting?: boolean;
  /** Fires only stubborn sets: those that keep these conditions reachable or, if there is none, every deadlock. */
  stubborn?: Expression[];
  /** Makes this explorer one of so many, which starts with no state and whose successors go to outboxes. */
  shards?: number;
}

/** The bit of the masks that stands for `conditions[index]`. A transition's bit is its number. */
export const conditionBit = (net: Net, index: number): number => 64 * wordsFor(net.transitions.length) + index;

/** The most successors that one block of states can have. */
export function mostSuccessorsOfBlock({ transitions }: Net): number {
  return BLOCK * transitions.reduce((sum, { orSplit }) => sum + 2 ** (orSplit?.length ?? 1) - 1, 0);
}

/** A breadth-first search of a net in one Layout. States are numbered in the order found, which no Layout changes. */
export class Explorer {
  readonly kernel: Kernel;
  readonly store: StateStore;
  readonly outboxes?: Outboxes;
  /** The work of a full slice, in states and successors. */
  readonly allowance: number;
  /** Room for a state or for the masks. */
  readonly scratch: number;
  /** The number of states stored by the end of each block. */
  readonly blockEnds: number[] = [];
  closed = false;
  private readonly model: Compiled["model"];
  private readonly bits: number;
  private readonly regions: Record<"firstSeen" | "firstLost" | "blockEnds", number>;
  private nextAllowance = FIRST_ALLOWANCE;

  static async start(net: Net, layout: Layout, plan: Plan, context: Context): Promise<Explorer> {
    const module = await context.platform.loadKernel("explore");
    const workspace = new Workspace(context.budget);
    try {
      const compiled = await context.budget.complete(compile(net, layout, plan, workspace));
      return new Explorer(net, layout, plan, compiled, module, workspace);
    } catch (error) {
      workspace.close();
      throw error;
    }
  }

  private constructor(
    readonly net: Net,
    readonly layout: Layout,
    { recurring = [], stubborn, shards }: Plan,
    { examiner, rules, model }: Compiled,
    module: WebAssembly.Module,
    readonly workspace: Workspace,
  ) {
    this.model = model;
    const kernel = (this.kernel = startKernel<Kernel>(module, workspace, { model: this.model }));
    const transitionWords = wordsFor(net.transitions.length);
    kernel.placeNet(examiner.masks, transitionWords, examiner.maskWords, rules, layout.words);

    if (examiner.listed) kernel.placeLookups(...examiner.listed);

    const stateCost = (STATE_COST + examiner.cost) * (stubborn ? STUBBORN_FACTOR : 1);
    this.allowance = Math.min(Math.ceil(SLICE_COST / stateCost), shards ? SHARD_ALLOWANCE : Infinity);
    this.bits = 64 * examiner.maskWords;
    this.scratch = workspace.allocate(8 * Math.max(2, layout.words, examiner.maskWords));
    this.regions = this.placeSightings(recurring);

    const recordBytes = 8 * layout.words + 2;
    const batch = workspace.allocate(BATCH * recordBytes + 8);
    if (stubborn) {
      const nodes = writeStubbornNodes(net, layout, stubborn, workspace);
      kernel.placeStubborn(nodes, net.transitions.length, stubborn.length, workspace.allocate(4 * 8 * transitionWords));
      kernel.placeSearch(0, false, false, batch);
    } else {
      const { rows, sleeps } = awakeRows(net, !layout.data.isQuick);
      kernel.placeSearch(workspace.put(rows), sleeps, shards !== undefined && net.transitions.length < 256, batch);
    }
    if (shards) {
      this.outboxes = new Outboxes(workspace, shards, recordBytes * (1 + this.allowance + mostSuccessorsOfBlock(net)));
      kernel.placeOutboxes(shards, this.outboxes.ends);
    }
    this.store = new StateStore(kernel, workspace, layout.words, recordBytes);
    if (shards) return;
    layout.add(workspace.view(BigUint64Array, batch, layout.words), net.initial.entries());
    kernel.begin();
  }

  get states(): number {
    return this.store.count;
  }

  /** How many states have been found but not expanded. */
  get waiting(): number {
    return this.states - this.kernel.expandedCount();
  }

  /** The state at which `advance` reported an overflow. */
  get overflowing(): number {
    return this.kernel.overflowingState();
  }

  /** Does one slice. The first ones are short, so that early answers come early. After "full", the store must grow. */
  advance(): (typeof STATUSES)[number] {
    const { kernel, workspace, regions, blockEnds } = this;
    const allowance = Math.min(this.nextAllowance, this.allowance);
    const overrun = Math.ceil(SLICE_COST / (SUCCESSOR_COST + WORD_COST * this.layout.words));
    const status = STATUSES[kernel.advance(allowance, overrun, regions.blockEnds)];
    if (!this.outboxes) {
      const finished = Math.floor(kernel.expandedCount() / BLOCK) - blockEnds.length;
      blockEnds.push(...workspace.view(Uint32Array, regions.blockEnds, finished));
    }
    if (status === "more") this.nextAllowance *= 2;
    return status;
  }

  /** Copies of the records of the states expanded, and of the others that those led to: at first, the initial one. */
  records(): [expanded: Uint8Array, waiting: Uint8Array] {
    const { records, recordBytes } = this.store;
    const all = this.workspace.view(Uint8Array, records, this.kernel.reachedCount() * recordBytes);
    const middle = this.kernel.expandedCount() * recordBytes;
    return [all.slice(0, middle), all.slice(middle)];
  }

  /** The first state found that has one of these bits. */
  firstSeen(bits: number[]): number | undefined {
    return this.firstOf(this.regions.firstSeen, bits);
  }

  /** The first state known from which no state with this bit can be reached. */
  firstLost(bit: number): number | undefined {
    return this.firstOf(this.regions.firstLost, [bit]);
  }

  markingAt(state: number): Marking {
    const { records, recordBytes } = this.store;
    const key = this.workspace.view(Uint8Array, records + state * recordBytes, 8 * this.layout.words).slice();
    return this.layout.unpack(new BigUint64Array(key.buffer));
  }

  census(): Census & { bytes: number } {
    const maxTokensInMarking = Number(this.model.mostInMarking.value);
    const maxTokensInPlace = Math.max(Number(this.model.mostInPlace.value), Math.min(1, maxTokensInMarking));
    const edges = this.kernel.edgeCount();
    return { states: BigInt(this.states), edges, maxTokensInPlace, maxTokensInMarking, bytes: this.store.bytes };
  }

  close(): void {
    this.closed = true;
    this.workspace.close();
  }

  private placeSightings(recurring: number[]): Explorer["regions"] {
    const { workspace, bits } = this;
    const [firstSeen, firstLost] = [0, 1].map(() => workspace.put(new Uint32Array(bits).fill(NEVER)));
    const recurringBits = new Int32Array(bits / 32);
    for (const bit of recurring) recurringBits[bit >> 5] |= 1 << bit;
    const unseen = workspace.put(new Int32Array(bits / 32).fill(-1));
    this.kernel.placeSightings(unseen, firstSeen, workspace.put(recurringBits), firstLost);
    return { firstSeen, firstLost, blockEnds: workspace.allocate(4 * Math.ceil(this.allowance / BLOCK)) };
  }

  private firstOf(region: number, bits: number[]): number | undefined {
    const states = this.workspace.view(Uint32Array, region, this.bits);
    const first = bits.reduce((least, bit) => Math.min(least, states[bit]), NEVER);
    return first === NEVER ? undefined : first;
  }
}

interface Compiled {
  examiner: Examiner;
  rules: number;
  model: Record<"mostInPlace" | "mostInMarking", WebAssembly.Global>;
}

function* compile(
  net: Net,
  layout: Layout,
  { conditions = [], counting = false }: Plan,
  workspace: Workspace,
): Passes<Compiled> {
  const errors: Problem[] = [];
  const examiner = yield* compileExaminer(net, layout, conditions, { workspace, errors, counting });
  yield;
  const { rules, text } = compileFiring(net, layout, workspace, errors);
  yield;
  const model = startModel<Compiled["model"]>(moduleFor(examiner.text + text, layout), workspace, errors);
  yield;
  return { examiner, rules, model };
}

const keptModules = new Map<string, WebAssembly.Module>();

// In a quick layout the tables are data, so many small nets need the very same code.
function moduleFor(text: string, layout: Layout): WebAssembly.Module {
  if (!layout.data.isQuick || text.length > LONGEST_KEPT_TEXT) return assemble(text);
  if (keptModules.size === MOST_KEPT_MODULES) keptModules.clear();
  if (!keptModules.has(text)) keptModules.set(text, assemble(text));
  return keptModules.get(text)!;
}
