// Rules for a task whose outputs are exactly the inputs of another task.
import { type Graph, type Node, remaining, type Routing } from "./graph.js";
import { MOST_ARCS, type Rule } from "./worklist.js";

/** Whether a condition leads from one task to one task, and is cancelled just when the first is. */
function isPrivate(condition: Node, opening: Node): boolean {
  return condition.inputs.size === 1 && condition.outputs.size === 1 && condition.sharesRegions(opening);
}

/** The task that joins all that this one splits, if the two can become one task. */
function closingOf(opening: Node): Node | undefined {
  const closing = opening.outputs.first.outputs.only;
  if (!closing || closing === opening || opening.cancels.size > 0 || !closing.sharesRegions(opening)) return undefined;
  if (closing.outputs.size + closing.cancels.size > MOST_ARCS || !opening.outputs.equals(closing.inputs))
    return undefined;
  return opening.outputs.every((condition) => isPrivate(condition, opening)) ? closing : undefined;
}

/** The opening task keeps its join, and takes over the split and the cancellation region of the closing one. */
function fuse(opening: Node, closing: Node, graph: Graph): true {
  const outputs = closing.outputs.all();
  const region = closing.cancels.all();
  for (const condition of opening.outputs.all()) graph.remove(condition, [opening]);
  graph.remove(closing, [opening], [opening]);
  opening.split = closing.split;
  for (const output of outputs) graph.link(opening, output);
  for (const cancelled of remaining(region)) graph.cancel(opening, cancelled);
  return true;
}

/** FAND and FXOR: a split and a join of the same kind. */
export function fuseBlock(routing: Routing): Rule["apply"] {
  return (opening, graph) => {
    const closing = opening.splitsAs(routing) ? closingOf(opening) : undefined;
    return closing !== undefined && closing.joinsAs(routing) && fuse(opening, closing, graph);
  };
}

const isOrJoin = (task: Node): boolean => task.join === "or" && task.inputs.size > 1;

/** FOR: any split, and an OR-join. It is right only if `isSingleThreaded` holds in the end. */
export function fuseOrBlock(opening: Node, graph: Graph): boolean {
  const closing = closingOf(opening);
  if (!closing || !isOrJoin(closing)) return false;
  // An inner OR-join would wait for a token to pass the outer one and come round again, while the outer waits for it.
  if (closing.onCycle && !opening.outputs.every((condition) => !condition.hidesOrJoin)) return false;
  opening.hidesOrJoin = true;
  return fuse(opening, closing, graph);
}

/** FIE: of the conditions from one task to an OR-join, two are enough. It is right on the same terms as FOR. */
export function thinOrJoinInputs(join: Node, graph: Graph): boolean {
  if (!isOrJoin(join) || join.inputs.size < 3) return false;
  const before = join.inputs.size;
  const kept = new Map<Node, Node[]>();
  for (const condition of join.inputs.all()) {
    if (!isPrivate(condition, join)) continue;
    const fellows = kept.get(condition.inputs.first) ?? [];
    if (fellows.length < 2) kept.set(condition.inputs.first, [...fellows, condition]);
    else graph.remove(condition, fellows);
  }
  return join.inputs.size < before;
}

/**
 * Whether a reduced net never has more than one token. An OR-join can merge two cases that are in its block at once,
 * and other OR-joins look ahead through it as if it multiplied tokens. No local condition rules out either. But a block
 * that was fused into such a net lies on a place invariant with one token, and then neither can matter.
 */
export function isSingleThreaded(graph: Graph): boolean {
  return remaining(graph.transitions).every((task) => task.splitsAs("xor") && !isOrJoin(task));
}
