// Which changes are worth trying against which finding.
import type { Point } from "../../../base/figure.js";
import type { Finding } from "../../../base/report.js";
import { type FlowNode, type GatewayKind, isActivity, isGateway, type SequenceFlow } from "../diagram.js";
import { closure } from "../graph.js";
import type { BpmnChange, Changes } from "./changes.js";
import { centreOf, distance } from "./geometry.js";

type Remedy = (changes: Changes, nodes: FlowNode[]) => BpmnChange[];

/** The elements of a finding come as its explanation orders them. Changes that keep the work that is done go first. */
const REMEDIES: Record<string, Remedy | undefined> = {
  "join-after-choice": (changes, [join, chooser]) => [
    ...rejoined(changes, join, [chooser?.kind === "inclusive" ? "inclusive" : "exclusive"], chooser),
    ...resplit(changes, chooser, ["parallel"]),
    ...rejoined(changes, join, ["inclusive"]),
  ],
  "unbalanced-join": (changes, [join]) => rejoined(changes, join, ["exclusive", "inclusive"]),
  "missing-join": (changes, [merge, split = merge]) => [
    ...rejoined(changes, merge, ["parallel"], split),
    ...rejoined(changes, merge, ["inclusive"]),
    ...resplit(changes, split, ["exclusive"]),
    ...shortcuts(changes, split, merge),
    ...(merge.kind === "end"
      ? changes.graph
          .incoming(merge.id)
          .slice(-1)
          .map((flow) => changes.ownEnd(flow))
      : []),
    ...(changes.graph.lacksInput(split) ? [changes.start(split)] : []),
  ],
  "split-in-loop": (changes, [split]) => [...resplit(changes, split, ["exclusive"]), ...shortcuts(changes, split)],
  "endless-loop": (changes, loop) => [
    ...resplit(changes, loop[0], ["exclusive"]),
    changes.exit(loop.find(({ kind }) => kind === "exclusive") ?? loop.findLast(isActivity) ?? loop[0]),
  ],
  "message-never-sent": (changes, [receiver, chooser]) => [
    ...[...changes.graph.predecessors(receiver), ...(chooser ? [chooser] : [])].flatMap((node) => raced(changes, node)),
    ...timeouts(changes, receiver),
  ],
  "signal-missed": (changes, [catcher]) => timeouts(changes, catcher),
  "circular-wait": (changes, nodes) =>
    nodes.flatMap((node) => [
      ...rejoined(changes, node, node.kind === "parallel" ? ["exclusive", "inclusive"] : [], node),
      ...timeouts(changes, node),
    ]),
  unconnected: (changes, [node, waiter]) => [
    ...connections(changes, node),
    ...(waiter ? timeouts(changes, waiter) : []),
  ],
};

/** `isAsDrawn` says that no change has been made yet. */
export function candidatesFor(changes: Changes, { code, elements }: Finding, isAsDrawn: boolean): BpmnChange[] {
  const nodes = elements.flatMap((id) => changes.graph.nodes.get(id) ?? []);
  if (nodes.length === 0) return [];
  const candidates = [...looseEnds(changes, nodes, isAsDrawn), ...(REMEDIES[code]?.(changes, nodes) ?? [])];
  // Attaching a loose flow and adding one with the same ends give the same diagram.
  const effects = candidates.map(({ edits }) =>
    edits.length === 1 && "source" in edits[0] ? JSON.stringify([edits[0].source, edits[0].target]) : edits,
  );
  return candidates.filter((_, index) => effects.indexOf(effects[index]) === index);
}

/** Other ways to bring together the flows into a node: all of them, or just those that come from `origin`. */
function rejoined(changes: Changes, node: FlowNode, kinds: GatewayKind[], origin?: FlowNode): BpmnChange[] {
  const { graph } = changes;
  const flows = graph.incoming(node.id);
  if (flows.length < 2) return [];
  const comesFromOrigin = (flow: SequenceFlow): boolean =>
    origin === node
      ? graph.predecessors(node).some((each) => each.id === flow.source && isAfter(changes, node, each))
      : graph.upstreamOf(flow).has(origin!);
  const some = origin ? flows.filter(comesFromOrigin) : flows;
  const onlyJoins = isGateway(node) && graph.outgoing(node.id).length < 2;
  return kinds
    .filter((kind) => kind !== node.kind)
    .flatMap((kind) => [
      ...(some.length > 1 && some.length < flows.length ? [changes.join(node, kind, some)] : []),
      onlyJoins ? changes.retype(node, kind) : changes.join(node, kind, flows),
    ]);
}

function isAfter({ graph }: Changes, first: FlowNode, second: FlowNode): boolean {
  return closure([first], (node) => graph.successors(node)).has(second);
}

function resplit(changes: Changes, node: FlowNode | undefined, kinds: GatewayKind[]): BpmnChange[] {
  const { graph } = changes;
  if (!node || graph.outgoing(node.id).length < 2) return [];
  const onlySplits = isGateway(node) && graph.incoming(node.id).length < 2;
  return kinds
    .filter((kind) => kind !== node.kind)
    .map((kind) => (onlySplits ? changes.retype(node, kind) : changes.split(node, kind)));
}

