// The positions that the YAWL editor saves, from version 2.0 on.
import type { Box, Point } from "../../base/figure.js";
import { readXml, type XmlElement } from "../xml/read.js";

export interface Layout {
  boxes: Map<string, Box>;
  /** The course of each bent flow, by `keyOf` its source and target. */
  courses: Map<string, Point[]>;
}

export const keyOf = (...ids: (string | undefined)[]): string => JSON.stringify(ids);

/** The layout of each net, by `keyOf` its specification's uri and its id. */
export function parseLayouts(text: string): Map<string, Layout> {
  const layouts = new Map<string, Layout>();
  const specifications = readXml(text, { skip: ["decomposition"] })
    .child("layout")
    ?.childrenNamed("specification");
  for (const specification of specifications ?? []) {
    for (const net of specification.childrenNamed("net")) {
      layouts.set(keyOf(specification.attribute("id"), net.attribute("id")), layoutOf(net));
    }
  }
  return layouts;
}

function layoutOf(net: XmlElement): Layout {
  const layout: Layout = { boxes: new Map(), courses: new Map() };
  for (const part of net.children) {
    const attributes = (part.child("vertex") ?? part).child("attributes");
    const bounds = attributes?.child("bounds");
    if (part.name === "flow") {
      const points = attributes?.child("points")?.children.map(pointOf) ?? [];
      if (points.length > 2) layout.courses.set(keyOf(part.attribute("source"), part.attribute("target")), points);
    } else if (bounds) {
      const box = { ...pointOf(bounds), width: numberOf(bounds, "w"), height: numberOf(bounds, "h") };
      layout.boxes.set(part.attribute("id") ?? "", box);
    }
  }
  return layout;
}

const pointOf = (xml: XmlElement): Point => ({ x: numberOf(xml, "x"), y: numberOf(xml, "y") });

/** Numbers follow the author's locale. A mark before exactly three digits groups thousands; any other is the point. */
function numberOf(xml: XmlElement, name: string): number {
  const digits = (xml.attribute(name) ?? "").replace(/(?<=^-?[1-9]\d?)[.,\s'](?=\d{3}(\D|$))/, "");
  return Number.parseFloat(digits.replace(",", ".")) || 0;
}
