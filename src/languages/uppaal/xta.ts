import { parse } from "#parsers/uppaal";
import type { NotationModule } from "../notation.js";
import { parseWith } from "../parse.js";
import { contentsOf } from "./contents.js";
import type { ModelSyntax } from "./syntax.js";

export const read: NotationModule["read"] = async (source, options) =>
  contentsOf(parseWith<ModelSyntax>(parse, await source.text(), { startRule: "File" }), options);
