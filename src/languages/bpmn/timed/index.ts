// The timed reading of a diagram. Every check comes here, so all but finding its times loads on demand.
import type { NamedProperty, TimedModel } from "../../../engines/timed/model.js";
import type { Options } from "../../options.js";
import type { Diagram } from "../diagram.js";
import type { BpmnDocument } from "../document.js";
import type { Lowered, LowerOptions } from "../lower/lowered.js";
import type { DiagramSystem } from "./system.js";
import { timesOf } from "./times.js";

export const PROPERTY_NAMES = ["best-time", "worst-time", "timers-can-fire", "timers-can-lose"] as const;

export function timedModelOf(
  diagram: Diagram,
  document: BpmnDocument,
  options: Options,
  lower: (how: LowerOptions) => Promise<Lowered>,
): TimedModel {
  const times = timesOf(diagram, document, options);
  const known = [...times.byNode].filter(([, { source }]) => source !== "unknown");
  const hasTimers = known.some(([{ triggers }]) => triggers.some(({ kind }) => kind === "timer"));
  let made: Promise<DiagramSystem> | undefined;
  const overlaps = new Map<string, number>();
  const system = (): Promise<DiagramSystem> =>
    (made ??= Promise.all([
      import("./system.js"),
      lower({ timed: true, observed: true, everyLoop: true, uncounted: true, overlaps }),
    ]).then(([{ DiagramSystem }, lowered]) => DiagramSystem.of(lowered, times, options)));
  const named = PROPERTY_NAMES.map((name): [string, NamedProperty] => [
    name,
    async (ask) => (await import("./properties.js")).properties[name](ask, await system()),
  ]);
  return {
    usual: known.length === 0 ? [] : PROPERTY_NAMES.slice(0, hasTimers ? undefined : 2),
    usualAreExtras: true,
    named: new Map(named),
    untimed: times.repeats
      ? undefined
      : known.length === 0 && options.environment !== "closed" && options.ends !== "deadlock"
        ? "same"
        : "more",
    system,
    async widen(reason) {
      const tasks = (await made?.catch(() => undefined))?.overlapping(reason) ?? [];
      for (const { id } of tasks) overlaps.set(id, (overlaps.get(id) ?? 1) + 1);
      if (tasks.length > 0) made = undefined;
      return tasks.length > 0;
    },
    qualify: async (result) => (await made?.catch(() => undefined))?.qualify(result) ?? result,
    specification: async () => (await system()).text(),
  };
}
