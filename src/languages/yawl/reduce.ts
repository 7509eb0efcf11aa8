// Reduces a workflow by the YAWL rules, and its reset net by the reset rules.
import type { Passes } from "../../base/budget.js";
import { componentsOf } from "../../base/graph.js";
import { blocksOf } from "../../engines/nets/coverability/blocks.js";
import type { NetModel, Reduction } from "../../engines/nets/model.js";
import type { ReductionMode } from "../../engines/nets/options.js";
import { isSingleThreaded } from "../../engines/nets/reduction/blocks.js";
import { Graph, type Node, remaining } from "../../engines/nets/reduction/graph.js";
import { inheritedTasks, numbering, reduceNet } from "../../engines/nets/reduction/reduce-net.js";
import { OR_JOIN_RULES, yawlRules } from "../../engines/nets/reduction/rules.js";
import { applyRules } from "../../engines/nets/reduction/worklist.js";
import { lowerWorkflow } from "./lower.js";
import { INPUT, OUTPUT, successorsIn, type Workflow, type WorkflowTask } from "./workflow.js";

/** Each takes searches over all that comes before it, which soon cost more than the reset rules save. */
const MOST_BLOCKS_LOST = 8;

/** `model` is the lowering of `workflow`. */
export function* reduceBy(mode: ReductionMode, workflow: Workflow, model: NetModel): Passes<Reduction> {
  const first = mode === "yawl" || mode === "both" ? yield* reduceWorkflow(workflow, model) : { model, rules: [] };
  if (mode !== "reset" && mode !== "both") return first;
  yield;
  const second = yield* reduceNet(first.model);
  if (mode === "both" && (yield* losesBlocks(first.model, second.model))) return first;
  return { model: second.model, rules: [...first.rules, ...second.rules] };
}

// The reset rules fuse joins with the splits after them, which hides the blocks that OR-joins' guards are read from.
function* losesBlocks(before: NetModel, after: NetModel): Passes<boolean> {
  const orJoins = after.net.transitions.filter(({ orJoin }) => orJoin).length;
  if (orJoins <= MOST_BLOCKS_LOST) return false;
  return (yield* blocksOf(before.net)).awaited.size - (yield* blocksOf(after.net)).awaited.size > MOST_BLOCKS_LOST;
}

export function* reduceWorkflow(workflow: Workflow, model: NetModel, rules = yawlRules): Passes<Reduction> {
  const graph = yield* graphOf(workflow);
  if (!graph.isWorkflow(graph.places[INPUT], [graph.places[OUTPUT]])) return { model, rules: [] };
  const fired = yield* applyRules(graph, rules());
  if (fired.some(({ rule }) => OR_JOIN_RULES.includes(rule)) && !isSingleThreaded(graph)) {
    return yield* reduceWorkflow(workflow, model, () => rules().filter(({ name }) => !OR_JOIN_RULES.includes(name)));
  }
  return { model: fired.length === 0 ? model : modelOf(graph, workflow, model), rules: fired };
}

function* graphOf(workflow: Workflow): Passes<Graph> {
  const { conditions, tasks } = workflow;
  const graph = new Graph(conditions.length, tasks.length, true);
  const { places, transitions } = graph;
  places[INPUT].fixed = places[OUTPUT].fixed = true;
  yield;
  tasks.forEach((task, index) => {
    const node = transitions[index];
    node.join = task.join;
    node.split = task.split;
    for (const input of task.inputs) graph.link(places[input], node);
    for (const output of task.outputs) graph.link(node, places[output]);
    for (const condition of task.cancelledConditions) graph.cancel(node, places[condition]);
    for (const other of task.cancelledTasks) graph.cancel(node, transitions[other]);
  });
  yield;
  if (tasks.some(({ join }) => join === "or")) {
    // Flows alternate between conditions and tasks, so a task on a cycle shares a component with one of its inputs.
    const components = componentsOf(successorsIn(workflow));
    tasks.forEach(({ inputs }, index) => {
      transitions[index].onCycle = inputs.some((input) => components[input] === components[conditions.length + index]);
    });
    yield;
  }
  return graph;
}

function modelOf(graph: Graph, workflow: Workflow, original: NetModel): NetModel {
  const [places, transitions] = [remaining(graph.places), remaining(graph.transitions)];
  const numbersOf = numbering(places, transitions);
  const taskOf = ({ index, join, split, inputs, outputs, cancels }: Node): WorkflowTask => ({
    ...workflow.tasks[index],
    join,
    split,
    inputs: numbersOf(inputs.all()),
    outputs: numbersOf(outputs.all()),
    cancelledConditions: numbersOf(cancels.all().filter(({ isPlace }) => isPlace)),
    cancelledTasks: numbersOf(cancels.all().filter(({ isPlace }) => !isPlace)),
  });
  const conditions = places.map(({ index }) => ({ ...workflow.conditions[index], implicit: undefined }));
  const model = lowerWorkflow({ conditions, tasks: transitions.map(taskOf) });
  const startsOf = (heirs: Node[]): number[] => numbersOf(heirs).flatMap((heir) => model.tasks[heir].starts);
  return {
    ...model,
    scope: original.scope,
    tasks: inheritedTasks(original.tasks, graph.survivors(), startsOf),
  };
}
