import { InputError } from "../base/errors.js";
import type { Outcome } from "../base/report.js";
import type { Contents, Written } from "../languages/notation.js";
import { notationNamed } from "../languages/notations.js";
import type { Options, Sink } from "../languages/options.js";
import type { Context } from "../runtime/platform.js";

/** Writes contents to a sink in the notation `to`, or as a drawing if that is "dot" or "svg". */
export async function writeContents(
  contents: Contents,
  to: string,
  sink: Sink,
  options: Options,
  context: Context,
): Promise<Outcome> {
  const { text, ...notes } = await textOf(contents, to, options, context);
  for await (const piece of typeof text === "string" ? [text] : text) {
    await sink(piece);
    await context.budget.pause();
  }
  return { results: [], ...notes };
}

async function textOf(contents: Contents, to: string, options: Options, context: Context): Promise<Written> {
  const notation = notationNamed(to);
  const { write } = await notation.load();
  if (!write) throw new InputError(`${notation.title} can be read, but not written`);
  return write(contents, options, context);
}
