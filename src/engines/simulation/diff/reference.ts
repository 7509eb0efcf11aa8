// A log against a graph that someone drew. Its nodes are states if its edges name actions, and activities otherwise.
import { quoted } from "../../../base/wording.js";
import { type Allowed, Behaviour, END, keyOf, type Link, type Nodes, START, STUCK, type Walk } from "./behaviour.js";
import { activityWalks, type Run, type RunLog, runOf, stateWalk } from "./runs.js";

export interface ReferenceGraph {
  /** The first is the initial state, unless the log names another. */
  nodes: string[];
  edges: { from: string; to: string; action?: string; weight?: number }[];
}

/** A model and a log over the same nodes. */
export interface Pairing {
  model: Allowed;
  log: Behaviour;
  assumptions: string[];
}

/** The states that a graph never leaves. */
export function finalStates({ nodes, edges }: ReferenceGraph): string[] {
  const left = new Set(edges.map(({ from }) => from));
  return nodes.filter((node) => !left.has(node));
}

export function pairWithGraph(written: ReferenceGraph, runLog: RunLog, nodes: Nodes): Pairing {
  const { graph, assumptions } = withLoggedNames(written, runLog.log.activities);
  const labelled = graph.edges.some(({ action }) => action !== undefined);
  const stateNames = new Set(runLog.states?.values);
  if (runLog.states && (labelled || graph.nodes.some((node) => stateNames.has(node)))) {
    const initial = nodes.numberOf(graph.nodes[0]);
    const log = behaviourOf(runLog, (run, events) => stateWalk(runLog, nodes, run, events, initial, labelled));
    return { model: { edges: stateEdges(graph, nodes) }, log, assumptions };
  }
  const isActivities = !labelled || graph.nodes.some((node) => runLog.log.activities.includes(node));
  const edges = isActivities ? activityEdges(graph, runLog.log.activities, nodes) : successiveActions(graph, nodes);
  if (!isActivities) assumptions.push(`the log has no states, so runs are taken to start in ${quoted(graph.nodes[0])}`);
  const framed = [START, END].filter((node) => edges.some(({ from, to }) => from === node || to === node));
  const log = activitiesOf(runLog, nodes, (node) => node > END || framed.includes(node));
  return { model: { edges: distinct(edges) }, log, assumptions };
}

/** The directly-follows edges of whole cases, among the nodes that `keeps` accepts. Being stuck is an end in itself. */
export function activitiesOf(runLog: RunLog, nodes: Nodes, keeps: (node: number) => boolean = () => true): Behaviour {
  const walkOf = activityWalks(runLog, nodes, { withStates: false, withReset: false });
  return behaviourOf(runLog, (run, events) => {
    const walk = walkOf(run, events).nodes;
    return { nodes: walk.filter((node, at) => keeps(node) && !(walk[at - 1] === STUCK && node <= STUCK)) };
  });
}

function behaviourOf(runLog: RunLog, walkOf: (run: Run, events: number[]) => Walk): Behaviour {
  const behaviour = new Behaviour();
  for (const index of runLog.log.caseIds.keys()) {
    const run = runOf(runLog, index, false);
    behaviour.addCase(index, [walkOf(run, run.strands.get("")!)]);
  }
  return behaviour;
}

// RisQFLan's drawings leave the ending "Action" off the names in its logs.
function withLoggedNames(
  graph: ReferenceGraph,
  activities: string[],
): { graph: ReferenceGraph; assumptions: string[] } {
  const [logged, drawn] = [new Set(activities), new Set(graph.edges.map(({ action }) => action))];
  const shortened = [...drawn].filter(
    (name) => name && !logged.has(name) && logged.has(`${name}Action`) && !drawn.has(`${name}Action`),
  );
  const edges = graph.edges.map((edge) =>
    shortened.includes(edge.action) ? { ...edge, action: `${edge.action}Action` } : edge,
  );
  const assumptions = shortened.map((name) => `the graph's ${quoted(name!)} is the log's ${quoted(`${name}Action`)}`);
  return { graph: { ...graph, edges }, assumptions };
}

function stateEdges({ edges }: ReferenceGraph, nodes: Nodes): Allowed["edges"] {
  const totals = new Map<string, number>();
  for (const { from, weight = NaN } of edges) totals.set(from, (totals.get(from) ?? 0) + weight);
  return distinct(
    edges.map(({ from, to, action = "", weight = NaN }) => ({
      from: nodes.numberOf(from),
      to: nodes.numberOf(to),
      action,
      share: weight / totals.get(from)! || undefined,
    })),
  );
}

function activityEdges({ edges }: ReferenceGraph, activities: string[], nodes: Nodes): Link[] {
  const nodeOf = (name: string): number => {
    const frame = activities.includes(name) ? undefined : /^\(?(?:(start)|end)\)?$/i.exec(name);
    return frame ? (frame[1] ? START : END) : name === nodes.names[STUCK] ? STUCK : nodes.numberOf(name);
  };
  return edges.map(({ from, to }) => ({ from: nodeOf(from), to: nodeOf(to) }));
}

// An edge without an action is a silent step.
function successiveActions(graph: ReferenceGraph, nodes: Nodes): Link[] {
  const nextFrom = (state: string): number[] => {
    const [reached, next] = [new Set([state]), [] as number[]];
    for (const each of reached) {
      const leaving = graph.edges.filter(({ from }) => from === each);
      if (leaving.length === 0) next.push(END);
      for (const { to, action } of leaving) {
        if (action === undefined) reached.add(to);
        else next.push(nodes.numberOf(action));
      }
    }
    return next;
  };
  const links = (from: number, state: string): Link[] => nextFrom(state).map((to) => ({ from, to }));
  return [
    ...links(START, graph.nodes[0]),
    ...graph.edges.flatMap(({ to, action }) => (action === undefined ? [] : links(nodes.numberOf(action), to))),
  ];
}

function distinct<Edge extends Link>(edges: Edge[]): Edge[] {
  return [...new Map(edges.map((edge) => [keyOf(edge), edge])).values()];
}
