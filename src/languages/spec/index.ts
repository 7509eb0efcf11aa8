import { parse } from "#parsers/spec";
import { MOST_TOKENS } from "../../engines/nets/net.js";
import { netContents } from "../nets/contents.js";
import type { Contents } from "../notation.js";
import { parseWith } from "../parse.js";
import type { Source } from "../source.js";
import { lower, repeatedUpdates } from "./lower.js";
import type { Spec } from "./syntax.js";

export { write } from "./write.js";

export async function read(source: Source): Promise<Contents> {
  const spec = parseWith<Spec>(parse, await source.text(), { largest: MOST_TOKENS });
  return netContents([lower(spec)], { warnings: repeatedUpdates(spec) });
}
