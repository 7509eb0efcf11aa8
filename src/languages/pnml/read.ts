import type { Box } from "../../base/figure.js";
import { netContents } from "../nets/contents.js";
import { drawNet } from "../nets/drawing.js";
import { UniqueIds } from "../nets/unique-ids.js";
import type { Contents } from "../notation.js";
import type { Source } from "../source.js";
import { readXml } from "../xml/read.js";
import { type NetElements, netsOf } from "./document.js";
import { lowerNet } from "./lower.js";

const USUAL_SIZE = 32;

export async function read(source: Source): Promise<Contents> {
  const text = await source.text();
  const netsWithout = (...skip: string[]): NetElements[] => netsOf(readXml(text, { root: "pnml", skip }));
  const scopes = new UniqueIds();
  const models = netsWithout("toolspecific", "graphics").map((net) =>
    lowerNet({ ...net, scope: net.scope && scopes.claim(net.scope) }),
  );
  return {
    ...netContents(models),
    // Positions are half of a typical file, so they are parsed only for a drawing.
    draw: () => netsWithout("toolspecific").map((net, index) => drawNet(models[index], boxesOf(net))),
  };
}

function boxesOf({ places, transitions }: NetElements): Map<string, Box> {
  const boxes = new Map<string, Box>();
  for (const node of [...places, ...transitions]) {
    const read = (part: string, axis: string): number => Number(node.child("graphics")?.child(part)?.attribute(axis));
    const [width, height] = [read("dimension", "x") || USUAL_SIZE, read("dimension", "y") || USUAL_SIZE];
    const [x, y] = [read("position", "x") - width / 2, read("position", "y") - height / 2];
    if (Number.isFinite(x + y + width + height)) boxes.set(node.required("id"), { x, y, width, height });
  }
  // Some tools put every node on one spot rather than leave positions out.
  const spots = new Set(Array.from(boxes.values(), ({ x, y }) => `${x} ${y}`));
  return spots.size * 2 > boxes.size ? boxes : new Map<string, Box>();
}
