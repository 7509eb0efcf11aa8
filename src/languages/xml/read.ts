// A model file as a lean tree, for reading alone. One that is to be edited gets an outline instead.
import { InputError } from "../../base/errors.js";
import { XmlElement } from "./element.js";
import { Lines } from "../lines.js";
import { scanXml } from "./scan.js";

export type { XmlElement };

export interface XmlOptions {
  /** The local name that the root must have. */
  root?: string;
  /** Elements whose content is not needed. They keep their attributes, and must still be well-formed. */
  skip?: string[];
  /** Keeps the white space around text, for text that is parsed further and whose lines count. */
  keepSpace?: boolean;
}

const NO_ATTRIBUTES: readonly string[] = [];

/** The root element of a document. Throws InputError, with the place, unless the document is well-formed. */
export function readXml(source: string, { root: expected, skip = [], keepSpace = false }: XmlOptions = {}): XmlElement {
  const lines = new Lines(source.replace(/\r(?!\n)/g, "\n"));
  const localNames = new Map<string, string>();
  const attributes: string[] = [];
  // Each open element, followed by its children so far; and where the open ones stand in that list.
  const elements: XmlElement[] = [];
  const open: number[] = [];
  let skippedDepth = 0;
  scanXml(lines, {
    attribute({ name, value }) {
      if (skippedDepth === 0) attributes.push(name, value);
    },
    open(tag, _, start) {
      if (skippedDepth > 0) return void skippedDepth++;
      // Elements of one name share its string.
      let name = localNames.get(tag);
      if (name === undefined) localNames.set(tag, (name = tag.slice(tag.indexOf(":") + 1)));
      const element = new XmlElement(name, attributes.length > 0 ? attributes.splice(0) : NO_ATTRIBUTES, start, lines);
      if (open.length === 0 && name !== (expected ?? name))
        throw new InputError(`the root element is <${name}>, where <${expected}> was expected`, element.at);
      open.push(elements.push(element) - 1);
      if (skip.includes(name)) skippedDepth = 1;
    },
    text(text) {
      if (skippedDepth > 0 || open.length === 0) return;
      const element = elements[open[open.length - 1]];
      element.text += keepSpace || element.text ? text : text.trimStart();
    },
    close() {
      if (skippedDepth > 0 && --skippedDepth > 0) return;
      const index = open.pop()!;
      if (elements.length > index + 1) elements[index].children = elements.splice(index + 1);
      if (!keepSpace) elements[index].text = elements[index].text.trimEnd();
    },
  });
  return elements[0];
}
