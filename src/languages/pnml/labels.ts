// The dialects of PNML differ mostly in where they put a value.
import { InputError } from "../../base/errors.js";
import { grouped, quoted } from "../../base/wording.js";
import { MOST_TOKENS } from "../../engines/nets/net.js";
import type { XmlElement } from "../xml/read.js";

/** The `tool` of the <toolspecific> elements that tie transitions to the task that they start. */
export const OWN_TOOL = "soundly";
/** The `activity` by which ProM and pm4py know a silent transition. */
export const INVISIBLE = "$invisible$";

/** What a label says: in <text> (the standard), in <value> or `value` (PIPE), or directly. */
export function valueOf(label: XmlElement): string {
  return (label.child("text") ?? label.child("value"))?.text ?? label.attribute("value") ?? label.text;
}

/** The value of a node's label, which TAPAAL writes as an attribute. An empty one is none. */
export function labelOf(node: XmlElement, name: string): string | undefined {
  const label = node.child(name);
  return (label ? valueOf(label) : node.attribute(name)) || undefined;
}

/** A number of tokens. PIPE writes the colour before it, as in "Default,1". */
export function countOf(text: string, what: string, node: XmlElement): number {
  const count = Number(/^(?:[^,\d][^,]*,\s*)?(\d+)(?:\.0*)?$/.exec(text)?.[1]);
  if (count <= MOST_TOKENS) return count;
  const message = `${what} is ${quoted(text.slice(0, 40))}, but must be a whole number up to ${grouped(MOST_TOKENS)}`;
  throw faultAt(node, message);
}

export function faultAt(node: XmlElement, message: string): InputError {
  return new InputError(message, { ...node.at, element: node.attribute("id") });
}
