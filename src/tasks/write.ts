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
  if (/^(dot|svg)$/i.test(to)) return drawingText(contents, to.toLowerCase());
  const notation = notationNamed(to);
  const { write } = await notation.load();
  if (!write) throw new InputError(`${notation.title} can be read, but not written`);
  return write(contents, options, context);
}

async function drawingText(contents: Contents, format: string): Promise<Written> {
  const graphs = ((await contents.draw?.()) ?? []).filter((figure) => figure.kind === "graph");
  if (graphs.length === 0 && contents.nets) {
    const { drawNet } = await import("../languages/nets/drawing.js");
    graphs.push(...(await contents.nets()).map((model) => drawNet(model)));
  }
  if (graphs.length === 0) throw new InputError("this kind of file cannot be drawn as a graph");
  if (graphs[0].nodes.length === 0 && graphs[0].remark) throw new InputError(graphs[0].remark);
  if (format === "dot") return { text: (await import("../report/dot.js")).graphsToDot(graphs) };
  const { graphSvg } = await import("../report/pictures/standalone.js");
  const message = `only the first of ${graphs.length} nets is drawn; pick another with --net`;
  return { text: await graphSvg(graphs[0]), warnings: graphs.length > 1 ? [{ message }] : [] };
}
