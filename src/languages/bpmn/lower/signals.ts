// A signal goes to every catcher that waits at the moment of the throw, and to no later one.
import type { FlowNode, Trigger } from "../diagram.js";
import type { Move, Ways } from "./moves.js";
import type { Scope } from "./scope.js";

/** Copies each waiting token to its catcher's `signal` place, whose transitions go before all others. */
export function broadcasting({ builder }: Scope, { key }: Trigger): Move {
  const toListeners = (): Move => {
    const listeners = builder.signalListeners.filter((listener) => listener.key === key);
    return {
      give: listeners.filter(({ armed }) => armed === undefined).map(({ due }) => due),
      transfer: listeners.flatMap(({ armed, due }) => (armed === undefined ? [] : [{ from: armed, to: due }])),
    };
  };
  return { late: [toListeners] };
}

/** No ways if nothing in the diagram throws the signal. `armed` is absent for a start event, which always listens. */
export function hearing({ builder, graph, process }: Scope, event: FlowNode, { key }: Trigger, armed?: number): Ways {
  const throws = ({ kind, triggers }: FlowNode): boolean =>
    (kind === "throw" || kind === "end") && triggers.some((each) => each.kind === "signal" && each.key === key);
  if (!graph.diagram.nodes.some(throws)) return [];
  const due = builder.place(event, "signal", `${armed} ${key}`, process);
  if (!builder.signalListeners.some((listener) => listener.due === due))
    builder.signalListeners.push({ key, armed, due });
  return [{ take: [due] }];
}
