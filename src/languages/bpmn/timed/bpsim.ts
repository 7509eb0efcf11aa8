// Reads the times of the first BPSim scenario. Only constants and distributions with two ends give bounds.
import { isoSeconds, secondsIn, type Span, UNKNOWN } from "../../automata/times.js";
import type { Tag } from "../../xml/outline.js";
import type { BpmnDocument } from "../document.js";

const DEFAULT_UNIT = "min";
/** The parameters that add up to the time from a token's arrival to its leaving. */
const PARTS = ["TransferTime", "QueueTime", "WaitTime", "SetUpTime", "ProcessingTime", "ValidationTime", "ReworkTime"];

/** Seconds by element id. */
export function bpsimSpans(document: BpmnDocument): Map<string, Span> {
  const scenario = document.tags.find(
    ({ localName, parent }) => localName === "Scenario" && parent?.localName === "BPSimData",
  );
  const baseUnit = childrenOf(scenario, "ScenarioParameters")[0]?.attributes.baseTimeUnit ?? DEFAULT_UNIT;
  const spans = new Map<string, Span>();
  for (const element of childrenOf(scenario, "ElementParameters")) {
    const [times] = childrenOf(element, "TimeParameters");
    const known = PARTS.flatMap((name) => childrenOf(times, name))
      .map(({ children }) => children.filter(({ localName }) => localName !== "ResultRequest"))
      .filter((values) => values.length > 0)
      .map((values) => values.map((value) => spanOf(value, baseUnit)).reduce(either));
    const id = document.find(element.attributes.elementRef ?? "")?.id;
    if (id === undefined || known.every((span) => !span)) continue;
    const total = (end: keyof Span): number => known.reduce((sum, span = UNKNOWN) => sum + span[end], 0);
    spans.set(id, { least: total("least"), most: total("most") });
  }
  return spans;
}

function spanOf({ localName, attributes }: Tag, baseUnit: string): Span | undefined {
  const { value, min = value, max = value, timeUnit = baseUnit } = attributes;
  const secondsOf = (text = ""): number =>
    localName === "DurationParameter" ? (isoSeconds(text) ?? NaN) : parseFloat(text) * (secondsIn(timeUnit) ?? NaN);
  const [least, most] = [secondsOf(min), secondsOf(max)];
  return localName !== "ExpressionParameter" && least >= 0 && least <= most ? { least, most } : undefined;
}

/** A parameter has a value for each calendar, and any of them may apply. */
function either(one: Span | undefined, other: Span | undefined): Span | undefined {
  return one && other && { least: Math.min(one.least, other.least), most: Math.max(one.most, other.most) };
}

function childrenOf(tag: Tag | undefined, name: string): Tag[] {
  return tag?.children.filter(({ localName }) => localName === name) ?? [];
}
