// Reads UPPAAL's XML, with its declarations and labels parsed.
import { parse } from "#parsers/uppaal";
import { InputError } from "../../base/errors.js";
import { parseFragment } from "../automata/fragments.js";
import { readXml, type XmlElement } from "../xml/read.js";
import type { Declaration, ModelSyntax, Reference, TemplateSyntax } from "./syntax.js";

export function readUppaalXml(text: string): ModelSyntax {
  const root = readXml(text, { keepSpace: true });
  // Any file named .xml that no notation recognises comes here.
  if (root.name !== "nta") {
    throw new InputError(
      `XML with the root element <${root.name}> is no notation that soundly reads; UPPAAL's is <nta>`,
      root.at,
    );
  }
  const chart = root.child("lsc");
  if (chart) throw new InputError("live sequence charts are not supported", chart.at);
  const queries = root.child("queries")?.childrenNamed("query") ?? [];
  return {
    declarations: [
      ...root.childrenNamed("template").map(readTemplate),
      ...["declaration", "instantiation", "system"].flatMap((name) => declarationsIn(root.child(name))),
    ],
    queries: queries.map((query) => ({ formula: query.child("formula")?.text ?? "", at: query.at })),
  };
}

function readTemplate(element: XmlElement): TemplateSyntax {
  const name = element.child("name")?.text.trim();
  if (!name) throw new InputError("a template has no name", element.at);
  const locations = element.childrenNamed("location");
  const idOf = (each: XmlElement): Reference => ({ name: each.required("id"), at: each.at });
  const marked = (mark: string): Reference[] => locations.filter((location) => location.child(mark)).map(idOf);
  return {
    kind: "template",
    name,
    parameters: parsed(element.child("parameter"), "Parameters") ?? [],
    declarations: declarationsIn(element.child("declaration")),
    locations: locations.map((location) => ({
      id: location.required("id"),
      name: location.child("name")?.text.trim() || undefined,
      invariant: parsed(labelOf(location, "invariant"), "Condition"),
      at: location.at,
    })),
    branchPoints: element.childrenNamed("branchpoint").map(idOf),
    committed: marked("committed"),
    urgent: marked("urgent"),
    initial: referenceIn(element, "init"),
    edges: element.childrenNamed("transition").map((edge) => ({
      source: referenceIn(edge, "source"),
      target: referenceIn(edge, "target"),
      selections: parsed(labelOf(edge, "select"), "Selections") ?? [],
      guard: parsed(labelOf(edge, "guard"), "Condition"),
      synchronisation: parsed(labelOf(edge, "synchronisation"), "Synchronisation"),
      update: parsed(labelOf(edge, "assignment"), "Updates") ?? [],
      weight: parsed(labelOf(edge, "probability"), "Weight"),
    })),
    at: element.at,
  };
}

function referenceIn(element: XmlElement, name: string): Reference {
  const child = element.child(name);
  if (!child) throw new InputError(`<${element.name}> lacks <${name}>`, element.at);
  return { name: child.required("ref"), at: child.at };
}

function labelOf(element: XmlElement, kind: string): XmlElement | undefined {
  return element.childrenNamed("label").find((label) => label.attribute("kind") === kind);
}

function declarationsIn(element: XmlElement | undefined): Declaration[] {
  return parsed(element, "Declarations") ?? [];
}

function parsed<Tree>(element: XmlElement | undefined, rule: string): Tree | undefined {
  return (element && parseFragment<Tree | null>(parse, element.text, rule, { line: element.at.line })) ?? undefined;
}
