import { listed, quoted } from "../../base/wording.js";
import type { Finding } from "../../base/report.js";
import { sinksOf, sourcesOf } from "../../engines/nets/final-marking.js";
import type { NetModel, Task } from "../../engines/nets/model.js";
import { type Element, inputsOf, type Marking, type Net, outputsOf, type Transition } from "../../engines/nets/net.js";
import { pathFindings } from "../nets/paths.js";
import { plainModel } from "../nets/plain-model.js";
import type { XmlElement } from "../xml/read.js";
import { connect, type NetNode } from "./arcs.js";
import type { NetElements } from "./document.js";
import { countOf, faultAt, INVISIBLE, labelOf, OWN_TOOL, valueOf } from "./labels.js";

/** Each is a condition on every place. */
const MOST_FINAL_MARKINGS = 100;

export function lowerNet(elements: NetElements): NetModel {
  const { scope, places, transitions, arcs, subprocesses } = elements;
  const nodes = nodesOf(elements);
  const net: Net = {
    places: places.map(placeOf),
    transitions: transitions.map(transitionOf),
    initial: tokensIn(places, "initialMarking"),
  };
  connect(arcs, nodes, net.transitions);
  const assumptions = markSource(net);
  if (subprocesses.length > 0) assumptions.push("each subprocess is judged alone, and counts as one transition above");
  if (transitions.some((transition) => transition.attribute("guard"))) assumptions.push("guards on data are ignored");
  const model = plainModel(net, finalMarkingsOf(elements, nodes), recordedTasks(elements));
  return { ...model, scope, assumptions, findings: structuralFindings(model).map((each) => ({ ...each, scope })) };
}

function nodesOf({ places, transitions, references }: NetElements): Map<string, NetNode> {
  const nodes = new Map<string, NetNode>();
  const declare = (element: XmlElement, node: NetNode): void => {
    const id = element.required("id");
    if (nodes.has(id)) throw faultAt(element, `the id ${quoted(id)} is used twice`);
    nodes.set(id, node);
  };
  places.forEach((place, index) => declare(place, { kind: "place", index }));
  transitions.forEach((transition, index) => declare(transition, { kind: "transition", index }));
  const referred = new Map(references.map((reference) => [reference.required("id"), reference.required("ref")]));
  for (const reference of references) {
    const chain = new Set<string>();
    let id = reference.required("ref");
    for (; !nodes.has(id) && referred.has(id) && !chain.has(id); id = referred.get(id)!) chain.add(id);
    if (!nodes.has(id)) throw faultAt(reference, `the reference to ${quoted(id)} leads to no place or transition`);
    for (const passed of chain) referred.set(passed, id);
    declare(reference, nodes.get(id)!);
  }
  return nodes;
}

function elementOf(node: XmlElement): Element {
  const id = node.required("id");
  const { line, column } = node.at;
  return { id, name: labelOf(node, "name") ?? id, line, column };
}

function placeOf(place: XmlElement): Element {
  if (place.child("hlinitialMarking")) throw faultAt(place, "coloured nets are not supported");
  if (Number(labelOf(place, "capacity")) > 0) throw faultAt(place, "places with a capacity are not supported");
  if (/\d/.test(labelOf(place, "invariant") ?? "")) throw faultAt(place, "age invariants are not supported");
  return elementOf(place);
}

function transitionOf(node: XmlElement): Transition {
  if (labelOf(node, "type")?.toUpperCase() === "XOR") throw faultAt(node, "XOR transitions are not supported");
  const { id, name, line, column } = elementOf(node);
  const silent = node.children.some((child) => child.attribute("activity") === INVISIBLE);
  return { id, name, line, column, label: silent ? undefined : name, consume: [], produce: [] };
}

function tokensIn(places: XmlElement[], label: string): Marking {
  return places.map((place) => {
    const text = labelOf(place, label);
    return text === undefined ? 0 : countOf(text, "the number of tokens", place);
  });
}

/** Gives a net without tokens one on its only source, and says what was assumed. */
function markSource(net: Net): string[] {
  if (net.initial.some((tokens) => tokens > 0)) return [];
  const unused = new Set(sinksOf(net));
  const sources = sourcesOf(net).filter((place) => !unused.has(place));
  if (sources.length === 1) {
    net.initial[sources[0]] = 1;
    return [
      `the file has no initial marking, so the net starts with a token on ${quoted(net.places[sources[0]].name)}`,
    ];
  }
  const found =
    sources.length === 0 ? "no source" : `the sources ${listed(sources.map((p) => quoted(net.places[p].name)))}`;
  return [`the file has no initial marking and the net has ${found}, so it starts without tokens`];
}

function finalMarkingsOf({ places, finalMarkings }: NetElements, nodes: Map<string, NetNode>): Marking[] {
  if (finalMarkings.length > MOST_FINAL_MARKINGS)
    throw faultAt(finalMarkings[MOST_FINAL_MARKINGS], `a net may have at most ${MOST_FINAL_MARKINGS} final markings`);
  const markings = finalMarkings.map((marking) => {
    const final = places.map(() => 0);
    for (const entry of marking.childrenNamed("place")) {
      const id = entry.attribute("idref") ?? entry.required("id");
      const node = nodes.get(id);
      if (node?.kind !== "place") throw faultAt(entry, `the final marking names ${quoted(id)}, which is no place`);
      final[node.index] = countOf(valueOf(entry) || "1", "the number of tokens", entry);
    }
    return final;
  });
  return markings.some((final) => final.some(Boolean)) ? markings : [tokensIn(places, "finalMarking")];
}

/** The tasks of the workflow that the net was converted from, if it was. */
function recordedTasks({ transitions, tools }: NetElements): Task[] | undefined {
  const isOwn = (element: XmlElement): boolean => element.attribute("tool") === OWN_TOOL;
  const tasks = new Map(
    tools.filter(isOwn).map((tool): [string, Task] => {
      const id = tool.required("task");
      return [id, { id, name: tool.attribute("name") ?? id, ...tool.at, starts: [] }];
    }),
  );
  if (tasks.size === 0) return undefined;
  transitions.forEach((transition, index) => {
    for (const tool of transition.children.filter(isOwn)) tasks.get(tool.required("starts"))?.starts.push(index);
  });
  return [...tasks.values()];
}

/** Only a net with one token at the start and one at the end is held to the shape of a workflow. */
function structuralFindings({ net, completion }: NetModel): Finding[] {
  const [starts, ends] = [net.initial, completion?.final ?? []].map((marking) =>
    marking.flatMap((tokens, place) => (tokens > 0 ? [place] : [])),
  );
  if (starts.length !== 1 || ends.length !== 1) return [];
  const successors = net.places.map((): number[] => []);
  for (const transition of net.transitions) {
    const node = successors.push(outputsOf(transition)) - 1;
    const inputs = inputsOf(transition);
    for (const place of inputs) successors[place].push(node);
    if (inputs.length === 0) starts.push(node);
  }
  return pathFindings({ elements: [...net.places, ...net.transitions], successors }, starts, ends);
}
