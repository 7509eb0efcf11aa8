// Refuses a file that bpmn-moddle would take long to read, at the first tag that is too many.
import type { BpmnModdle } from "bpmn-moddle";
import { InputError } from "../../base/errors.js";
import { grouped } from "../../base/wording.js";
import type { Lines } from "../lines.js";
import type { Tag } from "../xml/outline.js";

const MOST = {
  "XML elements": 500_000,
  nodes: 50_000,
  "sequence flows": 25_000,
  // For each of these, bpmn-moddle counts the lines from the start of the file.
  "elements that BPMN does not have, outside extensionElements": 2000,
};
type Kind = keyof typeof MOST;

/** These may hold anything. */
const OPEN = ["extensionElements", "documentation", "extension"];

let knownNames: Set<string> | undefined;

export const isNode = ({ localName }: Tag): boolean =>
  /(task|event|gateway|subProcess|activity|transaction)$/i.test(localName);

export function sizeGuard(moddle: BpmnModdle): (tag: Tag, lines: Lines) => void {
  const known = (knownNames ??= namesIn(moddle));
  const left = { ...MOST };
  const count = (kind: Kind, { start }: Tag, lines: Lines): void => {
    if (--left[kind] >= 0) return;
    throw new InputError(`a diagram may have at most ${grouped(MOST[kind])} ${kind}`, lines.locate(start));
  };
  return (tag, lines) => {
    count("XML elements", tag, lines);
    if (tag.localName === "sequenceFlow") count("sequence flows", tag, lines);
    else if (known.has(tag.localName)) {
      if (tag.attributes.id && isNode(tag)) count("nodes", tag, lines);
    } else if (!isInOpenPart(tag)) count("elements that BPMN does not have, outside extensionElements", tag, lines);
  };
}

/** An element is named after its type, with either case of the first letter, or after the property that holds it. */
function namesIn(moddle: BpmnModdle): Set<string> {
  const types = moddle.getPackages().flatMap((each) => each.types);
  return new Set(
    types.flatMap(({ name, properties = [] }) => [
      name,
      name[0].toLowerCase() + name.slice(1),
      ...properties.map((property) => property.name.replace(/^.*:/, "")),
    ]),
  );
}

function isInOpenPart({ parent }: Tag): boolean {
  return parent !== undefined && (OPEN.includes(parent.localName) || isInOpenPart(parent));
}
