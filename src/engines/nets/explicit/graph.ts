// Questions about the graph that an Explorer has stored. Its edges are not kept, but found again as needed.
import type { Slices } from "../inquiry.js";
import type { Firing, Run } from "../net.js";
import type { Explorer } from "./explorer.js";
import { HOPES, STATUSES, VISIT_BYTES } from "./kernel.js";

const FIRST_VISITS = 1024;
/** How many states one question about a fatal step may search. */
const MOST_STATES_FOR_HOPE = 200_000;

/** A shortest run to a state, or undefined if it has more than `longest` steps. */
export function runTo(explorer: Explorer, state: number, longest = Infinity): Run | undefined {
  const firings: Firing[] = [];
  for (const { firing } of stepsBackFrom(explorer, state)) if (firings.push(firing) > longest) return undefined;
  return { firings: firings.reverse() };
}

/** For a state that has lost a bit, the index of the step of `runTo` that lost it, if that is quick to find. */
export function fatalStep(explorer: Explorer, state: number, bit: number): number | undefined {
  const { kernel, workspace, states, scratch } = explorer;
  const capacity = Math.min(states + 1, MOST_STATES_FOR_HOPE);
  if (workspace.bytesLeft < 4 * capacity + states) return undefined;
  const queue = workspace.allocate(4 * capacity + states);
  const marks = queue + 4 * capacity;
  const steps = [...stepsBackFrom(explorer, state)];
  let hope = "lost";
  const fromEnd = steps.findIndex(({ parent }) => {
    hope = HOPES[kernel.hopeFrom(parent, bit, marks, queue, capacity, scratch)];
    return hope !== "lost";
  });
  workspace.freeFrom(queue);
  return hope === "alive" ? steps.length - 1 - fromEnd : undefined;
}

/** Looks for bottom components among the states expanded so far, which adds to what `firstLost` knows. */
export async function* findBottoms(explorer: Explorer): Slices {
  const { kernel, workspace, allowance } = explorer;
  const marks = workspace.allocate(4 * kernel.expandedCount());
  let capacity = FIRST_VISITS;
  let visits = workspace.allocate(capacity * VISIT_BYTES);
  kernel.startBottoms(marks, explorer.scratch);
  for (let done = 0; ;) {
    const status = STATUSES[kernel.advanceBottoms(allowance, visits, capacity)];
    if (status === "done") break;
    if (status === "more") {
      yield { activity: "looking for traps", done: (done += allowance), unit: "steps" };
    } else {
      const larger = Math.min(2 * capacity, kernel.expandedCount() + 1);
      visits = workspace.grow(visits, capacity * VISIT_BYTES, larger * VISIT_BYTES);
      capacity = larger;
    }
  }
  workspace.freeFrom(marks);
}

function* stepsBackFrom(explorer: Explorer, state: number): Generator<{ parent: number; firing: Firing }> {
  const { kernel, workspace, net, blockEnds, scratch } = explorer;
  for (let child = state, block = blockEnds.length; child > 0;) {
    while (block > 0 && blockEnds[block - 1] > child) block--;
    kernel.findParent(child, block, scratch);
    const [parent, transition, choice] = workspace.view(Uint32Array, scratch, 3);
    const outputs = net.transitions[transition].orSplit?.filter((_, index) => (choice >> index) & 1);
    yield { parent, firing: { transition, ...(outputs && { outputs }) } };
    child = parent;
  }
}
