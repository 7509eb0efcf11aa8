import { InputError } from "../base/errors.js";
import type { Report } from "../base/report.js";
import type { Input } from "../languages/input.js";
import type { Contents } from "../languages/notation.js";
import type { Options, Sink } from "../languages/options.js";
import { chosenNet } from "./nets/choice.js";
import { type Host, reportOn } from "./session.js";
import { writeContents } from "./write.js";

export interface ConvertOptions extends Options {
  /** The name of the notation to write, or "dot" or "svg" for a drawing. */
  to: string;
  output: Sink;
  /** The scope of the one net to write, where the input holds several. */
  net?: string;
}

export function convert(input: Input, options: ConvertOptions, host: Host): Promise<Report> {
  return reportOn(input, options, host, async (open, context) => {
    if (!options.to || !options.output) throw new InputError("convert needs the options to and output");
    const whole = await open(input);
    const contents = options.net === undefined ? whole : await oneNetOf(whole, options.net);
    return writeContents(contents, options.to, options.output, options, context);
  });
}

async function oneNetOf(contents: Contents, scope: string): Promise<Contents> {
  const chosen = chosenNet((await contents.nets?.()) ?? [], scope);
  return {
    ...contents,
    nets: () => Promise.resolve([chosen]),
    draw: async () => ((await contents.draw?.()) ?? []).filter((figure) => figure.scope === scope),
  };
}
