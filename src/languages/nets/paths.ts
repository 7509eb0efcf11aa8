// Structural faults: parts of a workflow that lie on no path from its start to its end.
import { predecessorsOf, reachedFrom } from "../../base/graph.js";
import type { Finding } from "../../base/report.js";
import { listed, quoted } from "../../base/wording.js";
import type { Element } from "../../engines/nets/net.js";

/** A directed graph whose nodes are numbered by position. */
export interface FlowGraph {
  /** Absent for a node that the user does not see. */
  elements: (Element | undefined)[];
  successors: number[][];
}

export function pathFindings({ elements, successors }: FlowGraph, starts: number[], ends: number[]): Finding[] {
  const missedBy = (reached: Uint8Array, code: string, fault: string): Finding[] => {
    const missed = elements.filter((element, node): element is Element => element !== undefined && !reached[node]);
    if (missed.length === 0) return [];
    const message = `no path leads ${fault.replace("%", () => listed(missed.map(({ name }) => quoted(name))))}`;
    return [{ code, severity: "warning", message, elements: missed.map(({ id }) => id), line: missed[0].line }];
  };
  return [
    ...missedBy(reachedFrom(starts, successors), "unreachable", "from the start to %"),
    ...missedBy(reachedFrom(ends, predecessorsOf(successors)), "dead-end", "from % to the end"),
  ];
}
