import { InputError } from "../../base/errors.js";
import type { Location } from "../../base/report.js";
import { checkLength, type Parser, parseWith } from "../parse.js";

export const MOST_MEGABYTES = 4;

/** Parses a piece of a file that starts at `start`, so that nodes and errors have their places in the file. */
export function parseFragment<Tree>(parse: Parser, text: string, startRule: string, start: Location): Tree {
  const { line: firstLine = 1, column: firstColumn } = start;
  const move = (at: Location): void => {
    if (at.line === 1) at.column = firstColumn === undefined ? undefined : at.column! + firstColumn - 1;
    at.line = (at.line ?? 1) + firstLine - 1;
  };
  const seen = new Set<object>();
  const visit = (node: unknown): void => {
    if (typeof node !== "object" || node === null || seen.has(node)) return;
    seen.add(node);
    if ("line" in node) move(node as Location);
    else Object.values(node).forEach(visit);
  };
  try {
    checkLength(text, MOST_MEGABYTES, "a label or a block of declarations");
    const tree = parseWith<Tree>(parse, text, { startRule });
    visit(tree);
    return tree;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const at = { line: 1, column: 1, ...error.problem };
    move(at);
    throw new InputError(error.message, at);
  }
}
