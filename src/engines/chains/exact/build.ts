import { LimitReached } from "../../../base/errors.js";
import type { Expression } from "../../../base/expression.js";
import type { Context } from "../../../runtime/platform.js";
import { StateStore, type StoreExports } from "../../../runtime/state-store.js";
import { Workspace } from "../../../runtime/workspace.js";
import type { Chain, InitialState } from "../chain.js";
import { type ChainExports, startChain } from "../compile/model.js";

/** Consecutive rows of a transition matrix. `rowEnds` counts edges within the piece. */
export interface Piece {
  rowEnds: Uint32Array;
  rates: Float64Array;
  targets: Uint32Array;
  probabilities: Float64Array;
}

export interface Census {
  states: number;
  edges: number;
  deadlocks: number;
  /** The memory of the state store. */
  bytes: number;
}

export interface BuildRequest {
  /** They become the first states, in this order. */
  starts: InitialState[];
  /** States in which this holds are not expanded, and loop on themselves. */
  stopAt?: Expression;
  /** A larger chain raises a LimitReached of the kind "size". */
  mostStates?: number;
  mostEdges?: number;
  /** The views are valid only during the call. */
  onPiece?(piece: Piece): void;
  /** Receives the packed states, end to end. */
  onKeys?(keys: Int32Array): void;
}

interface BuilderExports extends ChainExports, StoreExports {
  expanded: WebAssembly.Global;
  deadlocks: WebAssembly.Global;
  pieceStates: WebAssembly.Global;
  pieceEdges: WebAssembly.Global;
  placePiece(
    capacity: number,
    successors: number,
    rowEnds: number,
    rates: number,
    targets: number,
    probabilities: number,
  ): void;
  buildPiece(): number;
}

const Status = { more: 0, done: 1, storeFull: 2, pieceTooSmall: 3 };
const FIRST_PIECE_EDGES = 1 << 14;

/** Visits every reachable state of a chain. */
export async function buildChain(chain: Chain, request: BuildRequest, { platform, budget }: Context): Promise<Census> {
  const { starts, stopAt, mostStates = Infinity, mostEdges = 2 ** 32 } = request;
  const workspace = new Workspace(budget);
  try {
    const model = { steps: false, lists: true, conditions: stopAt && [stopAt] };
    const module = await platform.loadKernel("chain-builder");
    const { kernel, program } = startChain<BuilderExports>(chain, starts, model, module, workspace);
    const { keyBytes } = program.layout;
    let capacity = FIRST_PIECE_EDGES;
    let readPiece = placePiece(kernel, workspace, capacity, keyBytes);
    const store = new StateStore(kernel, workspace, keyBytes / 8, keyBytes + 8);
    let edges = 0;
    for (let status = Status.more; status !== Status.done;) {
      status = program.explaining(kernel.buildPiece);
      edges += kernel.pieceEdges.value;
      if (store.count > mostStates || edges + (status === Status.pieceTooSmall ? capacity : 0) > mostEdges) {
        throw new LimitReached("size", "the chain is too large to build");
      }
      request.onPiece?.(readPiece());
      if (status === Status.storeFull) store.grow(budget);
      if (status === Status.pieceTooSmall) readPiece = placePiece(kernel, workspace, (capacity *= 4), keyBytes);
      await budget.pause({ activity: "building the chain", done: kernel.expanded.value, unit: "states" });
    }
    request.onKeys?.(keysOf(store, workspace));
    return { states: store.count, edges, deadlocks: kernel.deadlocks.value, bytes: store.bytes };
  } finally {
    workspace.close();
  }
}

function placePiece(kernel: BuilderExports, workspace: Workspace, capacity: number, keyBytes: number): () => Piece {
  const [successors, rowEnds, rates, targets, probabilities] = [keyBytes + 8, 4, 8, 4, 8].map((bytes) =>
    workspace.allocate(capacity * bytes),
  );
  kernel.placePiece(capacity, successors, rowEnds, rates, targets, probabilities);
  return () => ({
    rowEnds: workspace.view(Uint32Array, rowEnds, kernel.pieceStates.value),
    rates: workspace.view(Float64Array, rates, kernel.pieceStates.value),
    targets: workspace.view(Uint32Array, targets, kernel.pieceEdges.value),
    probabilities: workspace.view(Float64Array, probabilities, kernel.pieceEdges.value),
  });
}

function keysOf({ records, count, keyWords, recordBytes }: StateStore, workspace: Workspace): Int32Array {
  const [words, stride] = [keyWords * 2, recordBytes / 4];
  const stored = workspace.view(Int32Array, records, count * stride);
  const keys = new Int32Array(count * words);
  for (let state = 0; state < count; state++) {
    for (let word = 0; word < words; word++) keys[state * words + word] = stored[state * stride + word];
  }
  return keys;
}
