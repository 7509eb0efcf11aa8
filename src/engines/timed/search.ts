// The host's side of the zones kernel.
import { InputError, LimitReached } from "../../base/errors.js";
import type { Effort } from "../../base/report.js";
import { grouped } from "../../base/wording.js";
import { startKernel } from "../../runtime/kernel.js";
import type { Context } from "../../runtime/platform.js";
import { StateStore, type StoreExports } from "../../runtime/state-store.js";
import { Workspace } from "../../runtime/workspace.js";
import { valueIn } from "./clauses.js";
import { ZoneGraph } from "./graph.js";
import type { Edge } from "./network.js";
import { type Inquiry, Plan } from "./plan.js";
import { Scale } from "./scale.js";
import { type LaneBytes, Tables, WAIVED } from "./tables.js";

interface Kernel extends StoreExports {
  prepare(tables: number): void;
  prepareKey(): void;
  addInitial(): void;
  search(nodes: number): number;
  createdCount(): number;
  keptCount(): number;
  bestNode(): number;
  largestMeasure(): number;
  nodeBeyond(): number;
  inspect(node: number): void;
  replayMoves(node: number): void;
  replayGoal(node: number): void;
  mayDelay(): number;
  entryOf(zone: number, left: number, right: number): number;
  edgesInHand(): number;
  guardInHand(): number;
  invariantInHand(): number;
}

/** What the searches for one property share. */
export interface Session extends Context {
  effort: Effort[];
  /** A limit on the zones of each search, for properties that are not worth more. */
  mostZones?: number;
}

/** The kernel's clock `left` minus its clock `right` is within a bound: 2c for "< c" and 2c + 1 for "<= c", in grains. */
export type Difference = [left: number, right: number, bound: number];

/** A discrete state, and the move that led to it. */
export interface Arrival {
  /** Empty at the start, and for a delay that reaches or leaves a threshold. */
  edges: Edge[];
  guard: Difference[];
  /** By variable. A clock holds the value that the move sets it to, or -1. */
  values: Int32Array;
  /** The invariant, with the sides of the thresholds last. */
  invariant: Difference[];
  delays: boolean;
}

export const AT_THRESHOLD = 1;
export const TOO_MANY_ZONES = "it takes a long search, which -p asks for";

const OUTCOME = { more: 0, done: 1, overflow: 2 };
const NODE_FIELD = { number: 0, parent: 1, ordinal: 2, record: 3, zone: 4 };
const MOST_INITIAL_STATES = 100_000;
const MILLISECONDS_A_SLICE = 4;
/** Slices of a fixed size make a limit on zones fall the same way on every machine. */
const NODES_A_COUNTED_SLICE = 256;

/** Runs a search in the narrowest lanes that hold its zones, and lets `read` look at it before its memory is freed. */
export async function withSearch<Value>(
  inquiry: Inquiry,
  session: Session,
  read: (search: Search) => Value,
): Promise<Value> {
  const started = performance.now();
  const module = await session.platform.loadKernel("zones");
  const plan = new Plan(inquiry);
  for (let narrowest: LaneBytes = 1; ;) {
    const workspace = new Workspace(session.budget);
    const graph = new ZoneGraph(session.budget);
    try {
      const search: Search = new Search(plan, module, workspace, graph, session, narrowest);
      if (await search.run()) {
        const seconds = (performance.now() - started) / 1000;
        session.effort.push({ method: "zones", seconds, states: search.zones, bytes: workspace.bytes });
        return read(search);
      }
      if (search.laneBytes === 4) throw new LimitReached("size", "a difference of two clocks does not fit in 30 bits");
      narrowest = search.laneBytes === 1 ? 2 : 4;
    } finally {
      workspace.close();
      graph.close();
    }
  }
}

/** One search. A node is the address of a symbolic state. */
export class Search {
  readonly scale: Scale;
  /** Filled only if moves are recorded. */
  readonly initialNodes: number[] = [];
  private readonly tables: Tables;
  private readonly kernel: Kernel;
  private view = new Int32Array();
  private onMove = (from: number, to: number, ordinal: number): void => this.recordMove(from, to, ordinal);
  private onPiece?: (zone: number) => void;

