// The exact directly-follows relation of a chain, or of a net that was lowered to one.
import { LimitReached } from "../../../base/errors.js";
import { grouped } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import { StateStore, type StoreExports } from "../../../runtime/state-store.js";
import { Workspace } from "../../../runtime/workspace.js";
import { type ChainExports, startChain } from "../../chains/compile/model.js";
import { initialStates } from "../../chains/initial.js";
import type { ChainSimulation } from "../simulator.js";
import type { Allowed, Nodes } from "./behaviour.js";

interface Kernel extends ChainExports, StoreExports {
  placeSearch(
    relation: number,
    size: number,
    activities: number,
    successors: number,
    commands: number,
    room: number,
  ): void;
  search(mostRecords: number): number;
}

const Status = { more: 0, done: 1, storeFull: 2, tooManySuccessors: 3 };
const MOST_SUCCESSORS = 1 << 14;
const MOST_RECORDS = 5_000_000;
const RECORDS_IN_A_SLICE = 20_000;

export async function followsOf(simulation: ChainSimulation, nodes: Nodes, context: Context): Promise<Allowed> {
  const { chain, complete } = simulation;
  const { budget, platform } = context;
  const activities = Uint32Array.from(simulation.activities, (name) => (name === "" ? 0 : nodes.numberOf(name)));
  const size = nodes.names.length;
  const workspace = new Workspace(budget);
  try {
    const request = { steps: false, lists: true, conditions: [complete] };
    const module = await platform.loadKernel("follows");
    const { kernel, program } = startChain<Kernel>(chain, initialStates(chain, budget), request, module, workspace);
    const recordBytes = program.layout.keyBytes + 8;
    const relation = workspace.allocate(size * size);
    const [successors, commands] = [recordBytes, 4].map((bytes) => workspace.allocate(MOST_SUCCESSORS * bytes));
    kernel.placeSearch(relation, size, workspace.put(activities), successors, commands, MOST_SUCCESSORS);
    const store = new StateStore(kernel, workspace, recordBytes / 8, recordBytes);
    const incomplete = await exhaust(() => program.explaining(() => kernel.search(RECORDS_IN_A_SLICE)), store, context);
    const edges: Allowed["edges"] = [];
    workspace.view(Uint8Array, relation, size * size).forEach((follows, cell) => {
      if (follows) edges.push({ from: Math.floor(cell / size), to: cell % size });
    });
    return { edges, incomplete };
  } finally {
    workspace.close();
  }
}

/** Gives the reason if the search had to stop early. */
async function exhaust(slice: () => number, store: StateStore, { budget }: Context): Promise<string | undefined> {
  try {
    for (let status = slice(); status !== Status.done; status = slice()) {
      if (status === Status.tooManySuccessors) return `a state has more than ${grouped(MOST_SUCCESSORS)} successors`;
      if (store.count > MOST_RECORDS) return `the search stops at ${grouped(MOST_RECORDS)} states`;
      if (status === Status.storeFull) store.grow(budget);
      await budget.pause({ activity: "exploring the model", done: store.count, unit: "states" });
    }
    return undefined;
  } catch (error) {
    if (error instanceof LimitReached) return error.message;
    throw error;
  }
}
