import { parse } from "#parsers/uppaal";
import { MOST_MEGABYTES } from "../automata/fragments.js";
import type { NotationModule } from "../notation.js";
import { checkLength, parseWith } from "../parse.js";
import { contentsOf } from "./contents.js";
import type { ModelSyntax } from "./syntax.js";

export const read: NotationModule["read"] = async (source, options) => {
  const text = await source.text();
  checkLength(text, MOST_MEGABYTES, "an XTA file");
  return contentsOf(parseWith<ModelSyntax>(parse, text, { startRule: "File" }), options);
};
