// Finds the nets of a PNML document, and gathers the nodes of each from its pages.
import { InputError } from "../../base/errors.js";
import type { XmlElement } from "../xml/read.js";
import { faultAt } from "./labels.js";

export interface NetElements {
  /** Absent for the only net of a file, subprocesses aside. */
  scope?: string;
  places: XmlElement[];
  transitions: XmlElement[];
  references: XmlElement[];
  arcs: XmlElement[];
  tools: XmlElement[];
  finalMarkings: XmlElement[];
  /** Nets of their own, which WoPeD nests in a page. */
  subprocesses: NetElements[];
}

const LISTS = new Map<string, "places" | "transitions" | "references" | "arcs" | "tools">([
  ["place", "places"],
  ["transition", "transitions"],
  ["referencePlace", "references"],
  ["referenceTransition", "references"],
  ["arc", "arcs"],
  ["inputArc", "arcs"],
  ["outputArc", "arcs"],
  ["inhibitorArc", "arcs"],
  ["transportArc", "arcs"],
  ["toolspecific", "tools"],
]);

/** Every net of the document, each before its subprocesses. */
export function netsOf(root: XmlElement): NetElements[] {
  const shared = root.child("shared-place") ?? root.child("shared-transition");
  if (shared) throw faultAt(shared, "nets that share places or transitions are not supported; export them as one net");
  const found = [root, ...root.childrenNamed("module")].flatMap((parent) => {
    const beside = parent.child("finalmarkings");
    return parent.childrenNamed("net").map((net) => ({ net, beside }));
  });
  if (found.length === 0) throw new InputError("the file holds no <net>", root.at);
  const withSubprocesses = (net: NetElements): NetElements[] => [net, ...net.subprocesses.flatMap(withSubprocesses)];
  return found.flatMap(({ net, beside }) =>
    withSubprocesses(gather(net, beside, found.length > 1 ? (net.attribute("id") ?? "net") : undefined)),
  );
}

/** `beside` is the <finalmarkings> next to the net, where some tools put it. */
function gather(net: XmlElement, beside: XmlElement | undefined, scope: string | undefined): NetElements {
  if (/symmetricnet|highlevelnet|hlpn/i.test(net.attribute("type") ?? "")) {
    throw faultAt(net, "coloured nets are not supported; unfold it to a place/transition net");
  }
  const finalMarkings = (net.child("finalmarkings") ?? beside)?.childrenNamed("marking") ?? [];
  const elements: NetElements = {
    scope,
    places: [],
    transitions: [],
    references: [],
    arcs: [],
    tools: [],
    finalMarkings,
    subprocesses: [],
  };
  const visit = (page: XmlElement): void => {
    for (const child of page.children) {
      const list = LISTS.get(child.name);
      if (list) elements[list].push(child);
      else if (child.name === "page") visit(child);
      else if (child.name === "net")
        elements.subprocesses.push(gather(child, page.child("finalmarkings"), page.required("id")));
    }
  };
  visit(net);
  return elements;
}
