import { quoted } from "../../base/wording.js";
import {
  type Diagram,
  type FlowNode,
  hasTrigger,
  isActivity,
  mention,
  type MessageFlow,
  nounFor,
  type SequenceFlow,
} from "./diagram.js";

type Lookup<Item> = (id: string) => readonly Item[];

const NONE: readonly never[] = [];

function lookupBy<Item>(items: Item[], keyOf: (item: Item) => string | undefined): Lookup<Item> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return (id) => groups.get(id) ?? NONE;
}

/** Everything that `step` leads to from `starts`, these included, nearest first. */
export function closure<Item>(starts: Iterable<Item>, step: (item: Item) => Iterable<Item>): Set<Item> {
  const found = new Set(starts);
  for (const item of found) for (const next of step(item)) found.add(next);
  return found;
}

/** A diagram with its look-ups, and the structural questions that lowering, explaining and repairing share. */
export class DiagramGraph {
  readonly nodes: Map<string, FlowNode>;
  readonly flows: Map<string, SequenceFlow>;
  readonly incoming: Lookup<SequenceFlow>;
  readonly outgoing: Lookup<SequenceFlow>;
  readonly messagesTo: Lookup<MessageFlow>;
  readonly messagesFrom: Lookup<MessageFlow>;
  /** The nodes directly inside a process or sub-process. */
  readonly children: Lookup<FlowNode>;
  readonly boundaryEvents: Lookup<FlowNode>;
  private readonly links: Lookup<FlowNode>;
  private started?: Set<string>;

  constructor(readonly diagram: Diagram) {
    const { nodes, flows, messageFlows } = diagram;
    this.nodes = new Map(nodes.map((node) => [node.id, node]));
    this.flows = new Map(flows.map((flow) => [flow.id, flow]));
    this.incoming = lookupBy(flows, ({ target }) => target);
    this.outgoing = lookupBy(flows, ({ source }) => source);
    this.messagesTo = lookupBy(messageFlows, ({ target }) => target);
    this.messagesFrom = lookupBy(messageFlows, ({ source }) => source);
    this.children = lookupBy(nodes, ({ container }) => container);
    this.boundaryEvents = lookupBy(nodes, ({ attachedTo }) => attachedTo);
    this.links = lookupBy(nodes, linkKeyOf);
  }

  node(id: string): FlowNode {
    return this.nodes.get(id)!;
  }

  /** The id of the process or sub-process whose nodes an activity runs, if there are any. */
  bodyOf(node: FlowNode): string | undefined {
    const body = node.calledProcess ?? node.id;
    return this.children(body).length > 0 ? body : undefined;
  }

  /** A node and all that runs inside it. */
  within(node: FlowNode): FlowNode[] {
    return [...closure([node], (outer) => this.children(outer.calledProcess ?? outer.id))];
  }

  processOf(node: FlowNode): string {
    let outermost = node;
    while (this.nodes.has(outermost.container)) outermost = this.node(outermost.container);
    return outermost.container;
  }

  /** The catch event that a link event jumps to. */
  linkTarget(node: FlowNode): FlowNode | undefined {
    const key = node.kind === "catch" ? undefined : linkKeyOf(node);
    return key === undefined ? undefined : this.links(key).find(({ kind }) => kind === "catch");
  }

  /** The nodes that a token at this node can go to next. */
  successors(node: FlowNode): FlowNode[] {
    const link = this.linkTarget(node);
    if (link) return [link];
    return [...this.outgoing(node.id).map(({ target }) => this.node(target)), ...this.boundaryEvents(node.id)];
  }

  predecessors(node: FlowNode): FlowNode[] {
    const key = linkKeyOf(node);
    return [
      ...this.incoming(node.id).map(({ source }) => this.node(source)),
      ...(node.attachedTo === undefined ? [] : [this.node(node.attachedTo)]),
      ...(key === undefined ? [] : this.links(key).filter((other) => this.linkTarget(other) === node)),
    ];
  }

  /** The nodes from which a token can come to this flow without passing its target, or any node that it `startsAt`. */
  upstreamOf(flow: SequenceFlow, startsAt?: (node: FlowNode) => boolean): Set<FlowNode> {
    const other = ({ id }: FlowNode): boolean => id !== flow.target;
    const before = (node: FlowNode): FlowNode[] => (startsAt?.(node) ? [] : this.predecessors(node).filter(other));
    return closure([this.node(flow.source)].filter(other), before);
  }

