import type { Graph, GraphEdge, Table } from "../../base/figure.js";
import type { Outcome } from "../../base/report.js";
import { grouped } from "../../base/wording.js";
import { FollowsGraph, positionsAboveZero } from "../../engines/mining/follows.js";
import type { Log, Times } from "../../engines/mining/log.js";
import { formatDate } from "./dates.js";

const VARIANTS_SHOWN = 5;
const LONGEST_TRACE_SHOWN = 12;

export function summariseLog(log: Log): Outcome {
  const graph = new FollowsGraph(log.activities.length, log.variants);
  const counts = {
    cases: log.caseIds.length,
    events: log.events.length,
    activities: log.activities.length,
    variants: log.variants.length,
    "follows-edges": graph.successors.reduce((sum, row) => sum + row.size, 0),
    "start-activities": positionsAboveZero(graph.starts).length,
    "end-activities": positionsAboveZero(graph.ends).length,
  };
  return {
    results: Object.entries(counts).map(([property, value]) => ({ property, value })),
    figures: log.events.length > 0 ? [activityTable(log, graph), variantTable(log)] : [],
    settings: log.times && !log.times.doubt ? timeSpan(log.times) : {},
  };
}

function activityTable({ activities }: Log, { occurrences, starts, ends }: FollowsGraph): Table {
  const order = [...activities.keys()].sort((left, right) => occurrences[right] - occurrences[left]);
  const rows = order.map((activity) => [activities[activity], occurrences[activity], starts[activity], ends[activity]]);
  return { kind: "table", title: "Activities", columns: ["activity", "events", "starts", "ends"], rows };
}

function variantTable({ activities, variants }: Log): Table {
  const rows = variants.slice(0, VARIANTS_SHOWN).map(({ trace, cases }) => {
    const names = Array.from(trace.subarray(0, LONGEST_TRACE_SHOWN), (activity) => activities[activity]);
    if (trace.length > names.length) names.push(`… ${trace.length - names.length} more`);
    return [cases, names.join(" → ") || "(empty)"];
  });
  return { kind: "table", title: "Most frequent variants", columns: ["cases", "trace"], rows };
}

function timeSpan({ kind, values }: Times): Outcome["settings"] {
  let [first, last] = [Infinity, -Infinity];
  for (let event = 0; event < values.length; event++) {
    if (values[event] < first) first = values[event];
    if (values[event] > last) last = values[event];
  }
  if (first > last) return {};
  return kind === "date" ? { from: formatDate(first), to: formatDate(last) } : { from: first, to: last };
}

/** The directly-follows graph, with frequencies. */
export function drawLog({ activities, variants }: Log): Graph {
  const graph = new FollowsGraph(activities.length, variants);
  const edge = (from: string, to: string, weight: number): GraphEdge => ({ from, to, weight, label: grouped(weight) });
  const id = (activity: number): string => `activity-${activity}`;
  return {
    kind: "graph",
    title: "Directly-follows graph",
    nodes: [
      { id: "start", label: "start", shape: "start" },
      ...activities.map((label, activity) => ({
        id: id(activity),
        label,
        shape: "state" as const,
        note: grouped(graph.occurrences[activity]),
      })),
      { id: "end", label: "end", shape: "end" },
    ],
    edges: [
      ...positionsAboveZero(graph.starts).map((activity) => edge("start", id(activity), graph.starts[activity])),
      ...graph.edges.map(({ from, to, count }) => edge(id(from), id(to), count)),
      ...positionsAboveZero(graph.ends).map((activity) => edge(id(activity), "end", graph.ends[activity])),
      ...(graph.emptyCases > 0 ? [edge("start", "end", graph.emptyCases)] : []),
    ],
  };
}
