import { InputError } from "../../base/errors.js";
import type { Lines, Position } from "../lines.js";

/** An element, known by its local name whatever its namespace prefix. */
export class XmlElement {
  children: readonly XmlElement[] = NO_CHILDREN;
  /** The text directly inside it, with references and CDATA sections resolved. */
  text = "";

  /** `attributes` holds names and values in turn, in a fraction of the memory that an object would take. */
  constructor(
    readonly name: string,
    private readonly attributes: readonly string[],
    private readonly offset: number,
    private readonly lines: Lines,
  ) {}

  /** Where its opening tag starts. */
  get at(): Position {
    return this.lines.locate(this.offset);
  }

  child(name: string): XmlElement | undefined {
    for (const child of this.children) if (child.name === name) return child;
    return undefined;
  }

  childrenNamed(name: string): XmlElement[] {
    return this.children.filter((child) => child.name === name);
  }

  /** The attribute of this local name, trimmed. One without a prefix goes before one with. */
  attribute(name: string): string | undefined {
    const { attributes } = this;
    let prefixed: string | undefined;
    for (let at = 0; at < attributes.length; at += 2) {
      const key = attributes[at];
      if (key === name) return attributes[at + 1].trim();
      const hasPrefix = key.length > name.length && key[key.length - name.length - 1] === ":";
      if (hasPrefix && key.endsWith(name) && !key.startsWith("xmlns:")) prefixed = attributes[at + 1];
    }
    return prefixed?.trim();
  }

  /** An attribute that must be there, and not be empty. */
  required(name: string): string {
    const value = this.attribute(name);
    if (!value) throw new InputError(`<${this.name}> lacks the attribute '${name}'`, this.at);
    return value;
  }
}

const NO_CHILDREN: readonly XmlElement[] = [];
