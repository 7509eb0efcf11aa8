// The host's side of assembly/order.
import { startKernel } from "../../../runtime/kernel.js";
import type { Context } from "../../../runtime/platform.js";
import { Workspace } from "../../../runtime/workspace.js";
import type { Slices } from "../inquiry.js";

interface Kernel {
  begin(
    places: number,
    groups: number,
    starts: number,
    members: number,
    region: number,
    widths: number,
    seed: number,
  ): void;
  anneal(moves: number, temperature: number): void;
}

/** About 10 ms, in places and arcs looked at. */
const SLICE_EFFORT = 7_000_000;
const FIRST_TEMPERATURE = 0.01;

/** A better order than `start`, as far as that many slices can find one. `groups` holds the places of each transition. */
export async function* annealed(
  start: number[],
  groups: number[][],
  slices: number,
  context: Context,
): Slices<number[]> {
  const module = await context.platform.loadKernel("order");
  const workspace = new Workspace(context.budget);
  try {
    const kernel = startKernel<Kernel>(module, workspace);
    const members = Uint32Array.from(groups.flat());
    const starts = new Uint32Array(groups.length + 1);
    groups.forEach(({ length }, group) => (starts[group + 1] = starts[group] + length));
    const region = workspace.allocate(4 * start.length * Uint32Array.BYTES_PER_ELEMENT);
    const widths = workspace.allocate(starts.length * Float64Array.BYTES_PER_ELEMENT);
    workspace.view(Uint32Array, region, start.length).set(start);
    kernel.begin(start.length, groups.length, workspace.put(starts), workspace.put(members), region, widths, slices);
    const moves = Math.ceil(SLICE_EFFORT / (members.length + 3 * start.length));
    for (let done = 0; done < slices; done++) {
      kernel.anneal(moves, FIRST_TEMPERATURE * (1 - done / slices) ** 2);
      yield { activity: "ordering places", done, total: slices, unit: "rounds" };
    }
    return [...workspace.view(Uint32Array, region, start.length)];
  } finally {
    workspace.close();
  }
}
