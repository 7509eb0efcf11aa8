// Repairs that change the kind of a task's join or split.
import type { Finding, Outcome } from "../../base/report.js";
import { quoted } from "../../base/wording.js";
import type { Context } from "../../runtime/platform.js";
import { addRepairs, type Change, type Repairer } from "../repairs/search.js";
import { lowerWorkflow } from "./lower.js";
import type { RoutingEdit } from "./repaired-text.js";
import type { Routing, YawlNet } from "./workflow.js";

const ROUTINGS: Routing[] = ["xor", "and", "or"];
/** A repair must be proved by a brief search of the unreduced net, which on a larger one is all cost and no proof. */
const MOST_TASKS = 500;

const repairer: Repairer<YawlNet, RoutingEdit> = {
  properties: [],
  changesFor,
  lower: lowerWorkflow,
  apply: (net, edits) => ({
    ...net,
    tasks: net.tasks.map((task) =>
      edits.reduce(
        (changed, { element, side, to }) => (element === task.id ? { ...changed, [side]: to } : changed),
        task,
      ),
    ),
  }),
};

/** Adds repairs to the findings of each net. With `text`, gives it with the best repair of each net applied. */
export async function repairYawl(
  nets: YawlNet[],
  { results }: Outcome,
  context: Context,
  text?: string,
): Promise<string | undefined> {
  const edits: RoutingEdit[] = [];
  for (const net of nets.filter(({ tasks }) => tasks.length <= MOST_TASKS)) {
    const own = results.filter(({ scope }) => scope === net.scope);
    edits.push(...((await addRepairs(net, repairer, { results: own }, context)) ?? []));
  }
  if (text === undefined || edits.length === 0) return undefined;
  return (await import("./repaired-text.js")).withRoutings(text, nets, edits);
}

/** The tasks that the finding names, and those around the conditions that it names. An OR comes last, as the least plain. */
function changesFor(net: YawlNet, { elements }: Finding): Change<RoutingEdit>[] {
  const touches = (conditions: number[], id: string): boolean =>
    conditions.some((condition) => net.conditions[condition].id === id);
  const suspects = new Set([
    ...elements.flatMap((id) => net.tasks.filter((task) => task.id === id)),
    ...elements.flatMap((id) => net.tasks.filter(({ inputs, outputs }) => touches(inputs, id) || touches(outputs, id))),
  ]);
  const changes = [...suspects].flatMap((task) =>
    (["join", "split"] as const)
      .filter((side) => (side === "join" ? task.inputs : task.outputs).length > 1)
      .flatMap((side) =>
        ROUTINGS.filter((to) => to !== task[side]).map((to): Change<RoutingEdit> => ({
          description: `make the ${side} of ${quoted(task.name)} an ${to.toUpperCase()}-${side}`,
          edits: [{ kind: "change-routing", element: task.id, net: net.scope, side, to }],
        })),
      ),
  );
  return changes.sort((left, right) => Number(left.edits[0].to === "or") - Number(right.edits[0].to === "or"));
}
