// Rules that remove a loop which changes nothing.
import type { Graph, Node } from "./graph.js";
import { MOST_ARCS } from "./worklist.js";

/** The node that is both the only input and the only output of this one. */
function loopsThrough(node: Node): Node | undefined {
  const other = node.inputs.only;
  return other === node.outputs.only ? other : undefined;
}

/** ELT and ELTY: a transition that puts its token back. It can fire exactly if something else can mark its place. */
export function dropLoopTransition(transition: Node, graph: Graph): boolean {
  const place = loopsThrough(transition);
  if (!place || transition.cancels.size > 0 || place.inputs.size > MOST_ARCS) return false;
  // A token could otherwise hide from a cancellation in the running task, or be cancelled only there.
  if (graph.hasTasks && !transition.sharesRegions(place)) return false;
  const producers = place.inputs.all().filter((producer) => producer !== transition);
  graph.remove(transition, [place], producers);
  return true;
}

/** ELPY: a condition by which a task may choose to run again. */
export function dropLoopCondition(condition: Node, graph: Graph): boolean {
  const task = loopsThrough(condition);
  if (!task || task.inputs.size === 1 || task.outputs.size === 1) return false;
  if (task.join !== "xor" || task.split !== "xor" || task.cancels.size > 0 || !task.sharesRegions(condition))
    return false;
  graph.remove(condition, [task]);
  return true;
}
