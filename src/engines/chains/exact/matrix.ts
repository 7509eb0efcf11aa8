import type { Budget } from "../../../base/budget.js";
import { startKernel } from "../../../runtime/kernel.js";
import { Workspace } from "../../../runtime/workspace.js";
import type { Piece } from "./build.js";
import type { StateSet } from "./sets.js";
import { Denominator } from "./ties.js";

/** The exports of assembly/chain-solver, where each is described. All arguments are addresses and counts. */
export interface SolverExports {
  eliminationEntries: WebAssembly.Global;
  eliminationWork: WebAssembly.Global;
  placeMatrix(states: number, rowStarts: number, targets: number, probabilities: number, rates: number): void;
  reverseEdges(starts: number, sources: number): void;
  searchBackwards(found: number, through: number, queue: number, edgesFound: number): void;
  findComponents(region: number, members: number, starts: number, marks: number, path: number): number;
  placeEquations(
    members: number,
    starts: number,
    values: number,
    rewards: number,
    longRun: boolean,
    places: number,
  ): void;
  solveSingles(first: number, end: number): number;
  selectComponent(component: number): number;
  extractSystem(starts: number, columns: number, weights: number, pairs: number, upperStarts: number): void;
  placeElimination(upper: number, spread: number, reducedPairs: number): void;
  eliminate(first: number, work: number): number;
  substitute(): void;
  sweep(iterates: number, isFirst: boolean): void;
  conclude(iterates: number, tolerance: number): number;
  packSlices(moving: number, count: number, places: number, rate: number, slices: number): void;
  advance(
    slices: number,
    count: number,
    from: number,
    to: number,
    sums: number,
    weight: number,
    signsOnly: boolean,
  ): number;
}

/** The rows of a matrix. Row s has the edges from rowStarts[s] up to rowStarts[s + 1]. */
export type Rows = Omit<Piece, "rowEnds"> & { rowStarts: Uint32Array };

/** The transition probabilities and exit rates of a chain, in the solver's memory. Close it after use. */
export class Matrix {
  readonly states: number;
  readonly edges: number;
  readonly workspace: Workspace;
  readonly kernel: SolverExports;
  /** The numerical methods that were used, and a bound on the relative error that they add to rounding. */
  methods = new Set<string>();
  relativeError = 0;
  denominator = new Denominator();
  /** Uniformisation that would take more multiplications than this gives up, unless it soon settles. */
  mostWork = Infinity;
  private readonly addresses: Record<keyof Rows, number>;

  constructor(
    pieces: Piece[],
    private readonly module: WebAssembly.Module,
    readonly budget: Budget,
  ) {
    const states = (this.states = pieces.reduce((sum, { rates }) => sum + rates.length, 0));
    const edges = (this.edges = pieces.reduce((sum, { targets }) => sum + targets.length, 0));
    const workspace = (this.workspace = new Workspace(budget));
    try {
      this.kernel = startKernel(module, workspace);
      const [rowStarts, targets, probabilities, rates] = [(states + 1) * 4, edges * 4, edges * 8, states * 8].map(
        (bytes) => workspace.allocate(bytes),
      );
      this.addresses = { rowStarts, targets, probabilities, rates };
      this.join(pieces);
      this.kernel.placeMatrix(states, rowStarts, targets, probabilities, rates);
      this.kernel.reverseEdges(workspace.allocate((states + 2) * 4), workspace.allocate(edges * 4));
    } catch (error) {
      workspace.close();
      throw error;
    }
  }

  /** Views that are valid until the workspace next allocates. */
  get rows(): Rows {
    const { workspace, addresses, states, edges } = this;
    return {
      rowStarts: workspace.view(Uint32Array, addresses.rowStarts, states + 1),
      rates: workspace.view(Float64Array, addresses.rates, states),
      targets: workspace.view(Uint32Array, addresses.targets, edges),
      probabilities: workspace.view(Float64Array, addresses.probabilities, edges),
    };
  }

  /** The states of `goal`, and those from which some path, or every path, leads there through states of `through`. */
  reaching(goal: StateSet, through: StateSet, paths: "some" | "every" = "some"): StateSet {
    const { workspace, states } = this;
    const found = workspace.put(goal);
    try {
      const counters = paths === "every" ? workspace.allocate(states * 4) : 0;
      this.kernel.searchBackwards(found, workspace.put(through), workspace.allocate(states * 4), counters);
      return workspace.view(Uint8Array, found, states).slice();
    } finally {
      workspace.freeFrom(found);
    }
  }

  /** Runs `work`, and then frees all that it allocated. */
  async withScratch<Value>(work: () => Promise<Value>): Promise<Value> {
    const mark = this.workspace.allocate(0);
    try {
      return await work();
    } finally {
      this.workspace.freeFrom(mark);
    }
  }

  /** Another matrix, whose methods count as this one's. */
  sibling(rows: Piece): Matrix {
    const matrix = new Matrix([rows], this.module, this.budget);
    matrix.methods = this.methods;
    matrix.denominator = this.denominator;
    return matrix;
  }

  close(): void {
    this.workspace.close();
  }

  private join(pieces: Piece[]): void {
    const { rowStarts, rates, targets, probabilities } = this.rows;
    let [state, edge] = [0, 0];
    for (const piece of pieces) {
      rates.set(piece.rates, state);
      targets.set(piece.targets, edge);
      probabilities.set(piece.probabilities, edge);
      for (let row = 0; row < piece.rowEnds.length; row++) rowStarts[++state] = edge + piece.rowEnds[row];
      edge += piece.targets.length;
    }
  }
}
