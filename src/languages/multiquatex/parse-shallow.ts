import { InputError } from "../../base/errors.js";
import { checkLength, type Parser, parseWith } from "../parse.js";

const DEEPEST = 500;
const MOST_MEGABYTES = 1;

/** Parses, and refuses a tree too deep to be walked by recursion, such as that of a sum of 100,000 terms. */
export function parseShallow<Tree extends object>(parse: Parser, text: string): Tree {
  checkLength(text, MOST_MEGABYTES, "SCEL or MultiQuaTEx text");
  const tree = parseWith<Tree>(parse, text);
  let level: object[] = [tree];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > DEEPEST) throw new InputError(`the text is nested more than ${DEEPEST} levels deep`);
    level = level.flatMap((node) => Object.values(node).flat()).filter((child) => child && typeof child === "object");
  }
  return tree;
}
