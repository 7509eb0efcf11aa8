// The changes that a repair is made of, each as a modeller would describe it and as edits.
import type { Point } from "../../../base/figure.js";
import { listed } from "../../../base/wording.js";
import type { Change } from "../../repairs/search.js";
import { type FlowNode, type GatewayKind, nounFor, type SequenceFlow } from "../diagram.js";
import type { DiagramGraph } from "../graph.js";
import type { AddedKind, BpmnEdit } from "./edits.js";
import { centreOf, type Geometry } from "./geometry.js";

export type BpmnChange = Change<BpmnEdit>;

/** From the edge of a node to the centre of one that is added beside it. */
const GAP = 55;

const aGateway = (kind: GatewayKind): string =>
  `${kind === "parallel" || kind === "complex" ? "a" : "an"} ${nounFor(kind)}`;

export class Changes {
  constructor(
    readonly graph: DiagramGraph,
    readonly geometry: Geometry,
    /** The ids that the file uses. */
    private readonly taken: { has(id: string): boolean },
  ) {}

  retype(gateway: FlowNode, to: GatewayKind): BpmnChange {
    return {
      description: `make ${this.graph.describe(gateway)} ${aGateway(to)}`,
      edits: [{ kind: "change-gateway", element: gateway.id, to }],
    };
  }

  /** Leads some flows into a node through a new gateway. */
  join(node: FlowNode, kind: GatewayKind, flows: readonly SequenceFlow[]): BpmnChange {
    const [gateway, link] = [this.freshId("Gateway"), this.freshId("Flow")];
    const which = this.which(flows, this.graph.incoming(node.id));
    return {
      description: `${kind === "exclusive" ? "merge" : "join"} the flows ${which}into ${this.graph.describe(node)} with ${aGateway(kind)}`,
      edits: [
        this.added(gateway, kind, node, -1, 0),
        ...flows.map(({ id, source }): BpmnEdit => ({ kind: "reconnect", element: id, source, target: gateway })),
        { kind: "add-flow", element: link, source: gateway, target: node.id },
      ],
    };
  }

  /** Leads all flows out of a node through a new gateway. */
  split(node: FlowNode, kind: GatewayKind): BpmnChange {
    const [gateway, link] = [this.freshId("Gateway"), this.freshId("Flow")];
    return {
      description: `split the flows out of ${this.graph.describe(node)} with ${aGateway(kind)}`,
      edits: [
        this.added(gateway, kind, node, 1, 0),
        ...this.graph
          .outgoing(node.id)
          .map(({ id, target }): BpmnEdit => ({ kind: "reconnect", element: id, source: gateway, target })),
        { kind: "add-flow", element: link, source: node.id, target: gateway },
      ],
    };
  }

  ownEnd(flow: SequenceFlow): BpmnChange {
    const end = this.freshId("End");
    return {
      description: `give the flow from ${this.graph.describe(this.graph.node(flow.source))} an end event of its own`,
      edits: [
        this.added(end, "end", this.graph.node(flow.target), 0, 1),
        { kind: "reconnect", element: flow.id, source: flow.source, target: end },
      ],
    };
  }

  /** A branch from a loop to a new end event. */
  exit(node: FlowNode): BpmnChange {
    const split = node.kind === "exclusive" ? [] : this.split(node, "exclusive").edits;
    const end = this.freshId("End");
    return {
      description: `add a way out of the loop ${split.length > 0 ? "after" : "at"} ${this.graph.describe(node)}`,
      edits: [
        ...split,
        this.added(end, "end", node, split.length > 0 ? 1 : 0, 1),
        { kind: "add-flow", element: this.freshId("Flow", 1), source: split[0]?.element ?? node.id, target: end },
      ],
    };
  }

