import type { Report } from "../base/report.js";
import type { Options, Sink } from "../languages/options.js";
import type { Input } from "../languages/source.js";
import { type Host, reportOn } from "./session.js";
import { writeContents } from "./write.js";

export interface ConvertOptions extends Options {
  /** The name of the notation to write, or "dot" or "svg" for a drawing. */
  to: string;
  output: Sink;
}

export function convert(input: Input, options: ConvertOptions, host: Host): Promise<Report> {
  return reportOn(input, options, host, async (open, context) =>
    writeContents(await open(input), options.to, options.output, options, context),
  );
}
