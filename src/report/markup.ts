// The only way in which HTML and SVG are put together, so that a user's text always stays text.
import { escapeXml } from "../languages/xml/escape.js";

/** Text that is already markup. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | false | undefined | Part[];

/** A template whose values are escaped, unless they are Markup. Attribute values must stand in double quotes. */
export function markup(template: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(template.reduce((text, piece, index) => text + spell(parts[index - 1]) + piece));
}

function spell(part: Part): string {
  if (part === undefined || part === false) return "";
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(spell).join("");
  return typeof part === "number" ? String(Math.round(part * 100) / 100) : escapeXml(part);
}

/** The value of a class attribute. */
export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}
