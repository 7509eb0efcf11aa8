// Boundary events and the start events of event sub-processes: catchers that listen while something else runs.
import { type FlowNode, hasTrigger, type Trigger } from "../diagram.js";
import { occurrences } from "./catches.js";
import { departures } from "./flows.js";
import { arming, listeningPlace, oncePlace } from "./instances.js";
import { sending } from "./messages.js";
import { type Move, raising, reading, together, type Ways } from "./moves.js";
import type { Scope } from "./scope.js";

/** A listening event, and the scope that holds its activity or its event sub-process. */
export interface Catcher {
  event: FlowNode;
  scope: Scope;
}

export function boundaryCatchers({ graph }: Scope, activity: FlowNode): FlowNode[] {
  return graph.boundaryEvents(activity.id).filter((event) => !hasTrigger(event, "compensate"));
}

/** What the start of an activity arms. */
export function armingBoundary(scope: Scope, activity: FlowNode): Move {
  const events = boundaryCatchers(scope, activity).filter(({ interrupts }) => !interrupts);
  return events.length === 0 ? {} : raising(events.map((event) => oncePlace(scope.inside(activity), event)));
}

/** What follows when a catcher's event occurs. */
export function catching({ event, scope }: Catcher): Ways {
  if (event.kind === "boundary") {
    const activity = scope.graph.node(event.attachedTo!);
    const running = scope.place(activity, "running");
    const effect = event.interrupts ? { take: [running], ...scope.inside(activity).cleared } : reading(running);
    return together(effect, departures(scope, event), sending(scope, event));
  }
  const handler = scope.graph.node(event.container);
  const body = scope.body(handler);
  const started: Move = { give: [scope.place(handler, "running")] };
  return together(
    event.interrupts ? scope.cancelled : {},
    started,
    arming(body),
    departures(body, event),
    sending(body, event),
  );
}

/** Lowers the occurrences of a catcher that no throw event of its own instance causes. */
export function lowerCatcher(catcher: Catcher): void {
  const { event, scope } = catcher;
  const activity = event.kind === "boundary" ? scope.graph.node(event.attachedTo!) : undefined;
  const armed = activity ? scope.place(activity, "running") : listeningPlace(scope);
  const listening = activity ? [{}] : together(event.interrupts ? { take: [armed] } : reading(armed), scope.active);
  const limited = (way: Move): Move => {
    if (event.interrupts || !way.external) return way;
    scope.builder.assumptions.add("the environment triggers a non-interrupting event at most once for each activation");
    return { ...way, take: [oncePlace(activity ? scope.inside(activity) : scope, event)] };
  };
  scope.builder.afterThrows.push(() =>
    scope.add(event, "whole", together(occurrences(scope, event, armed).map(limited), listening, catching(catcher))),
  );
}

/** The nearest enclosing catcher with the same code or, failing that, with none. */
export function catcherOf(from: Scope, { kind, key }: Trigger): Catcher | undefined {
  const best = (events: readonly FlowNode[]): FlowNode | undefined => {
    const withKey = (wanted?: string): FlowNode | undefined =>
      events.find(({ triggers }) => triggers.some((trigger) => trigger.kind === kind && trigger.key === wanted));
    return withKey(key) ?? withKey(undefined);
  };
  // What an event sub-process throws passes by its siblings.
  let fromHandler = false;
  for (let scope: Scope | undefined = from; scope; scope = scope.host?.outer ?? scope.parent) {
    const listener = fromHandler ? undefined : best(scope.graph.listenersIn(scope.container));
    if (listener) return { event: listener, scope };
    const host: Scope["host"] = scope.host;
    const boundary = host && best(scope.graph.boundaryEvents(host.node.id));
    if (boundary) return { event: boundary, scope: host.outer };
    fromHandler = host?.node.kind === "event-sub-process";
  }
  return undefined;
}
