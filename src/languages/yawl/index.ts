import type { Finding, Result } from "../../base/report.js";
import type { NetModel } from "../../engines/nets/model.js";
import type { Context } from "../../runtime/platform.js";
import type { Contents } from "../notation.js";
import type { Options } from "../options.js";
import type { Source } from "../source.js";
import { drawWorkflow } from "./drawing.js";
import { keyOf, parseLayouts } from "./layout.js";
import { lowerWorkflow } from "./lower.js";
import { parseYawl } from "./parse.js";
import { adviceFor, workflowProperties } from "./properties.js";
import { structuralFindings } from "./structure.js";
import type { Specification, YawlNet } from "./workflow.js";

/** Advice needs the unreduced net, and should not hold up the verdict on one that only the reductions can handle. */
const MOST_TASKS_FOR_ADVICE = 200;

export async function read(source: Source, options: Options, context: Context): Promise<Contents> {
  const text = await source.text();
  const { version, specifications, warnings } = parseYawl(text);
  const nets = specifications.flatMap((specification) => specification.nets);
  const findings = specifications.flatMap(structuralFindings);
  let models: NetModel[] | undefined;
  return {
    notes: { warnings },
    summary: () => ({ results: specifications.flatMap(sizesOf), findings: findings.flat(), settings: { version } }),
    nets: () => Promise.resolve((models ??= nets.map((net, index) => modelOf(net, findings[index])))),
    repair: async (checked) => {
      const isFaulty = checked.results.some(({ verdict, advice }) => verdict === "violated" && !advice);
      if (options.repairs === false || !isFaulty) return undefined;
      return (await import("./repair.js")).repairYawl(nets, checked, context, options.repaired && text);
    },
    draw: () => {
      const layouts = parseLayouts(text);
      return specifications.flatMap(({ uri, nets }) =>
        nets.map((net) => drawWorkflow(net, layouts.get(keyOf(uri, net.id)))),
      );
    },
  };
}

function modelOf(net: YawlNet, findings: Finding[]): NetModel {
  const model = { ...lowerWorkflow(net), scope: net.scope };
  const advice = adviceFor(net);
  const isLarge = net.tasks.length > MOST_TASKS_FOR_ADVICE;
  return {
    ...model,
    usual: isLarge ? model.usual : [...model.usual, ...advice],
    unusual: (isLarge ? advice : []).map(
      (property) =>
        `on a net of more than ${MOST_TASKS_FOR_ADVICE} tasks, ${property} is checked only if -p asks for it`,
    ),
    properties: workflowProperties(net, model),
    findings,
    reduce: async (mode) => (await import("./reduce.js")).reduceBy(mode, net, model),
  };
}

function sizesOf({ nets }: Specification): Result[] {
  const netIds = new Set<string | undefined>(nets.map(({ id }) => id));
  return nets.flatMap(({ scope, conditions, tasks }) => {
    const counts = {
      tasks: tasks.length,
      conditions: conditions.filter(({ implicit }) => !implicit).length,
      "implicit-conditions": conditions.filter(({ implicit }) => implicit).length,
      "or-joins": tasks.filter(({ join }) => join === "or").length,
      "cancelled-elements": tasks.reduce(
        (sum, task) => sum + task.cancelledConditions.length + task.cancelledTasks.length,
        0,
      ),
      "composite-tasks": tasks.filter(({ decomposesTo }) => netIds.has(decomposesTo)).length,
      "multiple-instance-tasks": tasks.filter(({ multipleInstances }) => multipleInstances).length,
    };
    return Object.entries(counts).map(([property, value]) => ({ property, scope, value }));
  });
}
