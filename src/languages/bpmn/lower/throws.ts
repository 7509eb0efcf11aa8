// End events and intermediate throw events.
import { type FlowNode, hasTrigger, type Trigger } from "../diagram.js";
import { compensatedBy, lowerCompensation } from "./compensation.js";
import { arrivals, departures } from "./flows.js";
import { ending } from "./instances.js";
import { type Catcher, catcherOf, catching } from "./interrupts.js";
import { sending } from "./messages.js";
import { raising, together, type Ways } from "./moves.js";
import type { Scope } from "./scope.js";
import { broadcasting } from "./signals.js";
import type { Walk } from "./walk.js";

export function lowerThrow(scope: Scope, event: FlowNode, walk: Walk): void {
  const signals = event.triggers.filter(({ kind }) => kind === "signal").map((signal) => broadcasting(scope, signal));
  const arriving = together(arrivals(scope, event), sending(scope, event), ...signals);
  const leaving = consequences(scope, event, walk);
  const compensated = compensatedBy(scope, event);
  if (compensated.length === 0) return scope.add(event, "whole", together(arriving, leaving));
  // A cancelled transaction stops before it is compensated.
  const entering = hasTrigger(event, "cancel") ? together(arriving, scope.cancelled) : arriving;
  lowerCompensation(scope, event, compensated, { entering, leaving }, walk);
}

function consequences(scope: Scope, event: FlowNode, walk: Walk): Ways {
  const { builder, graph } = scope;
  const link = graph.linkTarget(event);
  if (link) return together(departures(scope, link), { passes: [link] });
  const catchers = event.triggers.flatMap((trigger) => catcherFor(scope, trigger) ?? []);
  const reached = event.kind === "end" && builder.options.observed ? raising([builder.place(event, "reached")]) : {};
  const caught = catchers.find((catcher) => catcher.event.interrupts) ?? catchers[0];
  if (caught) builder.thrownAt.add(caught.event);
  else if (hasTrigger(event, "error")) builder.uncaught.add(event);
  const handling = caught && together(catching(caught), { passes: [caught.event] });
  if (caught?.event.interrupts) return together(handling!, reached);
  if (hasTrigger(event, "terminate")) return together(scope.cancelled, reached);
  const onward = event.kind === "end" ? together(ending(scope, event, walk.active), reached) : departures(scope, event);
  return handling ? together(onward, handling) : onward;
}

function catcherFor(scope: Scope, trigger: Trigger): Catcher | undefined {
  if (trigger.kind !== "error" && trigger.kind !== "escalation" && trigger.kind !== "cancel") return undefined;
  return catcherOf(scope, trigger);
}
