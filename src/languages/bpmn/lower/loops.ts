// Loop and multi-instance markers: one token in, one out, and several runs between.
import { counted } from "../../../base/wording.js";
import { type FlowNode, mention } from "../diagram.js";
import type { DiagramGraph } from "../graph.js";
import { FREELY, type Move, together, type Ways } from "./moves.js";
import type { Scope } from "./scope.js";
import type { Passage } from "./walk.js";

const USUAL_INSTANCES = 2;
/** The most runs that are counted one by one. */
export const MOST_RUNS = 64;

/** Whether anything outside the activity can tell how often it runs. */
export function communicates(graph: DiagramGraph, activity: FlowNode): boolean {
  return graph
    .within(activity)
    .some(
      ({ id, kind, triggers }) =>
        [...graph.messagesTo(id), ...graph.messagesFrom(id)].some((flow) => graph.isBuffered(flow)) ||
        triggers.some((trigger) => trigger.kind === "signal" || (trigger.kind === "escalation" && kind !== "boundary")),
    );
}

/** A formula can also tell, by the states of the activity's content. */
const showsInFormulas = ({ graph, builder }: Scope, activity: FlowNode): boolean =>
  builder.options.observed === true && graph.bodyOf(activity) !== undefined;

/** Whether the marker must be lowered. Otherwise one run stands for any number. */
export function repeats(scope: Scope, activity: FlowNode): boolean {
  if (activity.loop === undefined) return false;
  // Content that cannot complete may still be skipped.
  if (activity.loop.skippable && scope.graph.bodyOf(activity) !== undefined) return true;
  return (
    scope.builder.options.everyLoop === true || showsInFormulas(scope, activity) || communicates(scope.graph, activity)
  );
}

/** Lowers one run of the activity. `active` is marked while it lasts. */
export type LowerRun = (passage: Passage, active: number, copy: number) => void;

/** Runs in parallel each have their own copy of the activity's content. Runs in sequence share one. */
export function lowerLoop(scope: Scope, activity: FlowNode, { entering, leaving }: Passage, lowerRun: LowerRun): void {
  const inside = scope.inside(activity);
  const running = scope.place(activity, "running");
  const counts = runCounts(scope, activity);
  const parallel = activity.loop!.parallel && counts !== undefined;
  const due = (copy: number): number => inside.place(activity, "waiting", parallel ? copy : 0);
  const begun = (counts ?? [1]).map((count): Move => ({ give: Array.from({ length: count }, (_, copy) => due(copy)) }));
  const skipped = activity.loop!.skippable ? FREELY : [];
  scope.add(activity, "internal", together(entering, { give: [running] }, [...skipped, ...begun]));
  for (let copy = 0; copy < (parallel ? counts!.at(-1)! : 1); copy++) {
    const run = inside.place(activity, "run", copy);
    const again: Ways = counts ? FREELY : [{}, { give: [due(copy)] }];
    lowerRun({ entering: [{ take: [due(copy)], inhibit: [run] }], leaving: again }, run, copy);
  }
  scope.add(activity, "internal", together({ take: [running] }, inside.finished, leaving));
}

/** The numbers of runs that may be chosen at the start, ascending. None if the choice is made anew after each run. */
function runCounts(scope: Scope, activity: FlowNode): number[] | undefined {
  const { builder, graph } = scope;
  const { parallel, exactly, atMost } = activity.loop!;
  const { instances } = builder.options;
  const upTo = (most: number): number[] => Array.from({ length: most }, (_, index) => index + 1);
  const written = exactly ?? atMost;
  if (written !== undefined && written <= MOST_RUNS) return exactly ? [exactly] : upTo(written);
  if (written === undefined && !parallel) return undefined;
  if (written === undefined && instances === undefined && builder.options.openEnded) {
    builder.assumptions.add(`${mention(activity)} runs any number of instances, one after another`);
    return undefined;
  }
  const most = instances ?? USUAL_INSTANCES;
  const message = `${mention(activity)} is checked with up to ${counted(most, parallel ? "instance" : "run")}`;
  const onlyFormulas = !communicates(graph, activity) && (parallel || !builder.options.timed);
  if (instances !== undefined || (onlyFormulas && !showsInFormulas(scope, activity))) builder.assumptions.add(message);
  else
    builder.approximate(activity, {
      message: `${message}; state its bound with --instances`,
      fewerRuns: exactly === undefined,
      onlyFormulas,
    });
  return upTo(most);
}
