// A workflow as a reset net (Wynn et al., "Business process verification - finally a reality!", 2009). Each condition is
// a place, and each task has a busy place between the transitions that start it and those that end it.
import { completionAt, singleToken } from "../../engines/nets/final-marking.js";
import type { NetModel, Task } from "../../engines/nets/model.js";
import type { Arc, Net, Place, Transition } from "../../engines/nets/net.js";
import { placeResolver, SOUNDNESS } from "../nets/plain-model.js";
import { INPUT, OUTPUT, type Workflow, type WorkflowTask } from "./workflow.js";

/** The place that holds a token while a task runs. Conditions keep their own numbers. */
export function busyPlace({ conditions }: Workflow, task: number): number {
  return conditions.length + task;
}

export function lowerWorkflow(workflow: Workflow): NetModel {
  const busy = workflow.tasks.map(({ id, name, line, column }): Place => ({ id, name, line, column, element: id }));
  const places = [...workflow.conditions, ...busy];
  const transitions: Transition[] = [];
  const tasks = workflow.tasks.map((task, index): Task => {
    const starts = startsOf(workflow, task, busyPlace(workflow, index)).map((start) => transitions.push(start) - 1);
    for (const end of endsOf(workflow, task, busyPlace(workflow, index))) transitions.push(end);
    return { id: task.id, name: task.name, line: task.line, column: task.column, starts };
  });
  const net: Net = { places, transitions, initial: singleToken({ places }, INPUT) };
  const completion = completionAt(singleToken(net, OUTPUT));
  return { net, completion, tasks, usual: SOUNDNESS, resolve: placeResolver(net), restsWhenComplete: true };
}

const arcs = (places: number[]): Arc[] => places.map((place) => ({ place, weight: 1 }));

function startsOf({ conditions }: Workflow, task: WorkflowTask, busy: number): Transition[] {
  const { id, name, line, column, join, inputs } = task;
  const start = (suffix: string, consumed: number[]): Transition => ({
    id: `start{${id}${suffix}}`,
    name,
    line,
    column,
    element: id,
    label: name,
    consume: arcs(consumed),
    produce: arcs([busy]),
  });
  if (inputs.length === 0) return [];
  if (inputs.length === 1 || join === "and") return [start("", inputs)];
  if (join === "or") return [{ ...start("", []), orJoin: inputs, looksAhead: true }];
  return inputs.map((input) => start(`,${conditions[input].id}`, [input]));
}

function endsOf(workflow: Workflow, task: WorkflowTask, busy: number): Transition[] {
  const { id, name, line, column, split, outputs, cancelledConditions, cancelledTasks } = task;
  const reset = [...cancelledConditions, ...cancelledTasks.map((cancelled) => busyPlace(workflow, cancelled))];
  const end = (suffix: string, choice: string, produced: number[]): Transition => ({
    id: `end{${id}${suffix}}`,
    name: `${name} ends${choice}`,
    line,
    column,
    element: id,
    minor: true,
    consume: arcs([busy]),
    produce: arcs(produced),
    reset: reset.length > 0 ? reset : undefined,
  });
  if (outputs.length <= 1 || split === "and") return [end("", "", outputs)];
  if (split === "or") return [{ ...end("", "", []), orSplit: outputs }];
  return outputs.map((output) => {
    const condition = workflow.conditions[output];
    const next = condition.implicit ? workflow.tasks[condition.implicit.to] : condition;
    return end(`,${condition.id}`, ` and chooses ${next.name}`, [output]);
  });
}
