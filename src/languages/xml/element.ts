import { XMLParser } from "fast-xml-parser";
import { InputError } from "../../base/errors.js";
import type { Lines, Position } from "./lines.js";

const ATTRIBUTES = ":@";
const TEXT = "#text";
const METADATA = XMLParser.getMetaDataSymbol() as unknown as symbol;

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
    return this.lines.locate((this.node[METADATA] as { startIndex: number }).startIndex);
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

  /** The attribute of this local name. One without a prefix goes before one with. */
  attribute(name: string): string | undefined {
    const attributes = this.node[ATTRIBUTES] as Record<string, string> | undefined;
    const plain = attributes?.[`@${name}`];
    if (plain !== undefined) return plain;
    for (const key in attributes) if (key.endsWith(`:${name}`) && !key.startsWith("@xmlns:")) return attributes[key];
    return undefined;
  }

  /** An attribute that must be there, and not be empty. */
  required(name: string): string {
    const value = this.attribute(name);
    if (!value) throw new InputError(`<${this.name}> lacks the attribute '${name}'`, this.at);
    return value;
  }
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
