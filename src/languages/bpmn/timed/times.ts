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
  warnings: Problem[];
}

const NAMESPACE = "urn:soundly";

export function timesOf({ nodes, processes }: Diagram, document: BpmnDocument, options: TimedOptions): Times {
  const containers = new Set(nodes.map(({ container }) => container));
  const isTask = (node: FlowNode): boolean => isActivity(node) && !containers.has(node.calledProcess ?? node.id);
  const isTimer = (node: FlowNode): boolean =>
    hasTrigger(node, "timer") && !(node.kind === "start" && processes.includes(node.container));
  const timed = nodes.filter((node) => isTask(node) || isTimer(node));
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
      : { ...own, span: span!, source };
  };
  const entries = timed.map((node) => [node, timeOf(node)] as const);
  return { byNode: new Map(entries.flatMap(([node, time]) => (time ? [[node, time]] : []))), warnings };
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
  const warn = (message: string): void => void warnings.push({ message, line: node.line, element: node.id });
  const { form, text = "" } = node.triggers.find(({ kind }) => kind === "timer")!.timer ?? {};
  const [, count, period = text] = /^R(\d*)\/(P[^/]*)$/i.exec(text.trim()) ?? [];
  const seconds = form === "date" ? undefined : isoSeconds(period);
  const labelled = spanInWords(node.label);
  if (seconds !== undefined) {
    if (labelled && (seconds < labelled.least || seconds > labelled.most))
      warn(`${mention(node)} has the value ${text}, which its label contradicts; the value counts`);
    return {
      span: { least: seconds, most: seconds },
      source: "ISO value",
      occurrences: count === undefined ? 1 : count === "" ? Infinity : Number(count),
    };
  }
  if (/^(R\d*\/|PT?\d|=)|[$#]\{/i.test(text.trim()) || (/^\d{4}-/.test(text.trim()) && !text.startsWith("1970"))) {
    warn(
      `${mention(node)} has the value ${text}, which is no fixed delay, so its time is unknown; --duration can state it`,
    );
    return undefined;
  }
  const written = spanInWords(text);
  const occurrences = form === "cycle" || /\b(every|each|alle|jede[ns]?)\b/i.test(node.label) ? Infinity : 1;
  return written
    ? { span: written, source: "timer text", occurrences }
    : labelled && { span: labelled, source: "label", occurrences };
}
