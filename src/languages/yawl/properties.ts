// The two properties that ask whether a workflow needs its expensive constructs. Their violations are advice.
import { allOf, anyOf, bool, type Expression } from "../../base/expression.js";
import type { Finding } from "../../base/report.js";
import { quoted } from "../../base/wording.js";
import { atLeast, empty, enabled, marked } from "../../engines/nets/conditions.js";
import type { Goal } from "../../engines/nets/inquiry.js";
import type { NetModel, Obligation, Property } from "../../engines/nets/model.js";
import type { Element } from "../../engines/nets/net.js";
import { busyPlace } from "./lower.js";
import type { Workflow } from "./workflow.js";

export function workflowProperties(workflow: Workflow, model: NetModel): Record<string, Property> {
  return {
    "irreducible-cancellation": { advice: true, reportsAll: true, obligations: () => regionsInUse(workflow, model) },
    "immutable-or-joins": { advice: true, reportsAll: true, obligations: () => orJoinsInUse(workflow, model) },
  };
}

/** Those of the two that have anything to say about a workflow. */
export function adviceFor({ tasks }: Workflow): string[] {
  const cancels = tasks.some((task) => task.cancelledConditions.length + task.cancelledTasks.length > 0);
  return [
    ...(cancels ? ["irreducible-cancellation"] : []),
    ...(tasks.some(({ join }) => join === "or") ? ["immutable-or-joins"] : []),
  ];
}

const reach = (target: Expression): Goal => ({ kind: "reach", target });

function advice(code: string, message: string, ...elements: Element[]): Finding {
  return { code, severity: "advice", message, elements: elements.map(({ id }) => id), line: elements[0].line };
}

/** Each element of a cancellation region must at some time hold a token while the cancelling task runs. */
function regionsInUse(workflow: Workflow, { net }: NetModel): Obligation[] {
  return workflow.tasks.flatMap((task, index) => {
    const busy = busyPlace(workflow, index);
    const region = [...task.cancelledConditions, ...task.cancelledTasks.map((other) => busyPlace(workflow, other))];
    return region.map((place): Obligation => {
      const isTask = place >= workflow.conditions.length;
      const kind = isTask ? "task" : workflow.conditions[place].implicit ? "flow" : "condition";
      const reason =
        place === busy ? "runs twice at once" : `${isTask ? "runs" : "holds a token"} while that task runs`;
      const message = `the ${kind} ${quoted(net.places[place].name)} can leave the cancellation region of ${quoted(task.name)}: it never ${reason}`;
      return {
        goal: reach(place === busy ? atLeast(busy, 2) : allOf([marked(busy), marked(place)])),
        expected: true,
        finding: () => advice("reducible-cancellation", message, task, net.places[place]),
      };
    });
  });
}

/** An OR-join that can start at all must at some time do so with an input empty, and at some time with two marked. */
function orJoinsInUse(workflow: Workflow, { tasks }: NetModel): Obligation[] {
  return workflow.tasks.flatMap((task, index) => {
    if (task.join !== "or" || task.inputs.length === 0) return [];
    const isEnabled = enabled(tasks[index].starts[0]);
    const provided = reach(isEnabled);
    const unless = (condition: Expression, replacement: string, reason: string): Obligation => ({
      goal: reach(allOf([isEnabled, condition])),
      expected: true,
      provided,
      finding: () =>
        advice("convertible-or-join", `the OR-join of ${quoted(task.name)} can be an ${replacement}: ${reason}`, task),
    });
    if (task.inputs.length === 1) return [unless(bool(false), "XOR-join", "it has only one input")];
    return [
      unless(anyOf(task.inputs.map(empty)), "AND-join", "whenever it can start, all its inputs are marked"),
      unless(twoMarked(task.inputs), "XOR-join", "whenever it can start, just one of its inputs is marked"),
    ];
  });
}

/** Written with "and" and "or" alone, which every method can read, and in near-linear size. */
function twoMarked(places: number[]): Expression {
  if (places.length < 2) return bool(false);
  const halves = [places.slice(0, places.length >> 1), places.slice(places.length >> 1)];
  return anyOf([...halves.map(twoMarked), allOf(halves.map((half) => anyOf(half.map(marked))))]);
}
