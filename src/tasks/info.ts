import { mergeOutcomes, type Report } from "../base/report.js";
import type { Input } from "../languages/input.js";
import type { Options } from "../languages/options.js";
import { drawingOf, type Host, reportOn } from "./session.js";

export function info(input: Input, options: Options, host: Host): Promise<Report> {
  return reportOn(input, options, host, async (open) => {
    const contents = await open(input);
    return mergeOutcomes([await contents.summary(), await drawingOf(contents, options)]);
  });
}
