// Tasks, sub-processes and call activities.
import { marked } from "../../../engines/nets/conditions.js";
import { type FlowNode, mention } from "../diagram.js";
import type { DiagramGraph } from "../graph.js";
import { occurrences, triggeredArrivals } from "./catches.js";
import { completing } from "./compensation.js";
import { arrivals, departures } from "./flows.js";
import { opening } from "./instances.js";
import { armingBoundary, boundaryCatchers, lowerCatcher } from "./interrupts.js";
import { communicates, lowerLoop, type LowerRun, repeats } from "./loops.js";
import { sending } from "./messages.js";
import { FREELY, together, type Ways } from "./moves.js";
import type { Scope } from "./scope.js";
import type { Passage, Walk } from "./walk.js";

/** `given` says how a compensation handler is entered and left. Other activities go by their flows. */
export function lowerActivity(scope: Scope, activity: FlowNode, walk: Walk, given?: Passage): void {
  const { builder, graph } = scope;
  const catchers = boundaryCatchers(scope, activity);
  const looping = repeats(scope, activity);
  const receives = graph.catches(activity);
  // A receive task is one step with its message, unless something can happen while it waits.
  const receivesOnEntry =
    receives && !given && (decidesOrStarts(scope, activity) || (!looping && catchers.length === 0));
  const waits = !receivesOnEntry && (receives || graph.messagesTo(activity.id).length > 0);
  const hasContent = entersContent(scope, activity);
  const arriving =
    given?.entering ?? (receivesOnEntry ? triggeredArrivals(scope, activity) : arrivals(scope, activity));
  const leaving = together(given?.leaving ?? departures(scope, activity), completing(scope, activity));
  const sends = sending(scope, activity);
  if (!(builder.options.observed || given || hasContent || looping || waits || catchers.length > 0)) {
    return scope.add(activity, "whole", together(arriving, sends, leaving));
  }

  if (looping && receivesOnEntry) {
    const message = `${mention(activity)} decides a gateway or starts its process, so only its first run receives`;
    builder.approximate(activity, { message, fewerRuns: false });
  }
  if (waits && !receives)
    builder.assumptions.add("an activity sends its messages when it starts, and waits for one before it completes");
  else if (builder.options.timed && !receives && sends.give?.length)
    builder.assumptions.add("an activity sends its messages when it starts");
  const lowerRun: LowerRun = (passage, active, copy) => {
    const body = scope.body(activity, copy);
    const awaited: Ways = waits ? occurrences(scope, activity, active) : FREELY;
    scope.add(
      activity,
      "start",
      together(passage.entering, { give: [active] }, hasContent ? opening(body) : {}, receives ? {} : sends),
    );
    if (hasContent) walk.content(body, active);
    const done = looping ? body.finished : scope.inside(activity).finished;
    scope.add(activity, "finish", together({ take: [active] }, done, awaited, receives ? sends : {}, passage.leaving));
  };
  const passage = { entering: together(arriving, armingBoundary(scope, activity)), leaving };
  if (looping) lowerLoop(scope, activity, passage, lowerRun);
  else lowerOverlapping(scope, activity, passage, lowerRun);
  if (!given) for (const event of catchers) lowerCatcher({ event, scope });
}

/** Whether all there is to a run of the activity is one token on one place. */
export function canOverlap(graph: DiagramGraph, activity: FlowNode): boolean {
  return !activity.loop && graph.bodyOf(activity) === undefined && graph.boundaryEvents(activity.id).length === 0;
}

/** A run takes the first place that is free, or else the last. Usually there is just one. */
function lowerOverlapping(scope: Scope, activity: FlowNode, { entering, leaving }: Passage, lowerRun: LowerRun): void {
  const taken: number[] = [];
  for (let left = scope.builder.options.overlaps?.get(activity.id) ?? 1; left > 0; left--) {
    const active = scope.place(activity, "running", taken.length || "");
    const isFirstFree = { guards: taken.map(marked), inhibit: left > 1 ? [active] : [] };
    lowerRun({ entering: together(entering, isFirstFree), leaving }, active, 0);
    taken.push(active);
  }
}

/** Its start events listen in the scope around it, which waits for it to finish. */
export function lowerEventSubProcess(scope: Scope, handler: FlowNode, walk: Walk): void {
  const running = scope.place(handler, "running");
  const body = scope.body(handler);
  for (const event of scope.graph.children(handler.id)) if (event.kind === "start") lowerCatcher({ event, scope });
  walk.content(body, running);
  scope.add(handler, "finish", together({ take: [running] }, body.finished, sending(scope, handler)));
}

function decidesOrStarts({ graph }: Scope, task: FlowNode): boolean {
  return graph.isStarter(task) || graph.predecessors(task).some(({ kind }) => kind === "event-based");
}

/** A sub-process without content, and a call of a process that is not in the file, are tasks. */
function entersContent(scope: Scope, activity: FlowNode): boolean {
  const { builder, graph } = scope;
  const { timed } = builder.options;
  const content = graph.bodyOf(activity);
  if (content === undefined) return false;
  if (activity.kind === "call" && scope.isWithin(content)) {
    const message = `${mention(activity)} calls a process that it is part of, and is read as a task`;
    if (timed || communicates(graph, activity)) builder.approximate(activity, { message, fewerRuns: false });
    else builder.assumptions.add(message);
    return false;
  }
  if (activity.variant === "ad-hoc") {
    const message = `each part of the ad-hoc sub-process ${mention(activity).replace("the sub-process ", "")} is run once`;
    if (timed || communicates(graph, activity)) builder.approximate(activity, { message, fewerRuns: !timed });
    else builder.assumptions.add(message);
  }
  return true;
}
