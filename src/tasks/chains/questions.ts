// The properties that a check of a chain asks, as text and syntax.
import { InputError } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import type { Chain } from "../../engines/chains/chain.js";
import type { Options } from "../../languages/options.js";
import {
  type Declaration,
  itemsOf,
  parseProperties,
  parseProperty,
  type PropertySyntax,
} from "../../languages/prism/syntax.js";
import { quotedName } from "../../languages/prism/write.js";

export interface Question {
  /** As the Result names it. */
  text: string;
  /** Throws InputError if the text is no property. */
  syntax(): Expression;
}

const NAMED_PROPERTIES = new Map([["no-deadlock", 'A [ G !"deadlock" ]']]);

export function propertyFile({ properties = "" }: Options): (Declaration | PropertySyntax)[] {
  try {
    return parseProperties(properties);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`in the properties file: ${error.message}`, error.problem);
  }
}

/** Those of `-p`, which may use all that the file declares; else the file's; else the chance of reaching each label. */
export function questionsOf(chain: Chain, file: (Declaration | PropertySyntax)[], options: Options): Question[] {
  const written = itemsOf(file, "property");
  if (!options.property && options.properties !== undefined) {
    if (written.length === 0) throw new InputError("the properties file holds no property");
    return written.map(({ text, value }) => ({ text: text.replace(/\s*(\/\/.*)?\n\s*/g, " "), syntax: () => value }));
  }
  const labels = [...chain.labels.map(({ name }) => name), "deadlock"];
  return (options.property ?? labels.map((name) => `P=? [ F ${quotedName(name)} ]`)).map((text) => ({
    text,
    syntax: () =>
      written.find(({ name }) => name === text)?.value ?? parseProperty(NAMED_PROPERTIES.get(text) ?? text).value,
  }));
}
