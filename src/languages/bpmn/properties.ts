// The properties that BPMN defines in its own way, or alone.
import { allOf, anyOf, binary, type Expression, int, not, sumOf, variable } from "../../base/expression.js";
import type { Finding } from "../../base/report.js";
import { atLeast, enabled, marked } from "../../engines/nets/conditions.js";
import type { Goal } from "../../engines/nets/inquiry.js";
import type { Obligation, Property } from "../../engines/nets/model.js";
import type { Run } from "../../engines/nets/net.js";
import { lastMarking, witnessOf } from "../../engines/nets/replay.js";
import { type FlowNode, hasTrigger } from "./diagram.js";
import { findingAt } from "./explain/finding.js";
import type { Explain } from "./explain/index.js";
import type { Lowered, PlaceKind } from "./lower/lowered.js";

const reach = (target: Expression): Goal => ({ kind: "reach", target });

/** With ordered messages: no queue is ever too short. */
export const QUEUES_SUFFICE = "no-queue-overflow";

export function propertiesOf(lowered: Lowered, explain: Explain): Record<string, Property> {
  return {
    ...(lowered.options.queueLength && { [QUEUES_SUFFICE]: { obligations: () => [noOverflow(lowered)] } }),
    safe: { obligations: () => [safe(lowered, explain)] },
    "no-message-left": { advice: true, obligations: () => [noMessageLeft(lowered)] },
    "irreducible-cancellation": { advice: true, reportsAll: true, obligations: () => neededTerminations(lowered) },
    "immutable-or-joins": { advice: true, reportsAll: true, obligations: () => neededInclusiveJoins(lowered) },
  };
}

function placesOf({ placeRoles }: Lowered, kind: PlaceKind): number[] {
  return placeRoles.flatMap((role, place) => (role.kind === kind ? [place] : []));
}

function transitionsOf({ transitionRoles }: Lowered, node: FlowNode): number[] {
  return transitionRoles.flatMap((role, transition) => (role.node === node ? [transition] : []));
}

/** Only sequence flows count: messages may pile up. */
function safe(lowered: Lowered, explain: Explain): Obligation {
  return {
    goal: reach(anyOf(placesOf(lowered, "flow").map((place) => atLeast(place, 2)))),
    expected: false,
    finding: (run) =>
      (run && explain({ kind: "unsafe", run, marking: lastMarking(lowered.net, run) }))?.[0] ??
      findingAt("unsafe", "a sequence flow can hold two tokens at once", []),
  };
}

function noOverflow(lowered: Lowered): Obligation {
  const { net, options } = lowered;
  const message = `more than ${options.queueLength} messages can wait between two pools`;
  return {
    goal: reach(anyOf(placesOf(lowered, "overflow").map(marked))),
    expected: false,
    finding: (run) => ({ ...findingAt("queue-overflow", message, []), witness: run && witnessOf(net, run) }),
  };
}

function noMessageLeft(lowered: Lowered): Obligation {
  const { graph, net, placeRoles, complete } = lowered;
  const buffers = placesOf(lowered, "message");
  const finding = (run: Run | undefined): Finding => {
    const marking = run && lastMarking(net, run);
    const left = placeRoles[buffers.find((place) => marking?.[place]) ?? buffers[0]].element;
    const flow = graph.diagram.messageFlows.find(({ id }) => id === left)!;
    const [sender, receiver] = [graph.node(flow.source), graph.node(flow.target)];
    const which = run ? `the message from ${graph.describe(sender)} to ${graph.describe(receiver)}` : "a message";
    const message = `the diagram can complete while ${which} is still unread`;
    return {
      ...findingAt("message-left", message, [flow, receiver, sender]),
      severity: "advice",
      witness: run && witnessOf(net, run),
    };
  };
  return { goal: reach(allOf([complete, anyOf(buffers.map(marked))])), expected: false, finding };
}

/** Other cancellations in BPMN always end at least their own activity, and have no region to shrink. */
function neededTerminations(lowered: Lowered): Obligation[] {
  const { graph, net } = lowered;
  const tokens = new Set([...placesOf(lowered, "flow"), ...placesOf(lowered, "running")]);
  return graph.diagram.nodes
    .filter((node) => hasTrigger(node, "terminate"))
    .map((end) => {
      const transitions = transitionsOf(lowered, end);
      const cancelsSomething = (transition: number): Expression => {
        const held = (net.transitions[transition].reset ?? []).filter((place) => tokens.has(place));
        return allOf([enabled(transition), binary(">", sumOf(held.map((place) => variable(place))), int(1))]);
      };
      const message = `${graph.describe(end)} never finds anything to terminate, so a plain end event would do`;
      return {
        goal: reach(anyOf(transitions.map(cancelsSomething))),
        expected: true,
        provided: reach(anyOf(transitions.map(enabled))),
        finding: () => ({ ...findingAt("reducible-cancellation", message, [end]), severity: "advice" }),
      };
    });
}

function neededInclusiveJoins(lowered: Lowered): Obligation[] {
  const { graph, net } = lowered;
  const joins = graph.diagram.nodes.filter(({ kind, id }) => kind === "inclusive" && graph.incoming(id).length > 1);
  return joins.flatMap((join) => {
    const transitions = transitionsOf(lowered, join);
    const firesWith = (condition: (inputs: Expression[]) => Expression): Goal =>
      reach(
        anyOf(transitions.map((each) => allOf([enabled(each), condition(net.transitions[each].orJoin!.map(marked))]))),
      );
    const several = (inputs: Expression[]): Expression =>
      anyOf(inputs.map((input, index) => allOf([input, anyOf(inputs.slice(index + 1))])));
    const obligation = (goal: Goal, rest: string): Obligation => ({
      goal,
      expected: true,
      provided: reach(anyOf(transitions.map(enabled))),
      finding: () => ({
        ...findingAt("convertible-or-join", `${graph.describe(join)} ${rest}`, [join]),
        severity: "advice",
      }),
    });
    return [
      obligation(firesWith(several), "only ever gets one branch, so an exclusive gateway would join as well"),
      obligation(
        firesWith((inputs) => not(allOf(inputs))),
        "always gets all its branches, so a parallel gateway would join as well",
      ),
    ];
  });
}
