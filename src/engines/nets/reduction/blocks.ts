// Rules for a task whose outputs are exactly the inputs of another task.
import { type Graph, type Node, remaining, type Routing } from "./graph.js";
import { MOST_ARCS, type Rule } from "./worklist.js";

/** Each costs a search of the reduced net. */
const MOST_BLOCKS_TRACED = 64;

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
 * Whether no OR-join is left, and at most one token is ever in or on its way to each block that lost one. An OR-join can
 * merge two cases that are in its block at once, and other OR-joins look ahead through it as if it multiplied tokens.
 * No local condition rules out either, but with one token neither can matter.
 */
export function isSingleThreaded(graph: Graph): boolean {
  const tasks = remaining(graph.transitions);
  if (tasks.some(isOrJoin)) return false;
  if (tasks.every((task) => task.splitsAs("xor"))) return true;
  const blocks = [...remaining(graph.places), ...tasks].filter(({ hidesOrJoin }) => hidesOrJoin);
  return blocks.length <= MOST_BLOCKS_TRACED && blocks.every(hasOneThread);
}

/** Whether no task can send two tokens toward a node at once. */
function hasOneThread(node: Node): boolean {
  const upstream = new Set([node]);
  for (const { inputs } of upstream) for (const input of inputs.all()) upstream.add(input);
  const forks = ({ isPlace, split, outputs }: Node): boolean =>
    !isPlace && split !== "xor" && outputs.all().filter((output) => upstream.has(output)).length > 1;
  return ![...upstream].some(forks);
}
