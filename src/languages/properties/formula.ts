import { parse } from "#parsers/formula";
import { InputError } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import { parseWith } from "../parse.js";

export const STATISTICAL_OR_GAME =
  /^\s*(simulate\s*[\d[]|Pr\s*[[(]|E\s*\[[^\]]*;|control\w*\s*[:(]|strategy\s+\w+\s*=|(min|max)E\s*\()/;

/** Parses a TCTL formula, such as `E<> p`, into a query around a temporal node. Its names are left unresolved. */
export function parseFormula(text: string): Expression {
  if (STATISTICAL_OR_GAME.test(text)) throw new InputError("UPPAAL's statistical and game queries are not supported");
  return parseWith(parse, text);
}