  constructor(
    readonly plan: Plan,
    module: WebAssembly.Module,
    private readonly workspace: Workspace,
    readonly graph: ZoneGraph,
    private readonly session: Session,
    narrowest: LaneBytes,
  ) {
    this.scale = new Scale(plan);
    this.tables = new Tables(plan, this.scale, workspace, narrowest);
    const host = {
      allocate: (bytes: number) => (session.budget.check(), workspace.allocate(bytes >>> 0)),
      growStore: () => store.grow(session.budget),
      showMove: (from: number, to: number, ordinal: number) => this.onMove(from, to, ordinal),
      showPiece: (zone: number) => this.onPiece?.(zone),
    };
    this.kernel = startKernel<Kernel>(module, workspace, { model: this.tables.program.start(workspace), host });
    this.kernel.prepare(this.tables.address);
    const store = new StateStore(this.kernel, workspace, this.tables.keyWords, 8 * this.tables.keyWords + 4);
    this.kernel.prepareKey();
  }

  get laneBytes(): LaneBytes {
    return this.tables.laneBytes;
  }

  /** The zones that no other one subsumes. */
  get zones(): number {
    return this.kernel.keptCount();
  }

  get discreteStates(): number {
    return this.kernel.storedCount();
  }

  /** The node that meets the goal, with the best measure if there is one. */
  get found(): number | undefined {
    return this.kernel.bestNode() || undefined;
  }

  /** At `found`: the term, or the bound on the clock, negated if the least is sought. */
  get measure(): number {
    return this.kernel.largestMeasure();
  }

  /** Returns false if the lanes were too narrow. */
  async run(): Promise<boolean> {
    const { budget, mostZones = Infinity } = this.session;
    this.addInitialStates();
    for (let slice = 16; ;) {
      const started = performance.now();
      const outcome = this.kernel.search(mostZones === Infinity ? slice : NODES_A_COUNTED_SLICE);
      if (outcome !== OUTCOME.more) return outcome === OUTCOME.done;
      if (this.discreteStates > (this.plan.inquiry.mostDiscreteStates ?? Infinity)) return true;
      const done = this.kernel.createdCount();
      if (done > mostZones) throw new LimitReached("size", TOO_MANY_ZONES);
      if (performance.now() - started < MILLISECONDS_A_SLICE) slice *= 2;
      await budget.pause({ activity: "exploring", done, unit: "zones" });
    }
  }

  /** Whether it left out no state as beyond the model. */
  get isComplete(): boolean {
    return this.kernel.nodeBeyond() === 0;
  }

  /** Equal for the nodes of one discrete state. */
  discreteStateOf(node: number): number {
    return this.field(node, NODE_FIELD.record);
  }

  /** Throws LimitReached if the search left out a state, so that what it did not find may still exist. */
  demandComplete(): void {
    const node = this.kernel.nodeBeyond();
    if (node === 0) return;
    const { values } = this.stateOf(node);
    const { reason } = this.plan.network.beyond!.find(({ condition }) => valueIn(condition, values))!;
    throw new LimitReached("size", reason);
  }

  /** The arrivals on the way from an initial state to a node. */
  pathTo(node: number): Arrival[] {
    const path: Arrival[] = [];
    let current = node;
    for (let parent; (parent = this.field(current, NODE_FIELD.parent)) !== 0; current = parent) {
      path.push(this.moveFrom(parent, this.field(current, NODE_FIELD.ordinal)));
    }
    return [this.stateOf(current), ...path.reverse()];
  }

  stateOf(node: number): Arrival {
    this.kernel.inspect(node);
    return { ...this.arrival(), edges: [], guard: [] };
  }

  moveFrom(node: number, wanted: number): Arrival {
    let move: Arrival | undefined;
    this.onMove = (_from, _to, ordinal) => void (ordinal === wanted && (move = this.arrival()));
    this.kernel.replayMoves(node);
    return move!;
  }

  movesFrom(node: number): Arrival[] {
    const moves: Arrival[] = [];
    this.onMove = () => void moves.push(this.arrival());
    this.kernel.replayMoves(node);
    return moves;
  }

  /** The bound on clock `left` minus clock `right` in a node's zone. */
  boundIn(node: number, left: number, right: number): number {
    return this.kernel.entryOf(this.field(node, NODE_FIELD.zone), left, right);
  }

