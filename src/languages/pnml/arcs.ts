import { InputError } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import { type Arc, MOST_TOKENS, type Transition } from "../../engines/nets/net.js";
import type { XmlElement } from "../xml/read.js";
import { countOf, faultAt, labelOf } from "./labels.js";

export interface NetNode {
  kind: "place" | "transition";
  index: number;
}

type ArcKind = "normal" | "reset" | "inhibitor" | "read";

const ARC_KINDS = new Map<string, ArcKind>([
  ["normal", "normal"],
  ["timed", "normal"],
  ["inputarc", "normal"],
  ["outputarc", "normal"],
  ["arc", "normal"],
  ["reset", "reset"],
  ["inhibitor", "inhibitor"],
  ["tapninhibitor", "inhibitor"],
  ["inhibitorarc", "inhibitor"],
  ["read", "read"],
  ["test", "read"],
  ["biflow", "read"],
]);

/** TAPAAL's inscription for an arc that takes tokens of any age. */
const ANY_AGE = /^\[0, ?inf\)$/;

/** Adds the arcs to their transitions. Parallel arcs add up. */
export function connect(arcs: XmlElement[], nodes: Map<string, NetNode>, transitions: Transition[]): void {
  for (const arc of arcs) {
    const source = endOf(arc, "source", nodes);
    const target = endOf(arc, "target", nodes);
    if (source.kind === target.kind) throw faultAt(arc, `an arc joins two ${source.kind}s`);
    const isInput = source.kind === "place";
    const place = (isInput ? source : target).index;
    const transition = transitions[(isInput ? target : source).index];
    const kind = kindOf(arc);
    if (kind === "reset") {
      (transition.reset ??= []).push(place);
      continue;
    }
    const weight = weightOf(arc);
    if (kind === "inhibitor") (transition.inhibit ??= []).push({ place, weight });
    if (kind === "read" || (kind === "normal" && isInput)) transition.consume.push({ place, weight });
    if (kind === "read" || (kind === "normal" && !isInput)) transition.produce.push({ place, weight });
  }
  transitions.forEach(mergeParallelArcs);
}

function endOf(arc: XmlElement, end: "source" | "target", nodes: Map<string, NetNode>): NetNode {
  const id = arc.required(end);
  const node = nodes.get(id);
  if (node) return node;
  throw faultAt(arc, `the ${end} of an arc is ${quoted(id)}, but the net has no such place or transition`);
}

function kindOf(arc: XmlElement): ArcKind {
  const name = labelOf(arc, "arctype") ?? labelOf(arc, "type") ?? arc.name;
  const kind = ARC_KINDS.get(name.toLowerCase());
  if (kind) return kind;
  throw faultAt(arc, `arcs of the type ${quoted(name)} are not supported`);
}

function weightOf(arc: XmlElement): number {
  if (arc.child("hlinscription")) throw faultAt(arc, "coloured nets are not supported");
  const inscription = labelOf(arc, "inscription") ?? "1";
  if (inscription.startsWith("[") && !ANY_AGE.test(inscription)) throw faultAt(arc, "timed arcs are not supported");
  const text = arc.attribute("weight") ?? (ANY_AGE.test(inscription) ? "1" : inscription);
  const weight = countOf(text, "the weight of an arc", arc);
  if (weight === 0) throw faultAt(arc, "the weight of an arc must be at least 1");
  return weight;
}

function mergeParallelArcs(transition: Transition): void {
  const add = (left: number, right: number): number => {
    if (left + right <= MOST_TOKENS) return left + right;
    throw new InputError(`the parallel arcs of ${quoted(transition.name)} weigh too much together`, transition);
  };
  transition.consume = merged(transition.consume, add);
  transition.produce = merged(transition.produce, add);
  if (transition.inhibit) transition.inhibit = merged(transition.inhibit, Math.min);
  if (transition.reset) transition.reset = [...new Set(transition.reset)];
}

function merged(arcs: Arc[], combine: (left: number, right: number) => number): Arc[] {
  if (arcs.length < 2) return arcs;
  const weights = new Map<number, number>();
  for (const { place, weight } of arcs) {
    weights.set(place, weights.has(place) ? combine(weights.get(place)!, weight) : weight);
  }
  return Array.from(weights, ([place, weight]) => ({ place, weight }));
}
