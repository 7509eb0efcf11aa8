import type { Input } from "../../languages/input.js";
import { detectNotation } from "../../languages/notations.js";
import { decoderFor, type Source, withSource } from "../../languages/source.js";
import type { Platform } from "../../runtime/platform.js";

/** The name of a model's or log's notation, or the text of a file of properties. */
export interface Identity {
  notation?: string;
  properties?: string;
}

const PROPERTIES_FILE = /\.(props|prop|pctl|csl|tctl|q|quatex|multiquatex)$/i;
const CONTEST_FORMULAS = /<(\w+:)?property-set[\s>]/;

/** Tells what a file is. One that cannot be told or read gets no identity, and its task will say why. */
export function identify(input: Input, platform: Platform): Promise<Identity> {
  return withSource<Identity>(input, platform, async (source) =>
    holdsProperties(source) ? { properties: await source.text() } : { notation: detectNotation(source).name },
  ).catch(() => ({}));
}

function holdsProperties({ name, head, encoding }: Source): boolean {
  return PROPERTIES_FILE.test(name) || CONTEST_FORMULAS.test(decoderFor(encoding).decode(head));
}