/** A flow out of a split that has nothing on it, and merely duplicates the token of another branch. */
function shortcuts(changes: Changes, split: FlowNode, merge?: FlowNode): BpmnChange[] {
  const { graph } = changes;
  const flows = graph.outgoing(split.id);
  const isShortcut = ({ target }: SequenceFlow): boolean =>
    merge ? target === merge.id : graph.incoming(target).length > 1;
  return flows.length > 1
    ? flows
        .filter(isShortcut)
        .slice(0, 2)
        .map((flow) => changes.disconnect(flow))
    : [];
}

/** An exclusive gateway picks a branch before the message is there; an event-based one lets the message pick. */
function raced(changes: Changes, node: FlowNode): BpmnChange[] {
  const { graph } = changes;
  const branches = graph.successors(node);
  const applies = branches.length > 1 && branches.every((branch) => graph.catches(branch));
  return applies ? resplit(changes, node, ["event-based"]) : [];
}

function timeouts(changes: Changes, node: FlowNode): BpmnChange[] {
  const { graph } = changes;
  const waiter = graph.predecessors(node).find(({ kind }) => kind === "event-based" && graph.catches(node)) ?? node;
  const canWait = waiter.kind === "event-based" || waiter.kind === "catch" || isActivity(waiter);
  if (!canWait || graph.incoming(waiter.id).length === 0) return [];
  const canGoOn =
    waiter.kind !== "event-based" &&
    graph.outgoing(waiter.id).length === 1 &&
    graph.successors(waiter)[0].kind !== "parallel";
  return [changes.timeout(waiter, false), ...(canGoOn ? [changes.timeout(waiter, true)] : [])];
}

/** The nodes of a container by their distance from a point. */
function nearest(
  { graph, geometry }: Changes,
  container: string,
  point: Point,
  accepts: (node: FlowNode) => boolean,
): FlowNode[] {
  const drawn = graph.children(container).filter((node) => accepts(node) && geometry.box(node.id));
  return drawn.sort(
    (left, right) => distance(geometry.box(left.id)!, point) - distance(geometry.box(right.id)!, point),
  );
}

const canLeave = ({ kind, isForCompensation }: FlowNode): boolean =>
  kind !== "end" && kind !== "event-sub-process" && !isForCompensation;
const canEnter = ({ kind, isForCompensation }: FlowNode): boolean =>
  kind !== "start" && kind !== "boundary" && kind !== "event-sub-process" && !isForCompensation;

/**
 * A flow that was drawn up to one of the nodes, or from it, but not attached. The drawing tells what was meant. Whoever left
 * one loose has often left more, so attaching them all is tried first.
 */
function looseEnds(changes: Changes, nodes: FlowNode[], offersAll: boolean): BpmnChange[] {
  const { graph, geometry } = changes;
  const [{ container }] = nodes;
  const meant = graph.diagram.looseFlows.flatMap((flow) => {
    const points = geometry.waypoints(flow.id);
    const endAt = (
      id: string | undefined,
      point: Point | undefined,
      accepts: typeof canLeave,
      other?: string,
    ): FlowNode | undefined =>
      id !== undefined
        ? graph.node(id)
        : point && nearest(changes, container, point, (node) => accepts(node) && node.id !== other)[0];
    const source = endAt(flow.source, points[0], canLeave, flow.target);
    const target = endAt(flow.target, points.at(-1), canEnter, source?.id);
    if (source?.container !== container || target?.container !== container || !canLeave(source) || !canEnter(target))
      return [];
    return [{ id: flow.id, source, target }];
  });
  const singles = meant
    .filter(({ source, target }) => nodes.slice(0, 2).some((node) => node === source || node === target))
    .map(({ id, source, target }) => changes.connect(source, target, id));
  return offersAll && singles.length > 0 && meant.length > 1 ? [changes.attachAll(meant), ...singles] : singles;
}

/** A flow from a node near by, preferably one that leads nowhere so far, or else a start event. */
function connections(changes: Changes, node: FlowNode): BpmnChange[] {
  const { graph, geometry } = changes;
  if (!canEnter(node)) return [];
  const after = closure([node], (each) => graph.successors(each));
  const accepts = (other: FlowNode): boolean => canLeave(other) && !after.has(other);
  const box = geometry.box(node.id);
  const others = box
    ? nearest(changes, node.container, centreOf(box), accepts)
    : graph.children(node.container).filter(accepts);
  const sources = [
    ...others.filter((other) => graph.lacksOutput(other)).slice(0, 2),
    ...(box ? others.filter(({ kind }) => kind === "exclusive" || kind === "event-based").slice(0, 1) : []),
  ];
  return [...[...new Set(sources)].map((source) => changes.connect(source, node)), changes.start(node)];
}
