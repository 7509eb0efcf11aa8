// Reads the templates of an UPPAAL file, with their labels parsed.
import { parse } from "#parsers/uppaal";
import { InputError } from "../../base/errors.js";
import { type Expression, int } from "../../base/expression.js";
import type { Location } from "../../base/report.js";
import { quoted } from "../../base/wording.js";
import { parseFragment } from "../automata/fragments.js";
import type {
  Declarator,
  FunctionSyntax,
  Parameter,
  Selection,
  StatementSyntax,
  VariableSyntax,
} from "../automata/syntax.js";
import type { XmlElement } from "../xml/read.js";

export interface Instance {
  kind: "instance";
  name: string;
  parameters: Parameter[];
  template: Expression & { kind: "name" };
  operands: Expression[];
  at: Location;
}

export type Declaration =
  | VariableSyntax
  | FunctionSyntax
  | Instance
  | (Declarator & { kind: "typedef" })
  | { kind: "system"; processes: (Expression & { kind: "name" })[] };

export interface Template {
  kind: "template";
  name: string;
  parameters: Parameter[];
  declarations: Declaration[];
  locations: {
    name: string;
    isNamed: boolean;
    invariant?: Expression;
    urgent: boolean;
    committed: boolean;
    at: Location;
  }[];
  initial: number;
  transitions: Transition[];
}

export interface Transition {
  from: number;
  to: number;
  selections: Selection[];
  guard?: Expression;
  synchronisation?: { channel: Expression; sends: boolean };
  update: StatementSyntax[];
  /** Of a branch. */
  weight?: Expression;
}

/** What UPPAAL declares before every model. */
export function builtInDeclarations(): Declaration[] {
  const text = `
    const int INT8_MIN = -128, INT8_MAX = 127, UINT8_MAX = 255, INT16_MIN = -32768, INT16_MAX = 32767;
    const int UINT16_MAX = 65535, INT32_MAX = 2147483647, INT32_MIN = -INT32_MAX - 1;
    typedef int[INT8_MIN, INT8_MAX] int8_t; typedef int[0, UINT8_MAX] uint8_t;
    typedef int[INT16_MIN, INT16_MAX] int16_t; typedef int[0, UINT16_MAX] uint16_t;
    typedef int[INT32_MIN, INT32_MAX] int32_t;`;
  return parseFragment(parse, text, "Declarations", {});
}

export function declarationsIn(element: XmlElement | undefined): Declaration[] {
  return parsed(element, "Declarations") ?? [];
}

export function readTemplate(element: XmlElement): Template {
  const name = element.child("name")?.text.trim();
  if (!name) throw new InputError("a template has no name", element.at);
  const locations = element.childrenNamed("location");
  const numbers = new Map(locations.map((location, index) => [location.required("id"), index]));
  const numberOf = (end: XmlElement): number => {
    const number = numbers.get(end.required("ref"));
    if (number === undefined)
      throw new InputError(`${quoted(name)} has no location ${quoted(end.required("ref"))}`, end.at);
    return number;
  };
  return {
    kind: "template",
    name,
    parameters: parsed(element.child("parameter"), "Parameters") ?? [],
    declarations: declarationsIn(element.child("declaration")),
    locations: locations.map((location) => {
      const given = location.child("name")?.text.trim();
      const [urgent, committed] = ["urgent", "committed"].map((mark) => location.child(mark) !== undefined);
      const invariant = parsed<Expression>(labelOf(location, "invariant"), "Condition");
      return {
        name: given || location.required("id"),
        isNamed: Boolean(given),
        invariant,
        urgent,
        committed,
        at: location.at,
      };
    }),
    initial: numberOf(childOf(element, "init")),
    transitions: pathsOf(element).map((path) => ({
      from: numberOf(childOf(path[0], "source")),
      to: numberOf(childOf(path.at(-1)!, "target")),
      selections: path.flatMap((part) => parsed<Selection[]>(labelOf(part, "select"), "Selections") ?? []),
      guard: parsed(onlyLabelOf(path, "guard"), "Condition"),
      synchronisation: parsed(onlyLabelOf(path, "synchronisation"), "Synchronisation"),
      update: path.flatMap((part) => parsed<StatementSyntax[]>(labelOf(part, "assignment"), "Updates") ?? []),
      weight: path[1] && weightOf(path[1]),
    })),
  };
}

// A transition into a branch point goes on, in the same step, along any of its branches.
function pathsOf(template: XmlElement): XmlElement[][] {
  const branchPoints = new Set(template.childrenNamed("branchpoint").map((point) => point.required("id")));
  const transitions = template.childrenNamed("transition");
  const end = (transition: XmlElement, name: string): string => childOf(transition, name).required("ref");
  return transitions
    .filter((transition) => !branchPoints.has(end(transition, "source")))
    .flatMap((first) => {
      const point = end(first, "target");
      if (!branchPoints.has(point)) return [[first]];
      return transitions.filter((branch) => end(branch, "source") === point).map((branch) => [first, branch]);
    });
}

function weightOf(branch: XmlElement): Expression | undefined {
  const label = labelOf(branch, "probability");
  const fraction = Number(label?.text.trim() || NaN);
  return Number.isNaN(fraction) ? parsed(label, "Condition") : int(Math.sign(fraction));
}

function childOf(element: XmlElement, name: string): XmlElement {
  const child = element.child(name);
  if (!child) throw new InputError(`<${element.name}> lacks <${name}>`, element.at);
  return child;
}

function labelOf(element: XmlElement, kind: string): XmlElement | undefined {
  return element.childrenNamed("label").find((label) => label.attribute("kind") === kind);
}

function onlyLabelOf(path: XmlElement[], kind: string): XmlElement | undefined {
  const labels = path.flatMap((part) => labelOf(part, kind) ?? []).filter(({ text }) => text.trim() !== "");
  if (labels.length > 1)
    throw new InputError(`a branch and the transition into it cannot both have a ${kind}`, labels[1].at);
  return labels[0];
}

function parsed<Tree>(element: XmlElement | undefined, rule: string): Tree | undefined {
  return (element && parseFragment<Tree | null>(parse, element.text, rule, { line: element.at.line })) ?? undefined;
}
