// The XML reader for model files. Logs are too large for a tree, and are streamed instead.
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { InputError, messageOf } from "../../base/errors.js";
import { elementsOf, type ParsedNode, TEXT_OPTIONS, type XmlElement } from "./element.js";
import { Lines } from "./lines.js";

export type { XmlElement };

const DEEPEST_NESTING = 200;
/** A comment is matched up to its first "--", which the validator does not insist be its end. */
const COMMENT_OR_CDATA = /<!\[CDATA\[[^]*?(?:\]\]>|$)|<!--[^]*?(-->?|$)/g;

export interface XmlOptions {
  /** The local name that the root must have. */
  root?: string;
  /** Elements whose content is not needed. They keep their attributes, and must still be well-formed. */
  skip?: string[];
  /** Keeps the white space around text, for text that is parsed further and whose lines count. */
  keepSpace?: boolean;
}

/** The root element of a document. Throws InputError, with the place, unless the document is well-formed. */
export function readXml(source: string, { root: expected, skip = [], keepSpace = false }: XmlOptions = {}): XmlElement {
  const text = source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const lines = new Lines(text);
  checkWellFormed(text, lines);
  const [root, second] = elementsOf(parse(text, skip, keepSpace, lines), lines);
  if (!root) throw new InputError("the file holds no XML element", { line: 1, column: 1 });
  if (second) throw new InputError(`the XML has a second root element, <${second.name}>`, second.at);
  if (expected !== undefined && root.name !== expected) {
    throw new InputError(`the root element is <${root.name}>, where <${expected}> was expected`, root.at);
  }
  return root;
}

function checkWellFormed(text: string, lines: Lines): void {
  if (text.trim() === "") throw new InputError("the file is empty", { line: 1, column: 1 });
  const entity = /<!DOCTYPE[^>[]*\[[^]*?<!ENTITY/y;
  entity.lastIndex = Math.max(0, text.indexOf("<!DOCTYPE"));
  if (entity.test(text)) {
    const at = lines.locate(entity.lastIndex - "<!ENTITY".length);
    throw new InputError("entity declarations are refused, because they can expand without bound", at);
  }
  for (const { 1: closing, 0: section, index } of text.matchAll(COMMENT_OR_CDATA)) {
    if (closing !== "--") continue;
    throw new InputError("the XML is malformed: a comment holds '--'", lines.locate(index + section.length - 2));
  }
  // Blank lines above the declaration are a slip that other tools forgive, so the check starts after it.
  const body = text.replace(/^\s+<\?xml\s[^>]*>/, (declaration) => declaration.replace(/./g, " "));
  const verdict = XMLValidator.validate(body);
  if (verdict === true) return;
  const { msg: message, line, col: column } = verdict.err;
  const end = lines.locate(text.trimEnd().length);
  const leftOpen = /^Unclosed tag|^Invalid '\[/.test(message);
  if (leftOpen || (line >= end.line && text.lastIndexOf("<") > text.lastIndexOf(">"))) {
    throw new InputError("the XML ends before its elements are closed; the file may be cut off", end);
  }
  const fault = message[0].toLowerCase() + message.slice(1, 200).replace(/\.$/, "");
  throw new InputError(`the XML is malformed: ${fault}`, { line, column });
}

function parse(text: string, skip: string[], keepSpace: boolean, lines: Lines): ParsedNode[] {
  const parser = new XMLParser({
    preserveOrder: true,
    captureMetaData: true,
    ignoreAttributes: true,
    ignorePiTags: true,
    trimValues: !keepSpace,
    ...TEXT_OPTIONS,
    jPath: false,
    maxNestedTags: DEEPEST_NESTING,
    stopNodes: skip.map((name) => `..${name}`),
  });
  try {
    return parser.parse(text) as ParsedNode[];
  } catch (error) {
    if (!messageOf(error).includes("nested tags")) {
      throw new InputError(`the XML is malformed: ${messageOf(error).slice(0, 200)}`, { line: 1 });
    }
    throw new InputError(`the XML is nested more than ${DEEPEST_NESTING} levels deep`, lines.locate(tooDeepAt(text)));
  }
}

/** The parser does not say where it gave up. */
function tooDeepAt(text: string): number {
  let depth = 0;
  for (const { 0: tag, index } of text.matchAll(/<[^!?<>][^<>]*>/g)) {
    depth += tag[1] === "/" ? -1 : tag.endsWith("/>") ? 0 : 1;
    if (depth > DEEPEST_NESTING) return index;
  }
  return 0;
}
