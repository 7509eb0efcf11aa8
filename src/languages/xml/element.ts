import { XMLParser } from "fast-xml-parser";
import { InputError } from "../../base/errors.js";
import type { Lines, Position } from "./lines.js";

const TEXT = "#text";
const METADATA = XMLParser.getMetaDataSymbol() as unknown as symbol;
const ATTRIBUTE = /\s+([^\s=>]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/y;

/** The parser's options for text: it stays text, and entities and character references are resolved in it. */
export const TEXT_OPTIONS = {
  parseTagValue: false,
  htmlEntities: true,
  processEntities: { maxExpandedLength: Infinity },
};

/** A node as the parser gives it: its first key is its tag, or TEXT. */
export type ParsedNode = Record<string | symbol, unknown>;

/** An element, known by its local name whatever its namespace prefix. */
export class XmlElement {
  readonly name: string;
  private elements?: XmlElement[];

  constructor(
    private readonly tag: string,
    private readonly node: ParsedNode,
    private readonly lines: Lines,
  ) {
    this.name = tag.slice(tag.indexOf(":") + 1);
  }

  /** Where its opening tag starts. */
  get at(): Position {
    return this.lines.locate(this.offset);
  }

  private get offset(): number {
    return (this.node[METADATA] as { startIndex: number }).startIndex;
  }

  /** The text directly inside it, with entities and CDATA sections resolved. */
  get text(): string {
    return this.content.map((node) => node[TEXT] ?? "").join("");
  }

  get children(): XmlElement[] {
    return (this.elements ??= elementsOf(this.content, this.lines));
  }

  private get content(): ParsedNode[] {
    return this.node[this.tag] as ParsedNode[];
  }

  child(name: string): XmlElement | undefined {
    return this.children.find((child) => child.name === name);
  }

  childrenNamed(name: string): XmlElement[] {
    return this.children.filter((child) => child.name === name);
  }

  /**
   * The attribute of this local name. One without a prefix goes before one with. It is cut from the validated text on
   * demand, because the parser would spend over a third of its time on attributes that nobody asks for.
   */
  attribute(name: string): string | undefined {
    let found: RegExpExecArray | undefined;
    ATTRIBUTE.lastIndex = this.offset + 1 + this.tag.length;
    for (let match; found?.[1] !== name && (match = ATTRIBUTE.exec(this.lines.text));) {
      const key = match[1];
      if (key === name || (key.endsWith(`:${name}`) && !key.startsWith("xmlns:"))) found = match;
    }
    return found && withoutEntities((found[2] ?? found[3]).trim());
  }

  /** An attribute that must be there, and not be empty. */
  required(name: string): string {
    const value = this.attribute(name);
    if (!value) throw new InputError(`<${this.name}> lacks the attribute '${name}'`, this.at);
    return value;
  }
}

const textParser = new XMLParser(TEXT_OPTIONS);

function withoutEntities(value: string): string {
  return value.includes("&") ? (textParser.parse(`<a>${value.replaceAll("<", "&lt;")}</a>`) as { a: string }).a : value;
}

export function elementsOf(nodes: ParsedNode[], lines: Lines): XmlElement[] {
  const elements: XmlElement[] = [];
  for (const node of nodes) {
    for (const tag in node) {
      if (tag !== TEXT) elements.push(new XmlElement(tag, node, lines));
      break;
    }
  }
  return elements;
}
