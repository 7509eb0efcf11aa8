// The host's side of the marking equation, which assembly/align/equation.ts describes.
import { LimitReached } from "../../../base/errors.js";
import type { Workspace } from "../../../runtime/workspace.js";
import type { Marking } from "../../nets/net.js";

export interface EquationExports {
  equationBytes(splits: number): number;
  buildEquation(block: number, splits: number, splitCount: number, completes: boolean): void;
  assignEvents(splits: number): void;
  estimate(marking: number, position: number, pending: number, cutoff: number, inIntegers: boolean): number;
  saveSnapshot(snapshot: number): void;
  restoreSnapshot(snapshot: number): void;
  weightInRefutation(row: number): number;
}

const MOST_SPLITS = 6;
const LARGEST_PROGRAM_BYTES = 32 * 2 ** 20;
/** The program, its solution for the empty trace, and the snapshot that branch and bound takes. */
const COPIES = 3;
const FIRST_SOLUTION = 1;

export class Equation {
  private unsplit = 0;
  private split = 0;
  private splits = 0;
  private marking = 0;
  private isSplit = false;
  private completes?: boolean;
  private isSolvable = true;

  static mostRows(places: number, labels: number): number {
    return (MOST_SPLITS + 1) * (places + labels + 1);
  }

  constructor(
    private readonly kernel: EquationExports,
    private readonly workspace: Workspace,
    private readonly initial: Marking,
    private readonly setTrace: (labels: ArrayLike<number>) => void,
  ) {}

  /** Whether the program with this many split events is small enough to solve. */
  allows(splits: number): boolean {
    return splits <= MOST_SPLITS && this.kernel.equationBytes(splits) <= LARGEST_PROGRAM_BYTES;
  }

  /**
   * Readies the program for a trace. Each trace starts from the same tableau, so that rounding errors do not pile up
   * and no alignment depends on the traces before it.
   */
  prepare(trace: Int32Array, completes: boolean): void {
    if (this.completes !== completes) this.solveFirst(completes);
    else if (this.isSplit) this.kernel.buildEquation(this.unsplit, this.splits, 0, completes);
    this.isSplit = false;
    this.kernel.restoreSnapshot(FIRST_SOLUTION);
    this.setTrace(trace);
    this.kernel.assignEvents(this.splits);
  }

  /** Extends the prepared program by split events at these positions. */
  splitAt(positions: number[]): void {
    let most = MOST_SPLITS;
    while (!this.allows(most)) most--;
    this.split ||= this.workspace.allocate(this.kernel.equationBytes(most));
    this.workspace
      .view(Int32Array, this.splits, positions.length)
      .set(positions.toSorted((left, right) => left - right));
    this.kernel.buildEquation(this.split, this.splits, positions.length, true);
    this.kernel.assignEvents(this.splits);
    this.isSplit = true;
  }

  /** If no real numbers of firings complete the net: weights for its places that show it, up to their sign. */
  refutation(): number[] | undefined {
    this.solveFirst(true);
    return this.isSolvable ? undefined : this.initial.map((_, place) => this.kernel.weightInRefutation(place));
  }

  private solveFirst(completes: boolean): void {
    const { kernel, workspace, initial } = this;
    if (!this.allows(0)) {
      throw new LimitReached("size", "the net is too large for the marking equation; use --replayer auto or dijkstra");
    }
    this.unsplit ||= workspace.allocate(COPIES * kernel.equationBytes(0));
    this.splits ||= workspace.allocate(4 * MOST_SPLITS);
    this.marking ||= workspace.put(Uint16Array.from(initial));
    this.setTrace([]);
    kernel.buildEquation(this.unsplit, this.splits, 0, completes);
    kernel.assignEvents(this.splits);
    this.isSolvable = kernel.estimate(this.marking, 0, -1, Infinity, false) < Infinity;
    kernel.saveSnapshot(FIRST_SOLUTION);
    this.completes = completes;
    this.isSplit = false;
  }
}
