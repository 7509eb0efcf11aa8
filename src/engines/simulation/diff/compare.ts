// The diff model (Casaluce, Tschaikowski and Vandin, ISoLA 2024): the union of two graphs, each edge with its side.
import { variantsOf } from "../../mining/log.js";
import { dependencyGraph } from "../../mining/miners/dependencies.js";
import type { Budget } from "../../../base/budget.js";
import { type Allowed, Behaviour, END, keyOf, type Link, Nodes, START, type Usage } from "./behaviour.js";
import { activityWalks, type Reading, type RunLog, runOf } from "./runs.js";
import { absencePValue, changePValue, holm } from "./significance.js";

/** The thresholds that the paper mines with. They only decide which common edges are drawn faintly. */
const THRESHOLDS = { dependency: 0.5, loopThreshold: 0.5, relativeToBest: 2 };

export interface DiffEdge extends Link {
  /** `removed` is in the first alone, and `added` in the second. `unsettled` may be added: the model is not all known. */
  status: "common" | "removed" | "added" | "changed" | "unsettled";
  /** Its use in each side that is a log. */
  first?: Usage;
  second?: Usage;
  /** For a change in probability, or a model's edge that the log lacks. It is adjusted for the number of tests. */
  pValue?: number;
  /** The Heuristics Miner keeps it in neither log. */
  weak?: boolean;
}

export interface Diff {
  /** Absent for the whole system. */
  component?: string;
  /** Absent if it is a model. */
  first?: Behaviour;
  second: Behaviour;
  edges: DiffEdge[];
}

interface Mined {
  whole: Behaviour;
  components: Map<string, Behaviour>;
  /** The keys of the arcs that the Heuristics Miner keeps. */
  strong: Set<string>;
}

/** The diff of the whole, and those of its components if it has several. Each component's events form a trace. */
export async function diffLogs(logs: RunLog[], nodes: Nodes, alpha: number, budget: Budget): Promise<Diff[]> {
  const reading = {
    withStates: logs.every(({ states }) => states),
    withReset: logs.every(({ marksStarts }) => marksStarts),
  };
  const byComponent = logs.every(({ components }) => components);
  const [first, second] = [
    await mine(logs[0], nodes, reading, byComponent, budget),
    await mine(logs[1], nodes, reading, byComponent, budget),
  ];
  const names = new Set([...first.components.keys(), ...second.components.keys()]);
  const parts = [...(names.size > 1 ? names : [])].map((component) => {
    const [one, other] = [first, second].map(({ components }) => components.get(component) ?? new Behaviour());
    return { component, ...union(one, other) };
  });
  const diffs: Diff[] = [union(first.whole, second.whole), ...parts];
  for (const edge of diffs[0].edges) edge.weak = !first.strong.has(keyOf(edge)) && !second.strong.has(keyOf(edge));
  markChanges(diffs, alpha);
  return diffs;
}

/** `runs` of the model tell how likely its edges are, where it has no weights. */
export function diffWithModel(model: Allowed, log: Behaviour, runs?: Behaviour): Diff {
  const allowed = new Set(model.edges.map(keyOf));
  const edges = model.edges.map((edge): DiffEdge => {
    const second = log.edges.get(keyOf(edge));
    if (second) return { ...linkOf(edge), second, status: "common" };
    const tries = log.departures.get(edge.from)?.count ?? 0;
    const chance = runs ? absencePValue(edge, runs, log) : (1 - (edge.share ?? 0)) ** tries;
    return { ...linkOf(edge), status: "removed", pValue: Math.min(1, chance * model.edges.length) };
  });
  for (const [key, second] of log.edges) {
    if (!allowed.has(key)) edges.push({ ...linkOf(second), second, status: model.incomplete ? "unsettled" : "added" });
  }
  return { second: log, edges };
}

const linkOf = ({ from, to, action }: Link): Link => ({ from, to, action });

async function mine(
  runLog: RunLog,
  nodes: Nodes,
  reading: Reading,
  byComponent: boolean,
  budget: Budget,
): Promise<Mined> {
  const walkOf = activityWalks(runLog, nodes, reading);
  const whole = new Behaviour();
  const components = new Map<string, Behaviour>();
  const traces: { trace: Int32Array; cases: number }[] = [];
  for (const index of runLog.log.caseIds.keys()) {
    const run = runOf(runLog, index, byComponent);
    const walks = Array.from(run.strands, ([name, events]) => {
      const walk = walkOf(run, events);
      if (name !== "")
        (components.get(name) ?? components.set(name, new Behaviour()).get(name)!).addCase(index, [walk]);
      traces.push({ trace: new Int32Array(walk.nodes).subarray(1, run.cutOff ? undefined : -1), cases: 1 });
      return walk;
    });
    whole.addCase(index, walks);
    await budget.pause({ activity: "mining", done: index, total: runLog.log.caseIds.length, unit: "cases" });
  }
  const { start, end, arcs } = dependencyGraph({ activities: nodes.names, variants: variantsOf(traces) }, THRESHOLDS);
  const strong = arcs.map(({ from, to }) => keyOf({ from: from === start ? START : from, to: to === end ? END : to }));
  return { whole, components, strong: new Set(strong) };
}

function union(first: Behaviour, second: Behaviour): Diff {
  const edges = [...new Set([...first.edges.keys(), ...second.edges.keys()])].map((key): DiffEdge => {
    const [one, other] = [first.edges.get(key), second.edges.get(key)];
    const status = !one ? "added" : other ? "common" : "removed";
    return { ...linkOf((one ?? other)!), status, first: one, second: other };
  });
  return { first, second, edges };
}

// All tests of all components form one family.
function markChanges(diffs: Diff[], alpha: number): void {
  const tests = diffs.flatMap(({ first, second, edges }) =>
    edges.flatMap((edge) => {
      if (edge.status !== "common") return [];
      const [one, other] = [first!.departures.get(edge.from)!, second.departures.get(edge.from)!];
      const certain = edge.first!.count === one.count && edge.second!.count === other.count;
      return certain ? [] : [{ edge, pValue: changePValue([edge.first!, one], [edge.second!, other]) }];
    }),
  );
  holm(tests.map(({ pValue }) => pValue)).forEach((pValue, index) => {
    if (pValue < alpha) Object.assign(tests[index].edge, { status: "changed", pValue });
  });
}
