// Faults that show in the shape of a specification, without running it.
import { componentsOf, reachedFrom } from "../../base/graph.js";
import type { Finding } from "../../base/report.js";
import { quoted } from "../../base/wording.js";
import { pathFindings } from "../nets/paths.js";
import { INPUT, OUTPUT, type Specification, successorsIn, type WorkflowTask, type YawlNet } from "./workflow.js";

/** The findings of each net of a specification. */
export function structuralFindings({ nets }: Specification): Finding[][] {
  const numbers = new Map(nets.map(({ id }, index) => [id, index]));
  const calleeOf = ({ decomposesTo }: WorkflowTask): number | undefined => numbers.get(decomposesTo ?? "");
  const calls = nets.map(({ tasks }) => tasks.map(calleeOf).filter((callee) => callee !== undefined));
  const roots = [...nets.keys()].filter((index) => nets[index].isRoot);
  const called = reachedFrom(roots, calls);
  const components = componentsOf(calls);
  return nets.map((net, index) => {
    const findings = [...offPath(net), ...misplacedFlows(net)];
    for (const task of net.tasks) {
      const callee = calleeOf(task);
      if (callee === undefined || components[callee] !== components[index]) continue;
      const route = callee === index ? "its own net" : `${quoted(nets[callee].id)}, which leads back to this net`;
      findings.push(warningAbout(task, "recursive-net", `decomposes to ${route}; the recursion may never end`));
    }
    if (roots.length > 0 && !called[index]) {
      const message = `no task that the root net leads to decomposes to the net ${quoted(net.id)}`;
      findings.push({ code: "unused-net", severity: "warning", message, elements: [], line: net.line });
    }
    return findings.map((finding) => ({ ...finding, scope: net.scope }));
  });
}

function offPath(net: YawlNet): Finding[] {
  const { conditions, tasks } = net;
  const elements = [...conditions.map((condition) => (condition.implicit ? undefined : condition)), ...tasks];
  return pathFindings({ elements, successors: successorsIn(net) }, [INPUT], [OUTPUT]);
}

function misplacedFlows({ tasks }: YawlNet): Finding[] {
  const refills = tasks.filter(({ outputs }) => outputs.includes(INPUT));
  const drains = tasks.filter(({ inputs }) => inputs.includes(OUTPUT));
  return [
    ...refills.map((task) => warningAbout(task, "flow-into-start", "flows into the input condition")),
    ...drains.map((task) => warningAbout(task, "flow-out-of-end", "takes tokens from the output condition")),
  ];
}

function warningAbout({ id, name, line }: WorkflowTask, code: string, fault: string): Finding {
  return { code, severity: "warning", message: `${quoted(name)} ${fault}`, elements: [id], line };
}
