// Where each element stands in the text, for edits that leave every other byte of a file as it is.
import { escapeXml } from "./escape.js";
import { Lines } from "../lines.js";
import { scanXml } from "./scan.js";

export interface Tag {
  /** The name as written, and without its prefix. */
  name: string;
  localName: string;
  attributes: Record<string, string | undefined>;
  parent?: Tag;
  children: Tag[];
  /** Offsets in the text: of `<`, past the opening tag, and past the whole element. */
  start: number;
  contentStart: number;
  end: number;
}

export interface Outline {
  text: string;
  lines: Lines;
  /** In the order of the text, so the root is first. */
  tags: Tag[];
}

/** Throws InputError, with the place, unless the text is well-formed XML. `admit` may refuse a tag by throwing. */
export function outlineOf(text: string, admit?: (tag: Tag, lines: Lines) => void): Outline {
  const lines = new Lines(text);
  const tags: Tag[] = [];
  const open: Tag[] = [];
  scanXml(lines, {
    open(name, attributes, start, end) {
      const localName = name.slice(name.indexOf(":") + 1);
      const tag: Tag = {
        name,
        localName,
        attributes,
        parent: open.at(-1),
        children: [],
        start,
        contentStart: end,
        end,
      };
      admit?.(tag, lines);
      tag.parent?.children.push(tag);
      tags.push(tag);
      open.push(tag);
    },
    close: (end) => void (open.pop()!.end = end),
  });
  return { text, lines, tags };
}

/** A replacement of part of a text. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Applies splices. One that lies inside another is lost with it. */
export function spliced(text: string, splices: Splice[]): string {
  let result = "";
  let done = 0;
  for (const splice of splices.toSorted((left, right) => left.start - right.start || left.end - right.end)) {
    if (splice.start < done) continue;
    result += text.slice(done, splice.start) + splice.text;
    done = splice.end;
  }
  return result + text.slice(done);
}

export function openingTag(name: string, attributes: Tag["attributes"], isEmpty: boolean): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${escapeXml(value)}"`,
  );
  return `<${name}${written.join("")}${isEmpty ? " />" : ">"}`;
}

/** Rewrites an opening tag with some attributes changed or, where `undefined`, removed. */
export function withAttributes(tag: Tag, changes: Tag["attributes"], name = tag.name): Splice {
  const text = openingTag(name, { ...tag.attributes, ...changes }, tag.end === tag.contentStart);
  return { start: tag.start, end: tag.contentStart, text };
}

/** The prefix of a tag's name with its colon, or nothing. */
export const prefixOf = ({ name, localName }: Tag): string => name.slice(0, -localName.length);

/** Removes an element with the white space before it. */
export function removal(text: string, { start, end }: Tag): Splice {
  let from = start;
  while (/\s/.test(text[from - 1])) from--;
  return { start: from, end, text: "" };
}

/** The line break and indentation before an element. */
function marginOf(text: string, { start }: Tag): string {
  return /\r?\n[ \t]*$/.exec(text.slice(Math.max(0, start - 400), start))?.[0] ?? "";
}

export function insertionAfter(text: string, sibling: Tag, xml: string): Splice {
  return { start: sibling.end, end: sibling.end, text: marginOf(text, sibling) + xml };
}

/** Adds a child after the last one that `precedes` it, or else as the first. */
export function insertionInto(text: string, parent: Tag, xml: string, precedes: (child: Tag) => boolean): Splice {
  const sibling = parent.children.findLast(precedes);
  if (sibling) return insertionAfter(text, sibling, xml);
  const { contentStart, end, name, children } = parent;
  if (end === contentStart) return { start: end - "/>".length, end, text: `>${xml}</${name}>` };
  return { start: contentStart, end: contentStart, text: (children[0] ? marginOf(text, children[0]) : "") + xml };
}

/** What stands between an element's tags, as written. */
export function contentOf(text: string, { contentStart, end }: Tag): string {
  return end === contentStart ? "" : text.slice(contentStart, text.lastIndexOf("<", end - 1)).trim();
}

/** A text is written as UTF-8, whatever it was read as. */
export function declaredAsUtf8(text: string): string {
  return text.replace(/^(\s*<\?xml\s[^>]*?encoding\s*=\s*["'])(?!utf-8)[^"']*/i, "$1UTF-8");
}
