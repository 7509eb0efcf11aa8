// What the grammar yields. Names are not yet resolved.
import { parse } from "#parsers/prism";
import { InputError } from "../../base/errors.js";
import type { Expression, ValueType } from "../../base/expression.js";
import type { Location } from "../../base/report.js";
import { grouped } from "../../base/wording.js";
import { checkSize } from "../../engines/chains/size.js";
import { Lines } from "../lines.js";
import { checkLength, parseWith } from "../parse.js";

interface Named {
  name: string;
  at: Location;
}

export type Declaration =
  | (Named & { item: "constant"; type: ValueType; value?: Expression })
  | (Named & { item: "formula"; value: Expression })
  | (Named & { item: "label"; value: Expression });

export interface VariableSyntax extends Named {
  type: "int" | "bool";
  range?: [Expression, Expression];
  initial?: Expression;
}

export interface CommandSyntax {
  action?: string;
  guard: Expression;
  branches: { weight?: Expression; updates: (Named & { value: Expression })[] }[];
  at: Location;
}

export interface RewardsSyntax {
  item: "rewards";
  name?: string;
  items: { transition?: { action?: string }; guard: Expression; value: Expression }[];
  at: Location;
}

/** A term of `system ... endsystem`. */
export type SystemSyntax =
  | { module: string; at: Location }
  /** Without `shared`, they synchronise on the actions that they have in common. */
  | { operands: SystemSyntax[]; shared?: string[] }
  /** An action without a new name is hidden. */
  | { operand: SystemSyntax; pairs: [string, string?][] };

export type ModelItem =
  | Declaration
  | RewardsSyntax
  | (Named & { item: "type" })
  | (VariableSyntax & { item: "global" })
  | (Named & { item: "module"; variables: VariableSyntax[]; commands: CommandSyntax[] })
  | (Named & { item: "renaming"; base: string; pairs: [string, string][] })
  | { item: "system"; value: SystemSyntax; at: Location }
  | { item: "init"; value: Expression; at: Location };

export interface PropertySyntax {
  item: "property";
  name?: string;
  text: string;
  value: Expression;
  at: Location;
}

const MOST_MEGABYTES = 16;
/** The parser takes about a second and 200 MB for so many. */
const MOST_WORDS = 1_000_000;
const SKIPPED = /\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$)|"(?:\\["\\]|[^"\r\n])*"?/;
const COMMAND = /->/;
const VARIABLE = /:\s*(?=\[|bool\b|int\b)/;
const BRANCH = /:\s*\(\s*(?=\w+\s*')/;
const WORD = /\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|\w+|[-!]/;
const TOKENS = new RegExp([SKIPPED, COMMAND, VARIABLE, BRANCH, WORD].map(({ source }) => `(${source})`).join("|"), "g");

// What is plainly too large is refused before the parser has spent time and memory on it.
function checkText(text: string): void {
  checkLength(text, MOST_MEGABYTES, "a PRISM file");
  const counts = { commands: 0, variables: 0, branches: 0 };
  let words = 0;
  for (const [, , command, variable, branch, word] of text.matchAll(TOKENS)) {
    if (command) counts.commands++;
    else if (variable) counts.variables++;
    else if (branch) counts.branches++;
    else if (word && ++words > MOST_WORDS) break;
  }
  checkSize(counts);
  if (words > MOST_WORDS)
    throw new InputError(`a PRISM file may have at most ${grouped(MOST_WORDS)} names, numbers and signs`);
}

const parseFrom = <Tree>(startRule: string, text: string): Tree => parseWith(parse, text, { startRule, Lines });

export function parseModel(text: string): ModelItem[] {
  checkText(text);
  return parseFrom("Model", text);
}

export const parseProperty = (text: string): PropertySyntax => parseFrom("OneProperty", text);

export function parseProperties(text: string): (Declaration | PropertySyntax)[] {
  checkText(text);
  return parseFrom("Properties", text);
}

/** The items of one kind. */
export function itemsOf<Item extends { item: string }, Kind extends Item["item"]>(
  items: Item[],
  ...kinds: Kind[]
): Extract<Item, { item: Kind }>[] {
  return items.filter(({ item }) => kinds.includes(item as Kind)) as Extract<Item, { item: Kind }>[];
}