  /** Whether the node waits for an event, so that it can decide an event-based gateway. */
  catches(node: FlowNode): boolean {
    return node.kind === "catch" || (node.kind === "task" && hasTrigger(node, "message"));
  }

  /** Whether an incoming message flow holds the node up. */
  takesMessages(node: FlowNode): boolean {
    return isActivity(node) || node.kind === "start" || node.kind === "catch" || node.kind === "boundary";
  }

  /** Whether the flow carries messages between two nodes, as opposed to those from or to the environment. */
  isBuffered({ source, target }: MessageFlow): boolean {
    return this.nodes.has(source) && this.nodes.has(target) && this.takesMessages(this.node(target));
  }

  /** Whether the node's event makes an instance of its process or sub-process. */
  isStarter(node: FlowNode): boolean {
    const instantiates = (each: FlowNode): boolean => !!each.instantiates && this.incoming(each.id).length === 0;
    if (node.kind === "start") return true;
    if (!this.catches(node)) return false;
    const gateways = this.predecessors(node).filter(({ kind }) => kind === "event-based");
    return instantiates(node) || gateways.some(instantiates);
  }

  /** Whether other pools can start the process, and so start it more than once. */
  isRestartable(process: string): boolean {
    const isCalledOn = (node: FlowNode): boolean =>
      this.messagesTo(node.id).some((flow) => this.isBuffered(flow)) ||
      node.triggers.some(({ kind }) => kind === "signal");
    return this.children(process).some((node) => this.isStarter(node) && isCalledOn(node));
  }

  /** Whether the node needs an incoming flow, and has none. */
  lacksInput(node: FlowNode): boolean {
    if (this.incoming(node.id).length > 0 || node.isForCompensation || node.instantiates) return false;
    if (node.kind === "catch") return !hasTrigger(node, "link");
    return node.kind !== "start" && node.kind !== "boundary" && node.kind !== "event-sub-process";
  }

  /** The nodes that all start together, where a process or sub-process has no start event. */
  implicitStarts(container: string): FlowNode[] {
    return this.hasStarter(container) ? [] : this.children(container).filter((node) => this.lacksInput(node));
  }

  hasStarter(container: string): boolean {
    this.started ??= new Set(this.diagram.nodes.filter((node) => this.isStarter(node)).map((node) => node.container));
    return this.started.has(container);
  }

  /** Whether the node's token vanishes for want of an outgoing flow. */
  lacksOutput(node: FlowNode): boolean {
    if (this.outgoing(node.id).length > 0 || node.isForCompensation) return false;
    if (node.kind === "throw") return !hasTrigger(node, "link");
    if (node.kind === "boundary") return !hasTrigger(node, "compensate");
    return node.kind !== "end" && node.kind !== "event-sub-process";
  }

  /** The start events of the event sub-processes in a process or sub-process, compensation aside. */
  listenersIn(container: string): FlowNode[] {
    return this.children(container)
      .filter(({ kind, isForCompensation }) => kind === "event-sub-process" && !isForCompensation)
      .flatMap(({ id }) => this.children(id).filter(({ kind }) => kind === "start"));
  }

  /** Whether one token that arrives at the node can become several. */
  forks(node: FlowNode): boolean {
    if (startsSideBranch(node)) return true;
    return this.outgoing(node.id).length > 1 && node.kind !== "exclusive" && node.kind !== "event-based";
  }

  /** A node in the modeller's words. One without a label is told by a neighbour that has one. */
  describe(node: FlowNode): string {
    if (node.label) return mention(node);
    const host = this.nodes.get(node.attachedTo ?? "");
    if (host?.label) return `the ${nounFor(node.kind)} on ${quoted(host.label)}`;
    const before = this.predecessors(node).filter(({ label }) => label);
    const after = this.successors(node).filter(({ label }) => label);
    const useAfter = after.length === 1 ? before.length !== 1 : before.length === 0;
    const neighbour = useAfter ? after[0] : before[0];
    if (!neighbour) return mention(node);
    return `the ${nounFor(node.kind)} ${useAfter ? "before" : "after"} ${quoted(neighbour.label)}`;
  }
}

/** Whether the node is a boundary event that adds a token, while its activity keeps its own. */
export function startsSideBranch(node: FlowNode): boolean {
  return node.kind === "boundary" && !node.interrupts && !hasTrigger(node, "compensate");
}

function linkKeyOf({ triggers, container }: FlowNode): string | undefined {
  const link = triggers.find(({ kind }) => kind === "link");
  return link && `${container} ${link.key ?? ""}`;
}
