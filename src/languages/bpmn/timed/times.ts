// Finds how long each task takes and each timer waits. What no source states is unknown, and never guessed.
import { InputError } from "../../../base/errors.js";
import type { Problem } from "../../../base/report.js";
import { quoted } from "../../../base/wording.js";
import type { TimedOptions } from "../../../engines/timed/options.js";
import { givenSpans, isoSeconds, parseSpan, type Span, UNKNOWN } from "../../automata/times.js";
import type { Tag } from "../../xml/outline.js";
import { type Diagram, type FlowNode, hasTrigger, isActivity, mention } from "../diagram.js";
import type { BpmnDocument } from "../document.js";
import { bpsimSpans } from "./bpsim.js";
import { spanInWords } from "./labels.js";

export interface Time {
  /** In seconds. */
  span: Span;
  source: "option" | "attribute" | "BPSim" | "ISO value" | "timer text" | "label" | "unknown";
  /** How often a timer that does not interrupt fires, if more than once. */
  occurrences?: number;
}

export interface Times {
  /** For each task and each timer, but for those that start a process. */
  byNode: Map<FlowNode, Time>;
  /** Whether a timer can fire more than once for one activation. */
  repeats: boolean;
  warnings: Problem[];
}

const NAMESPACE = "urn:soundly";
/** ISO 8601 writes no end to them as "R/" or "R-1/". */
const REPETITIONS = /^R(\d*|-1)\//i;
const CRON = /^[\d*?,/-]+( +\S+){4,6}$(?<=[*?].*)/;
const RECURRING = /\b(every|each|alle|jede[nrs]?|(hour|dai|week|month|year)ly|(stünd|täg|wöchent|monat|jähr)lich)\b/i;

export function timesOf({ nodes, processes }: Diagram, document: BpmnDocument, options: TimedOptions): Times {
  const containers = new Set(nodes.map(({ container }) => container));
  const isTask = (node: FlowNode): boolean => isActivity(node) && !containers.has(node.calledProcess ?? node.id);
  const isTimer = (node: FlowNode): boolean =>
    hasTrigger(node, "timer") && !(node.kind === "start" && processes.includes(node.container));
  const timed = nodes.filter((node) => isTask(node) || isTimer(node));
  const stray = nodes.find(
    (node) => !isTask(node) && !isTimer(node) && attributeSpan(node, document.tagsById.get(node.id)),
  );
  if (stray) {
    const message = `${mention(stray)} has a duration, which only a task or a timer on a token's way can have`;
    throw new InputError(message, { line: stray.line, element: stray.id });
  }
  const given = givenSpans(options.duration);
  const chosen = new Map(
    [...given].flatMap(([name, span]) => (name === "*" ? [] : nodesNamed(name, timed).map((node) => [node, span]))),
  );
  const simulated = bpsimSpans(document);
  const warnings: Problem[] = [];
  const timeOf = (node: FlowNode): Time | undefined => {
    const own = isTimer(node) ? timerOf(node, warnings) : undefined;
    const stated: [Span | undefined, Time["source"]][] = [
      [chosen.get(node), "option"],
      [attributeSpan(node, document.tagsById.get(node.id)), "attribute"],
      [own?.span, own?.source ?? "unknown"],
      [simulated.get(node.id), "BPSim"],
      // A receive task is over once its message is there.
      [own || isTimer(node) || hasTrigger(node, "message") ? undefined : given.get("*"), "option"],
    ];
    const [span, source] = stated.find(([each]) => each) ?? [UNKNOWN, "unknown"];
    return source === "unknown" && hasTrigger(node, "message") && isTask(node)
      ? undefined
      : { span: span!, source, occurrences: isTimer(node) ? occurrencesOf(node) : undefined };
  };
  const entries = timed.map((node) => [node, timeOf(node)] as const);
  const byNode = new Map(entries.flatMap(([node, time]) => (time ? [[node, time]] : [])));
  const repeats = [...byNode].some(
    ([{ kind, interrupts }, { occurrences = 1 }]) => kind !== "catch" && !interrupts && occurrences > 1,
  );
  return { byNode, repeats, warnings };
}

function nodesNamed(name: string, nodes: FlowNode[]): FlowNode[] {
  const label = name.replace(/\s+/g, " ").toLowerCase();
  const byId = nodes.filter(({ id }) => id === name);
  const found = byId.length > 0 ? byId : nodes.filter((node) => node.label.toLowerCase() === label);
  if (found.length === 0)
    throw new InputError(`--duration names ${quoted(name)}, which is no task or timer of the diagram`);
  return found;
}

function attributeSpan(node: FlowNode, tag: Tag | undefined): Span | undefined {
  const namespaceOf = (prefix: string, at = tag): string | undefined =>
    at && (at.attributes[`xmlns:${prefix}`] ?? (at.parent && namespaceOf(prefix, at.parent)));
  const key = Object.keys(tag?.attributes ?? {}).find(
    (name) => name.endsWith(":duration") && namespaceOf(name.split(":")[0]) === NAMESPACE,
  );
  if (key === undefined) return undefined;
  const span = parseSpan(tag!.attributes[key]!);
  if (span) return span;
  throw new InputError(`the duration of ${mention(node)} must be a time such as 5min or 1..2h`, {
    line: node.line,
    element: node.id,
  });
}

function timerOf(node: FlowNode, warnings: Problem[]): Time | undefined {
  const warn = (message: string): undefined => void warnings.push({ message, line: node.line, element: node.id });
  const [{ timer }, ...others] = node.triggers.filter(({ kind }) => kind === "timer");
  if (others.length > 0)
    return warn(`${mention(node)} has several timers, so its time is unknown; --duration can state it`);
  const { form, text = "" } = timer ?? {};
  const seconds = form === "date" ? undefined : isoSeconds(text.replace(REPETITIONS, ""));
  const labelled = spanInWords(node.label);
  if (seconds !== undefined) {
    if (labelled && (seconds < labelled.least || seconds > labelled.most))
      warn(`${mention(node)} has the value ${text}, which its label contradicts; the value counts`);
    return { span: { least: seconds, most: seconds }, source: "ISO value" };
  }
  if ([REPETITIONS, CRON, /^(PT?\d|=|(?!1970)\d{4}-)|[$#]\{/i].some((pattern) => pattern.test(text))) {
    return warn(
      `${mention(node)} has the value ${text}, which is no fixed delay, so its time is unknown; --duration can state it`,
    );
  }
  // As a date, "18 h" is a time of day.
  const written = form === "date" && /^[\d.,]+\s*h$/i.test(text) ? undefined : spanInWords(text);
  return written ? { span: written, source: "timer text" } : labelled && { span: labelled, source: "label" };
}

/** A cycle is one whether or not its period is known, and wherever that comes from. */
function occurrencesOf({ triggers, label }: FlowNode): number {
  const { form, text = "" } = triggers.find(({ kind }) => kind === "timer")!.timer ?? {};
  const count = REPETITIONS.exec(text)?.[1];
  if (count !== undefined) return /^\d/.test(count) ? Number(count) : Infinity;
  if (form === "cycle") return Infinity;
  return isoSeconds(text) === undefined && RECURRING.test(`${label} ${text}`) ? Infinity : 1;
}
