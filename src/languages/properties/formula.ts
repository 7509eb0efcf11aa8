import { parse } from "#parsers/formula";
import type { Expression } from "../../base/expression.js";
import { parseWith } from "../parse.js";

/** Parses a TCTL formula, such as `E<> p`, into a query around a temporal node. Its names are left unresolved. */
export function parseFormula(text: string): Expression {
  return parseWith(parse, text);
}
