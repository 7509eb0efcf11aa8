// PNML as ProM and pm4py write it, since theirs is the dialect that has final markings and special arcs.
import { InputError } from "../../base/errors.js";
import type { Problem } from "../../base/report.js";
import { completionAtSinks } from "../../engines/nets/final-marking.js";
import type { NetModel } from "../../engines/nets/model.js";
import { type Arc, arcsTo, FEATURE_NAMES, featuresOf, type Marking } from "../../engines/nets/net.js";
import { expandChoices } from "../nets/expand.js";
import { UniqueIds } from "../nets/unique-ids.js";
import type { Contents, Written } from "../notation.js";
import { escapeXml } from "../xml/escape.js";
import { INVISIBLE, OWN_TOOL } from "./labels.js";

const NET_TYPE = "http://www.pnml.org/version-2009/grammar/pnmlcoremodel";

export async function write(contents: Contents): Promise<Written> {
  if (!contents.nets) throw new InputError("only nets and workflows can be written as PNML");
  const expanded = (await contents.nets()).map(expandChoices);
  const models = expanded.map(({ model }) => model);
  const warnings = [...expanded.flatMap((each) => each.warnings), ...models.flatMap(lossesOf)];
  if (models.length > 1) {
    warnings.push({
      message: `the output holds ${models.length} nets, and most tools open only one; pick it with --net`,
    });
  }
  const ids = new UniqueIds();
  const lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<pnml>"];
  return {
    text: [...lines, ...models.flatMap((model) => [...netLines(model, ids)]), "</pnml>\n"].join("\n"),
    warnings,
  };
}

/** What PNML cannot say about a net. It throws where that would change how the net behaves. */
function lossesOf({ net, completion, usual }: NetModel): Problem[] {
  const features = featuresOf(net);
  const lacking = (["transfer", "atLeast"] as const).find((feature) => features.has(feature));
  if (lacking) throw new InputError(`PNML cannot express ${FEATURE_NAMES[lacking]}`);
  const endsAsRead = !completion || completion.final || sameData(completion, completionAtSinks(net));
  return [
    ...(endsAsRead
      ? []
      : ["the model ends in no single marking, so none is written and verdicts on completion may differ"]),
    ...(net.initial.some(Boolean) ? [] : ["the net starts without tokens, which PNML takes for a missing marking"]),
    ...(usual.includes("not-coverable") ? ["PNML has no place for the target, which is left out"] : []),
  ].map((message) => ({ message }));
}

const sameData = (left: unknown, right: unknown): boolean => JSON.stringify(left) === JSON.stringify(right);
const label = (name: string, value: string | number): string =>
  `<${name}><text>${escapeXml(String(value))}</text></${name}>`;

function* netLines({ net, scope, completion, tasks }: NetModel, ids: UniqueIds): Iterable<string> {
  const claim = (id: string): string => escapeXml(ids.claim(id));
  const places = net.places.map(({ id }) => claim(id));
  const transitions = net.transitions.map(({ id }) => claim(id));
  const { declarations, marks } = taskRecords({ net, tasks });
  yield `  <net id="${claim(scope ?? "net")}" type="${NET_TYPE}">`;
  yield `    ${label("name", scope ?? "net")}`;
  yield `    <page id="${claim("page")}">`;
  for (const [place, { name }] of net.places.entries()) {
    const tokens = net.initial[place] > 0 ? label("initialMarking", net.initial[place]) : "";
    yield `      <place id="${places[place]}">${label("name", name)}${tokens}</place>`;
  }
  for (const [index, { name, label: activity }] of net.transitions.entries()) {
    const id = transitions[index];
    // ProM fails on a `localNodeID` that is no UUID, and needs none.
    const silence = `<toolspecific tool="ProM" version="6.4" activity="${INVISIBLE}"/>`;
    const content = label("name", activity ?? name) + (activity === undefined ? silence : "") + marks[index];
    yield `      <transition id="${id}">${content}</transition>`;
  }
  for (const [index, { consume, produce, inhibit = [], reset = [] }] of net.transitions.entries()) {
    const arcLine = (source: string, target: string, { weight }: Arc, type?: string): string => {
      const content = (weight > 1 ? label("inscription", weight) : "") + (type ? label("arctype", type) : "");
      return `      <arc id="${claim("arc")}" source="${source}" target="${target}"${content ? `>${content}</arc>` : "/>"}`;
    };
    for (const arc of consume) yield arcLine(places[arc.place], transitions[index], arc);
    for (const arc of inhibit) yield arcLine(places[arc.place], transitions[index], arc, "inhibitor");
    for (const arc of arcsTo(reset)) yield arcLine(places[arc.place], transitions[index], arc, "reset");
    for (const arc of produce) yield arcLine(transitions[index], places[arc.place], arc);
  }
  yield "    </page>";
  if (completion?.final) yield `    ${finalMarking(completion.final, places)}`;
  for (const declaration of declarations) yield `    ${declaration}`;
  yield "  </net>";
}

function finalMarking(final: Marking, places: string[]): string {
  const entries = final.map((tokens, place) =>
    tokens > 0 ? `<place idref="${places[place]}"><text>${tokens}</text></place>` : "",
  );
  return `<finalmarkings><marking>${entries.join("")}</marking></finalmarkings>`;
}

/** A task can run although some of its transitions cannot, so `no-dead-tasks` needs to know which belong together. */
function taskRecords({ net, tasks }: Pick<NetModel, "net" | "tasks">): { declarations: string[]; marks: string[] } {
  const marks = net.transitions.map(() => "");
  const areTransitions = tasks.length === marks.length && tasks.every(({ starts }, index) => sameData(starts, [index]));
  if (areTransitions) return { declarations: [], marks };
  const record = (attributes: string): string => `<toolspecific tool="${OWN_TOOL}" version="1" ${attributes}/>`;
  for (const { id, starts } of tasks) for (const start of starts) marks[start] += record(`starts="${escapeXml(id)}"`);
  return {
    declarations: tasks.map(({ id, name }) => record(`task="${escapeXml(id)}" name="${escapeXml(name)}"`)),
    marks,
  };
}
