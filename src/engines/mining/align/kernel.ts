// The host of assembly/align: its memory, and one search at a time.
import { startKernel } from "../../../runtime/kernel.js";
import type { Context } from "../../../runtime/platform.js";
import { StateStore, type StoreExports } from "../../../runtime/state-store.js";
import { Workspace } from "../../../runtime/workspace.js";
import type { Net } from "../../nets/net.js";
import { Equation, type EquationExports } from "./equation.js";
import type { Labels } from "./labels.js";
import type { Structure } from "./structure.js";
import { writeTables } from "./tables.js";

interface Exports extends StoreExports, EquationExports {
  setNet(tables: number): void;
  placeStubbornSet(region: number): void;
  placeSuccessors(lists: number, listBytes: number, candidate: number, scratch: number): void;
  placeFrontier(nodes: number, heap: number, table: number, bits: number): void;
  intern(record: number): number;
  setTrace(trace: number, length: number, counts: number, margin: number): void;
  begin(marking: number, position: number, until: number, flags: number): void;
  advance(work: number, mostNodes: number, mostBound: number): number;
  writePath(path: number): number;
  goalCost(): number;
  visitedCount(): number;
  level: WebAssembly.Global;
  furthest: WebAssembly.Global;
}

/** In the kernel's order. */
const STATUSES = [
  "found",
  "exhausted",
  "paused",
  "bound passed",
  "too many states",
  "overflow",
  "needs nodes",
  "needs lists",
  "needs markings",
] as const;
export type Ending = Exclude<(typeof STATUSES)[number], "paused" | `needs ${string}`>;

/** The kernel's flags for each kind of search. `window` asks for whole numbers only where it ends. */
export const SEARCH = { dijkstra: 0, linear: 1, integer: 3, tree: 4, window: 9 };

export const INITIAL_MARKING = 0;
export const NO_LIMIT = 2 ** 31 - 1;
export const LONGEST_TRACE = 60_000;

const WORK_IN_SLICE = 50_000;
const NODE_BYTES = 32;
const FIRST_NODE_BITS = 13;

/** The way to a goal: each move, and the number of the marking after it. */
export interface Path {
  cost: number;
  moves: Int32Array;
  markings: Int32Array;
}

export class AlignmentKernel {
  readonly equation: Equation;
  private readonly store: StateStore;
  private readonly trace: number;
  private readonly counts: number;
  private readonly candidate: number;
  private readonly scratch: number;
  /** The most that one expansion can add. */
  private readonly margin: number;
  private lists = { address: 0, bytes: 0 };
  private frontier = { nodes: 0, heap: 0, bits: 0 };

  static async open(net: Net, labels: Labels, structure: Structure, context: Context): Promise<AlignmentKernel> {
    const module = await context.platform.loadKernel("align");
    const workspace = new Workspace(context.budget);
    try {
      const model =
        structure.condition || net.transitions.some(({ guard }) => guard)
          ? (await import("./conditions.js")).compileConditions(net, structure.condition, workspace)
          : { guardHolds: () => 1, isComplete: () => 1 };
      const exports = startKernel<Exports>(module, workspace, { model });
      exports.setNet(writeTables(workspace, net, labels, structure));
      return new AlignmentKernel(exports, workspace, context, net, labels);
    } catch (error) {
      workspace.close();
      throw error;
    }
  }

  private constructor(
    private readonly exports: Exports,
    readonly workspace: Workspace,
    private readonly context: Context,
    { places, transitions, initial }: Net,
    labels: Labels,
  ) {
    const edges = transitions.reduce((sum, { orSplit = [] }) => sum + 2 ** orSplit.length, 1);
    this.margin = edges * (1 + labels.replacements.length + labels.swaps.length);
    const keyWords = Math.max(1, Math.ceil(places.length / 4));
    const recordBytes = 8 * (keyWords + 1);
    this.equation = new Equation(exports, workspace, initial, (trace) => this.setTrace(trace));
    this.trace = workspace.allocate(4 * LONGEST_TRACE);
    this.counts = workspace.allocate(4 * (LONGEST_TRACE + Equation.mostRows(places.length, labels.names.length)));
    this.candidate = workspace.allocate(recordBytes);
    this.scratch = workspace.allocate(4 * transitions.reduce((most, { transfer = [] }) => most + transfer.length, 0));
    exports.placeStubbornSet(workspace.allocate(8 * transitions.length));
    this.growLists();
    this.growFrontier();
    this.store = new StateStore(exports, workspace, keyWords, recordBytes);
    workspace.view(Uint16Array, this.candidate, places.length).set(initial);
    exports.intern(this.candidate);
  }

  /** The states that the present search has made. */
  get states(): number {
    return this.exports.visitedCount();
  }

  /** What the present search has proved that every way to its goal costs at least, the rest of the trace included. */
  get level(): number {
    return this.exports.level.value;
  }

  /** The most events that the present search has explained. */
  get furthest(): number {
    return this.exports.furthest.value;
  }

  setTrace(labels: ArrayLike<number>): void {
    this.workspace.view(Int32Array, this.trace, labels.length).set(labels);
    this.exports.setTrace(this.trace, labels.length, this.counts, this.margin);
  }

  /** Starts a search that ends once the events before `until` are used or, if that is past the trace, on completion. */
  begin(marking: number, position: number, until: number, search: number): void {
    this.exports.begin(marking, position, until, search);
  }

  /** Searches on. After the ending "bound passed" or "too many states", it may be called again. */
  async run(mostStates: number, mostBound = NO_LIMIT): Promise<Ending> {
    const { budget } = this.context;
    for (;;) {
      const status = STATUSES[this.exports.advance(WORK_IN_SLICE, Math.max(0, mostStates), mostBound)];
      if (status === "paused") await budget.pause({ activity: "aligning a trace", done: this.states, unit: "states" });
      else if (status === "needs nodes") this.growFrontier();
      else if (status === "needs lists") this.growLists();
      else if (status === "needs markings") this.store.grow(budget);
      else return status;
    }
  }

  /** After the ending "found". */
  path(): Path {
    const length = this.exports.writePath(this.frontier.heap);
    const backwards = this.workspace.view(Int32Array, this.frontier.heap, 2 * length);
    const [moves, markings] = [new Int32Array(length), new Int32Array(length)];
    for (let step = 0; step < length; step++) {
      moves[length - 1 - step] = backwards[2 * step];
      markings[length - 1 - step] = backwards[2 * step + 1];
    }
    return { cost: this.exports.goalCost(), moves, markings };
  }

  private growLists(): void {
    const { address, bytes } = this.lists;
    const larger = Math.max(2 * bytes, 1 << 16);
    this.lists = { address: this.enlarged(address, bytes, larger), bytes: larger };
    this.exports.placeSuccessors(this.lists.address, larger, this.candidate, this.scratch);
  }

  private growFrontier(): void {
    const old = this.frontier;
    const bits = Math.max(old.bits + 1, FIRST_NODE_BITS);
    const enlarged = (address: number, itemBytes: number): number =>
      this.enlarged(address, itemBytes * 2 ** old.bits, itemBytes * 2 ** bits);
    this.frontier = { nodes: enlarged(old.nodes, NODE_BYTES), heap: enlarged(old.heap, 8), bits };
    this.exports.placeFrontier(this.frontier.nodes, this.frontier.heap, this.workspace.allocate(8 * 2 ** bits), bits);
  }

  private enlarged(address: number, bytes: number, newBytes: number): number {
    return address === 0 ? this.workspace.allocate(newBytes) : this.workspace.grow(address, bytes, newBytes);
  }
}
