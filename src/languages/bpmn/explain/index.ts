// Faults in the modeller's words.
import type { Finding } from "../../../base/report.js";
import { listed } from "../../../base/wording.js";
import type { Fault } from "../../../engines/nets/model.js";
import type { Marking, Run } from "../../../engines/nets/net.js";
import { witnessOf } from "../../../engines/nets/replay.js";
import { hasTrigger } from "../diagram.js";
import type { Lowered } from "../lower/lowered.js";
import { explainDead } from "./dead.js";
import { explainEndedTwice, explainUnsafe } from "./excess.js";
import { findingAt, holdersOf } from "./finding.js";
import { explainTrap, lastingWaits } from "./livelock.js";
import { explainWaits, type Wait, waitsIn } from "./waiting.js";

export type Explain = (fault: Fault) => Finding[] | undefined;

/** It remembers what it has told, so that the consequences of one cause come back as the same finding. */
export function explainerFor(lowered: Lowered): Explain {
  const told: Finding[] = [];
  const asToldBefore = (finding: Finding): Finding => {
    const isSameLoop = ({ code, element }: Finding): boolean => code === "endless-loop" && element === finding.element;
    const earlier = finding.code === "split-in-loop" ? told.find(isSameLoop) : undefined;
    return earlier ? { ...earlier, witness: finding.witness } : finding;
  };
  return (fault) => {
    const findings = explain(lowered, fault, told).map(asToldBefore);
    told.push(...findings);
    return findings.length > 0 ? findings : undefined;
  };
}

function explain(lowered: Lowered, fault: Fault, told: Finding[]): Finding[] {
  const { graph, net } = lowered;
  if (fault.kind === "dead-tasks")
    return explainDead(
      graph,
      fault.tasks.map(({ id }) => graph.node(id)),
      told,
    );
  const { kind, run, marking } = fault;
  if (kind === "improper-completion") return [explainEndedTwice(lowered, run, marking) ?? []].flat();
  if (kind === "unsafe" || kind === "unbounded") return [explainUnsafe(lowered, run) ?? []].flat();
  if (kind === "deadlock") return explainStuck(lowered, waitsIn(lowered, marking), run, marking, kind);
  const trap = explainTrap(lowered, marking);
  if (trap) return [{ ...trap, witness: witnessOf(net, run) }];
  const ahead = lastingWaits(lowered, run, marking);
  return explainStuck(lowered, ahead.waits, ahead.run, marking, kind);
}

function explainStuck(
  lowered: Lowered,
  waits: Wait[],
  run: Run,
  marking: Marking,
  kind: "deadlock" | "livelock",
): Finding[] {
  const findings = explainWaits(lowered, waits, run);
  // A token too many is the cause, and the join that it is left at only the consequence.
  const excess = findings.some(({ code }) => code === "unbalanced-join") ? explainUnsafe(lowered, run) : undefined;
  if (excess) return [excess];
  const witness = witnessOf(lowered.net, run);
  return (findings.length > 0 ? findings : [withoutWait(lowered, marking, kind)]).map((finding) => ({
    ...finding,
    witness,
  }));
}

/** No join or receiver is held up, so it can only say where the tokens are. */
function withoutWait(lowered: Lowered, marking: Marking, kind: "deadlock" | "livelock"): Finding {
  const { graph } = lowered;
  const holders = holdersOf(lowered, marking);
  const catcher = holders.find((node) => node.kind === "catch" && hasTrigger(node, "signal"));
  if (catcher) {
    return findingAt(
      "signal-missed",
      `${graph.describe(catcher)} waits for a signal that is not thrown while it waits`,
      [catcher],
    );
  }
  const where =
    holders.length > 0 ? `with tokens at ${listed(holders.map((node) => graph.describe(node)))}` : "from the start";
  return findingAt(
    kind,
    `${where}, the diagram ${kind === "deadlock" ? "is stuck" : "can take steps but never complete"}`,
    holders,
  );
}
