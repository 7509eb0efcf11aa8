import { parse } from "#parsers/spec";
import { InputError } from "../../base/errors.js";
import { grouped } from "../../base/wording.js";
import { MOST_TOKENS } from "../../engines/nets/net.js";
import { netContents } from "../nets/contents.js";
import type { Contents } from "../notation.js";
import { checkLength, parseWith } from "../parse.js";
import type { Source } from "../source.js";
import { lower, repeatedUpdates } from "./lower.js";
import type { Spec } from "./syntax.js";

export { write } from "./write.js";

const MOST_MEGABYTES = 32;
const MOST_RULES = 300_000;

export async function read(source: Source): Promise<Contents> {
  const text = await source.text();
  checkLength(text, MOST_MEGABYTES, "a .spec file");
  if (text.split("->", MOST_RULES + 2).length > MOST_RULES + 1)
    throw new InputError(`a .spec file may have at most ${grouped(MOST_RULES)} rules`);
  const spec = parseWith<Spec>(parse, text, { largest: MOST_TOKENS });
  return netContents([lower(spec)], { warnings: repeatedUpdates(spec) });
}
