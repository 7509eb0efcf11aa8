import { InputError, isStackOverflow } from "../base/errors.js";

/** The `parse` function of a module "#parsers/NAME". */
export type Parser = (text: string, options?: object) => unknown;

interface SyntaxFault extends Error {
  location?: { start: { line: number; column: number } };
}

/** For a text whose syntax tree, at some thirty times its size, would take too long or too much memory. */
export function checkLength(text: string, megabytes: number, subject: string): void {
  if (text.length > megabytes * 2 ** 20) throw new InputError(`${subject} may have at most ${megabytes} MB`);
}

/** Runs a generated parser, and turns its failures into InputErrors. `options.startRule` picks among start rules. */
export function parseWith<Tree>(parse: Parser, text: string, options?: object): Tree {
  try {
    return parse(text.replace(/\r\n?/g, "\n"), options) as Tree;
  } catch (error) {
    if (isStackOverflow(error)) throw new InputError("the text is nested too deeply");
    const { location, message } = error as SyntaxFault;
    if (!location) throw error;
    throw new InputError(message.replace(/^E/, "e").replace(/\.$/, ""), location.start);
  }
}
