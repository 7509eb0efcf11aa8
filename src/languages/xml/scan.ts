// The one pass over the XML of a model file, with its limits and its messages. Logs are streamed instead.
import { SaxesParser } from "saxes";
import { InputError } from "../../base/errors.js";
import { grouped } from "../../base/wording.js";
import type { Lines } from "../lines.js";

const DEEPEST_NESTING = 200;
/** Opening and closing ones. A tree of this many takes about a gigabyte. */
const MOST_TAGS = 10_000_000;
const MOST_ATTRIBUTES = 1000;

export interface Visitor {
  /** `start` is the offset of the tag's `<`, and `end` the one past its `>`. */
  open(name: string, attributes: Record<string, string>, start: number, end: number): void;
  close(end: number): void;
  /** Comes before the `open` of its element. */
  attribute?(attribute: { name: string; value: string }): void;
  /** Text or a CDATA section, with references resolved. */
  text?(text: string): void;
}

/** Throws InputError, with the place, unless the text is well-formed XML. */
export function scanXml(lines: Lines, visitor: Visitor): void {
  const { text } = lines;
  // Blank lines above the declaration are a slip that other tools forgive.
  const skipped = text.search(/\S/);
  if (skipped < 0) throw new InputError("the file is empty", { line: 1, column: 1 });
  if (hasTooManyTags(text)) throw new InputError(`the XML has more than ${grouped(MOST_TAGS)} tags`);
  const parser = new SaxesParser({ position: false, xmlns: false });
  const offset = (): number => Math.min(text.length, skipped + parser.position);
  const refuse = (message: string): never => {
    throw new InputError(message, lines.locate(offset()));
  };
  let depth = 0;
  let attributesOfTag = 0;
  let lastClosed = "";
  parser.on("doctype", (doctype) => {
    if (doctype.includes("<!ENTITY")) refuse("entity declarations are refused, because they can expand without bound");
  });
  parser.on("opentag", ({ name, attributes }) => {
    if (++depth > DEEPEST_NESTING) refuse(`the XML is nested more than ${DEEPEST_NESTING} levels deep`);
    attributesOfTag = 0;
    const end = offset();
    visitor.open(name, attributes, text.lastIndexOf("<", end - 1), end);
  });
  parser.on("closetag", ({ name }) => {
    depth--;
    lastClosed = name;
    visitor.close(offset());
  });
  parser.on("attribute", (attribute) => {
    if (++attributesOfTag > MOST_ATTRIBUTES) refuse(`a tag may have at most ${grouped(MOST_ATTRIBUTES)} attributes`);
    visitor.attribute?.(attribute);
  });
  if (visitor.text) for (const event of ["text", "cdata"] as const) parser.on(event, visitor.text);
  parser.on("error", ({ message }) => refuse(explained(message.replace(/\.$/, ""), lastClosed)));
  parser.write(text.slice(skipped)).close();
}

function hasTooManyTags(text: string): boolean {
  if (text.length <= MOST_TAGS) return false;
  let tags = 0;
  for (let at = text.indexOf("<"); at >= 0 && tags <= MOST_TAGS; at = text.indexOf("<", at + 1)) tags++;
  return tags > MOST_TAGS;
}

function explained(fault: string, lastClosed: string): string {
  if (/^(unclosed tag|unexpected end)/.test(fault))
    return "the XML ends before its elements are closed; the file may be cut off";
  if (fault === "malformed comment") return "the XML is malformed: a comment holds '--'";
  if (fault.includes("only one root")) return "the XML has a second root element";
  if (fault === "unexpected close tag") return `the XML is malformed: </${lastClosed.slice(0, 80)}> was expected here`;
  return `the XML is malformed: ${fault.slice(0, 200)}`;
}
