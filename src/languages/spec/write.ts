import { InputError } from "../../base/errors.js";
import { anyOf, type Expression } from "../../base/expression.js";
import { listed, quoted } from "../../base/wording.js";
import { atLeast } from "../../engines/nets/conditions.js";
import { alternativesOf, type Inequality } from "../../engines/nets/linear-form.js";
import { completionAtSinks } from "../../engines/nets/final-marking.js";
import type { NetModel } from "../../engines/nets/model.js";
import type { Net, Transition } from "../../engines/nets/net.js";
import { expandChoices } from "../nets/expand.js";
import { UniqueIds } from "../nets/unique-ids.js";
import type { Contents, Written } from "../notation.js";
import { intersect, NOT_COVERABLE, type Ranges } from "./lower.js";
import type { Range } from "./syntax.js";

const KEYWORDS = ["vars", "rules", "init", "target", "invariants", "true", "in"];

export async function write(contents: Contents): Promise<Written> {
  if (!contents.nets) throw new InputError("only nets and workflows can be written as .spec");
  const models = await contents.nets();
  if (models.length !== 1) {
    const scopes = listed(
      models.map(({ scope = "" }) => quoted(scope)),
      "or",
    );
    throw new InputError(`a .spec file holds one net; pick ${scopes} with --net`);
  }
  const { model, warnings } = expandChoices(models[0]);
  const { net, completion } = model;
  if (net.places.length === 0) throw new InputError("a net without places cannot be written as .spec");
  if (JSON.stringify(completion?.complete) !== JSON.stringify(completionAtSinks(net)?.complete)) {
    warnings.push({ message: "a .spec file has no final marking, so verdicts on completion may differ" });
  }
  const names = variableNames(net);
  const { target, meaning } = targetOf(models[0]);
  const unbounded = new Set(net.atLeast);
  const lines = [
    `# The target is ${meaning}.`,
    "vars",
    `  ${names.join(" ")}`,
    "rules",
    ...net.transitions.map((transition) => `  ${ruleText(transition, names)}; # ${quoted(transition.name)}`),
    "init",
    `  ${net.initial.map((tokens, place) => `${names[place]} ${unbounded.has(place) ? ">=" : "="} ${tokens}`).join(", ")}`,
    "target",
    ...conjunctionsOf(target).map((ranges) => `  ${rangesText(ranges, names) || `${names[0]} >= 0`}`),
  ];
  return { text: `${lines.join("\n")}\n`, warnings };
}

function variableNames({ places }: Net): string[] {
  const ids = new UniqueIds();
  for (const keyword of KEYWORDS) ids.claim(keyword);
  return places.map(({ id }) => ids.claim(id.replace(/\W+/g, "_").replace(/^(?=\d|$)/, "p")));
}

// The format needs a target, so a net without one gets the fault that coverability is best at finding.
function targetOf({ net, properties, completion }: NetModel): { target: Expression; meaning: string } {
  const own = properties?.[NOT_COVERABLE];
  if (own) return { target: own.obligations()[0].goal.target, meaning: "that of the source" };
  if (completion?.final) return { target: completion.improper, meaning: "the final marking with a token to spare" };
  return { target: anyOf(net.places.map((_, place) => atLeast(place, 2))), meaning: "two tokens in one place" };
}

// These targets compare single places with numbers, so their linear form is exact.
function conjunctionsOf(target: Expression): Ranges[] {
  const inequality = ({ weights, least }: Inequality): [number, Range][][] => {
    const [[place, sign]] = weights;
    return [[[place, sign > 0 ? { least, most: Infinity } : { least: 0, most: 0 - least }]]];
  };
  return alternativesOf(target, { inequality, most: Infinity }).map(intersect);
}

function rangesText(ranges: Ranges, names: string[]): string {
  return Array.from(ranges, ([place, { least, most }]) => {
    if (most === Infinity) return `${names[place]} >= ${least}`;
    return `${names[place]} ${most === least ? `= ${least}` : `in [${least}, ${most}]`}`;
  }).join(", ");
}

function ruleText({ consume, produce, reset = [], transfer = [], inhibit = [] }: Transition, names: string[]): string {
  const guards = intersect([
    ...consume.map(({ place, weight }): [number, Range] => [place, { least: weight, most: Infinity }]),
    ...inhibit.map(({ place, weight }): [number, Range] => [place, { least: 0, most: weight - 1 }]),
  ]);
  const produced = new Map(produce.map(({ place, weight }) => [place, weight]));
  const changed = new Set([...guards.keys(), ...reset, ...transfer.map(({ to }) => to), ...produced.keys()]);
  const updates = [...changed].flatMap((place) => {
    const moved = transfer.filter(({ to }) => to === place).map(({ from }) => from);
    const sources = reset.includes(place) ? moved : [place, ...moved];
    const constant = sources.reduce((sum, source) => sum - (guards.get(source)?.least ?? 0), produced.get(place) ?? 0);
    const offset = constant === 0 ? "" : ` ${constant > 0 ? "+" : "-"} ${Math.abs(constant)}`;
    const sum = sources.length > 0 ? sources.map((source) => names[source]).join(" + ") + offset : String(constant);
    return sum === names[place] ? [] : [`${names[place]}' = ${sum}`];
  });
  return `${rangesText(guards, names) || "true"} -> ${updates.join(", ")}`;
}