  /** Lets a node give up waiting. It then ends its branch or, with `goesOn`, carries on as if the message had come. */
  timeout(node: FlowNode, goesOn: boolean): BpmnChange {
    const { graph } = this;
    const [timer, end] = [this.freshId("Timer"), this.freshId("End")];
    const race = node.kind === "catch" ? this.join(node, "event-based", graph.incoming(node.id)).edits : [];
    const isRace = race.length > 0 || node.kind === "event-based";
    const flow = (index: number, source: string, target: string): BpmnEdit => ({
      kind: "add-flow",
      element: this.freshId("Flow", index),
      source,
      target,
    });
    const next = goesOn ? graph.node(graph.outgoing(node.id)[0].target) : undefined;
    return {
      description: `give ${graph.describe(node)} a timeout that ${next ? `goes on to ${graph.describe(next)}` : "ends its branch"}`,
      edits: [
        ...race,
        this.added(timer, "timer", node, 0, 1, !isRace),
        ...(isRace ? [flow(1, race[0]?.element ?? node.id, timer)] : []),
        ...(next ? [] : [this.added(end, "end", node, 1, 1)]),
        flow(2, timer, next?.id ?? end),
      ],
    };
  }

  /** Draws a flow, or attaches the loose one that is given. */
  connect(source: FlowNode, target: FlowNode, loose?: string): BpmnChange {
    const ends = { source: source.id, target: target.id };
    return {
      description: `${loose ? "attach the loose flow" : "add a flow"} from ${this.graph.describe(source)} to ${this.graph.describe(target)}`,
      edits: [
        loose
          ? { kind: "reconnect", element: loose, ...ends }
          : { kind: "add-flow", element: this.freshId("Flow"), ...ends },
      ],
    };
  }

  attachAll(loose: { id: string; source: FlowNode; target: FlowNode }[]): BpmnChange {
    return {
      description: `attach ${loose.length} loose flows to the nodes that they were drawn up to`,
      edits: loose.flatMap(({ id, source, target }) => this.connect(source, target, id).edits),
    };
  }

  disconnect({ id, source, target }: SequenceFlow): BpmnChange {
    const { graph } = this;
    return {
      description: `remove the flow from ${graph.describe(graph.node(source))} to ${graph.describe(graph.node(target))}`,
      edits: [{ kind: "remove-flow", element: id }],
    };
  }

  start(node: FlowNode): BpmnChange {
    const start = this.freshId("Start");
    return {
      description: `add a start event before ${this.graph.describe(node)}`,
      edits: [
        this.added(start, "start", node, -1, 0),
        { kind: "add-flow", element: this.freshId("Flow"), source: start, target: node.id },
      ],
    };
  }

  private which(some: readonly SequenceFlow[], all: readonly SequenceFlow[]): string {
    return some.length === all.length
      ? ""
      : `from ${listed(some.map((flow) => this.graph.describe(this.graph.node(flow.source))))} `;
  }

  /** `right` and `down` are -1, 0 or 1, and say on which side of `beside` the new node goes. */
  private added(
    id: string,
    kind: AddedKind,
    beside: FlowNode,
    right: number,
    down: number,
    attached = false,
  ): BpmnEdit {
    const box = this.geometry.box(beside.id);
    const edit = {
      kind: "add-node",
      element: id,
      node: kind,
      beside: beside.id,
      ...(attached && { attached }),
    } as const;
    if (!box) return edit;
    const { x, y } = centreOf(box);
    const gap = attached ? 0 : GAP;
    const wanted: Point = { x: x + right * (box.width / 2 + gap), y: y + down * (box.height / 2 + gap) };
    return { ...edit, at: attached ? wanted : this.geometry.freeSpot(wanted, this.graph.diagram.nodes) };
  }

  /** The first unused id of its kind, or a later one if a change needs several. */
  private freshId(stem: string, later = 0): string {
    for (let number = 1, skipped = 0; ; number++) {
      const id = `${stem}_repair${number}`;
      const isUsed = this.taken.has(id) || this.graph.nodes.has(id) || this.graph.flows.has(id);
      if (!isUsed && skipped++ === later) return id;
    }
  }
}