  /** An invariant in two parts: that of the locations, and the sides of the thresholds. */
  ownAndSides({ invariant, values }: Arrival): [own: Difference[], sides: Difference[]] {
    const sides = this.plan.thresholds.reduce(
      (count, each) => count + (values[each.variable] === AT_THRESHOLD ? 2 : 1),
      0,
    );
    return [invariant.slice(0, invariant.length - sides), invariant.slice(invariant.length - sides)];
  }

  /** What must hold before a move sets its clocks, for some bounds to hold afterwards. */
  beforeSettings({ values }: Arrival, after: Difference[]): Difference[] {
    const valueOf = (clock: number): number => (clock === 0 ? -1 : values[this.plan.clocks[clock - 1]]);
    return after.map(([left, right, bound]) => {
      const shift = 2 * Math.max(valueOf(right), 0) - 2 * Math.max(valueOf(left), 0);
      return [valueOf(left) < 0 ? left : 0, valueOf(right) < 0 ? right : 0, bound + shift];
    });
  }

  /** Zones that together hold the valuations of a node that meet a goal. */
  goalPieces(node: number): Difference[][] {
    const clocks = Array.from({ length: this.plan.clocks.length + 1 }, (_, number) => number);
    const pieces: Difference[][] = [];
    this.onPiece = (zone) => {
      const all = clocks.flatMap((left) =>
        clocks.map((right): Difference => [left, right, this.kernel.entryOf(zone, left, right)]),
      );
      pieces.push(all.filter(([left, right, bound]) => left !== right && bound !== WAIVED));
    };
    this.kernel.replayGoal(node);
    return pieces;
  }

  // A view is emptied when the memory grows.
  private get words(): Int32Array {
    if (this.view.length === 0) this.view = new Int32Array(this.workspace.memory.buffer);
    return this.view;
  }

  private field(record: number, index: number): number {
    return this.words[(record >>> 2) + index];
  }

  private listAt(address: number, wordsEach = 1): Int32Array {
    const first = (address >>> 2) + 1;
    return this.words.subarray(first, first + wordsEach * this.field(address, 0));
  }

  private addInitialStates(): void {
    const { variables } = this.plan.network;
    const combinations = variables.reduce((product, { initial }) => product * initial.length, 1);
    if (combinations > MOST_INITIAL_STATES) {
      throw new InputError(`a model may have at most ${grouped(MOST_INITIAL_STATES)} initial states`);
    }
    for (let combination = 0; combination < combinations; combination++) {
      let rest = combination;
      variables.forEach(({ kind, initial }, index) => {
        this.words[(this.tables.state >>> 2) + index] = kind === "clock" ? -1 : initial[rest % initial.length];
        rest = Math.floor(rest / initial.length);
      });
      this.kernel.addInitial();
    }
    if (this.kernel.createdCount() === 0 && !this.plan.dropped) {
      throw new InputError("the initial state breaks an invariant, so the model has no run");
    }
  }

  private recordMove(from: number, to: number, ordinal: number): void {
    const { graph, plan } = this;
    if (from === 0) return void (to !== 0 && this.initialNodes.push(to));
    const [source, target] = [from, to].map((node) => (node === 0 ? -1 : this.field(node, NODE_FIELD.number)));
    graph.addArc(source, from, target, to, ordinal);
    for (const edge of this.listAt(this.kernel.edgesInHand())) graph.edges.push(this.field(edge, 0));
    const watched = plan.inquiry.watchedClock;
    if (watched !== undefined && this.field(this.tables.state, watched) >= 0) graph.settings.add(graph.arcs - 1);
  }

  private arrival(): Arrival {
    const differences = (address: number): Difference[] => {
      const words = this.listAt(address, 3);
      return Array.from({ length: words.length / 3 }, (_, at) => [words[3 * at], words[3 * at + 1], words[3 * at + 2]]);
    };
    const first = this.tables.state >>> 2;
    return {
      edges: Array.from(this.listAt(this.kernel.edgesInHand())).flatMap(
        (edge) => this.plan.edges[this.field(edge, 0)].edge ?? [],
      ),
      guard: differences(this.kernel.guardInHand()),
      values: this.words.slice(first, first + this.plan.network.variables.length),
      invariant: differences(this.kernel.invariantInHand()),
      delays: this.kernel.mayDelay() !== 0,
    };
  }
}
