// Faults in the modeller's words.
import type { Finding } from "../../../base/report.js";
import { listed } from "../../../base/wording.js";
import type { Fault, NetModel } from "../../../engines/nets/model.js";
import type { Marking, Run } from "../../../engines/nets/net.js";
import { witnessOf } from "../../../engines/nets/replay.js";
import { type FlowNode, isActivity } from "../diagram.js";
import { closure } from "../graph.js";
import type { Lowered } from "../lower/lowered.js";
import { explainDead } from "./dead.js";
import { explainEndedTwice, explainUnsafe, firstCrowding } from "./excess.js";
import { findingAt, markedFlows } from "./finding.js";
import { explainWaits, waitsIn } from "./waiting.js";

/** It remembers what it has told, so that the consequences of one cause come back as the same finding. */
export function explainerFor(lowered: Lowered): NonNullable<NetModel["explain"]> {
  const told: Finding[] = [];
  return (fault) => {
    const findings = explain(lowered, fault, told);
    told.push(...findings);
    return findings.length > 0 ? findings : undefined;
  };
}

function explain(lowered: Lowered, fault: Fault, told: Finding[]): Finding[] {
  const { graph } = lowered;
  if (fault.kind === "dead-tasks")
    return explainDead(
      graph,
      fault.tasks.map(({ id }) => graph.node(id)),
      told,
    );
  const { kind, run, marking } = fault;
  if (kind === "improper-completion") return [explainEndedTwice(lowered, run, marking) ?? []].flat();
  if (kind === "unsafe" || kind === "unbounded")
    return firstCrowding(lowered, run) ? [explainUnsafe(lowered, run)] : [];
  const trap = kind === "livelock" ? explainTrap(lowered, marking) : undefined;
  const findings = trap ? [trap] : explainStuck(lowered, run, marking);
  return findings.map((finding) => ({ witness: witnessOf(lowered.net, run), ...finding }));
}

function explainStuck(lowered: Lowered, run: Run, marking: Marking): Finding[] {
  const { graph, placeRoles } = lowered;
  const waits = waitsIn(lowered, marking);
  const findings = explainWaits(lowered, waits, run);
  // A token too many is the cause, and the join that it is left at only the consequence.
  if (findings.some(({ code }) => code === "unbalanced-join") && firstCrowding(lowered, run))
    return [explainUnsafe(lowered, run)];
  if (findings.length > 0) return findings;
  const flow = placeRoles.find(({ kind }, place) => kind === "flow" && marking[place] > 0);
  const stuck = flow && graph.node(graph.flows.get(flow.element)!.target);
  if (!stuck?.triggers.some(({ kind }) => kind === "signal")) return [];
  return [
    findingAt("signal-missed", `${graph.describe(stuck)} waits for a signal that is not thrown while it waits`, [
      stuck,
    ]),
  ];
}

/** A loop that a token cannot leave, or cannot leave without another token staying in it. */
function explainTrap(lowered: Lowered, marking: Marking): Finding | undefined {
  const { graph } = lowered;
  const starts = [...markedFlows(lowered, marking)].map((id) => graph.node(graph.flows.get(id)!.target));
  const trapped = closure(starts, (node) => graph.successors(node));
  const isChoice = (node: FlowNode): boolean => !graph.forks(node) || node.kind === "inclusive";
  for (let size = -1; size !== trapped.size;) {
    size = trapped.size;
    for (const node of trapped) {
      const staying = graph.successors(node).map((next) => trapped.has(next));
      if (!staying.includes(true) || (isChoice(node) && staying.includes(false))) trapped.delete(node);
    }
  }
  const inside = (node: FlowNode): FlowNode[] => graph.successors(node).filter((next) => trapped.has(next));
  const entry = [...trapped].find((node) => closure(inside(node), inside).has(node));
  if (!entry) return undefined;
  const loop = [...closure([entry], inside)];
  const split = loop.find((node) => graph.forks(node) && inside(node).length < graph.successors(node).length);
  if (split) {
    const message = `${graph.describe(split)} sends a token back into its loop every time, so the loop never ends`;
    return findingAt("endless-loop", message, [split, ...loop]);
  }
  const named = loop.some(isActivity) ? loop.filter(isActivity) : loop;
  return findingAt(
    "endless-loop",
    `the loop through ${listed(named.map((node) => graph.describe(node)))} has no way out`,
    loop,
  );
}
