// Message flows: a place for each, or a queue for each ordered pair of pools.
import type { FlowNode, MessageFlow } from "../diagram.js";
import type { NetBuilder } from "./builder.js";
import { OVERFLOW } from "./lowered.js";
import type { Move, Ways } from "./moves.js";
import type { Scope } from "./scope.js";

/** A node sends on all its message flows. The environment absorbs what it is sent. */
export function sending({ builder, graph }: Scope, node: FlowNode): Move {
  const sends = graph.messagesFrom(node.id);
  if (sends.length === 0) return {};
  if (sends.length > 1) builder.assumptions.add("a node with several outgoing message flows sends on all of them");
  const kind = builder.options.queueLength ? "posted" : "message";
  const give = sends.filter((flow) => graph.isBuffered(flow)).map((flow) => builder.place(flow, kind));
  return { give, sends: [...sends] };
}

/** One message from any flow that another node sends on. */
export function receptions({ builder, graph }: Scope, node: FlowNode): Ways {
  const flows = graph.messagesTo(node.id);
  if (flows.length > 1)
    builder.assumptions.add("a node with several incoming message flows takes one message from any of them");
  return flows
    .filter((flow) => graph.isBuffered(flow))
    .map((flow) => ({ receives: [flow], ...dequeuing(builder, flow) }));
}

/** Whether a message flow comes to the node from the edge of a pool. */
export function hearsFromOutside({ builder, graph }: Scope, node: FlowNode): boolean {
  if (graph.messagesTo(node.id).every((flow) => graph.isBuffered(flow))) return false;
  builder.assumptions.add("a message from the edge of a pool may arrive at any time");
  return true;
}

// A queue has a place for each slot and flow. Its messages fill the first slots, and move up when the head is taken.

const slot = (builder: NetBuilder, flow: MessageFlow, index: number): number =>
  builder.place(flow, "message", String(index));

function sharingQueue({ graph }: NetBuilder, flow: MessageFlow): MessageFlow[] {
  const route = ({ source, target }: MessageFlow): string =>
    `${graph.processOf(graph.node(source))} ${graph.processOf(graph.node(target))}`;
  return graph.diagram.messageFlows.filter((other) => graph.isBuffered(other) && route(other) === route(flow));
}

function dequeuing(builder: NetBuilder, flow: MessageFlow): Move {
  const { queueLength } = builder.options;
  if (!queueLength) return { take: [builder.place(flow, "message")] };
  const transfer = sharingQueue(builder, flow).flatMap((other) =>
    Array.from({ length: queueLength - 1 }, (_, index) => ({
      from: slot(builder, other, index + 1),
      to: slot(builder, other, index),
    })),
  );
  return { take: [slot(builder, flow, 0)], transfer, reset: transfer.map(({ from }) => from) };
}

/** Moves each posted message to the first free slot. If there is none, the run is cut off, and marked as such. */
export function lowerQueues(builder: NetBuilder): void {
  const { graph, options } = builder;
  const length = options.queueLength;
  if (!length) return;
  for (const flow of graph.diagram.messageFlows.filter((each) => graph.isBuffered(each))) {
    const posted = builder.place(flow, "posted");
    const sharing = sharingQueue(builder, flow);
    const slots = (index: number): number[] => sharing.map((other) => slot(builder, other, index));
    const ways: Ways = [{ take: [posted], inhibit: slots(0), give: [slot(builder, flow, 0)] }];
    for (let index = 1; index <= length; index++) {
      for (const last of slots(index - 1)) {
        const take = [posted, last];
        if (index < length) ways.push({ take, inhibit: slots(index), give: [last, slot(builder, flow, index)] });
        else
          ways.push({
            take,
            give: [builder.place(OVERFLOW, "overflow")],
            late: [() => ({ reset: [...builder.places.keys()] })],
          });
      }
    }
    const sender = graph.node(flow.source);
    builder.add({ node: sender, role: "internal", process: graph.processOf(sender) }, ways);
  }
}
