import { InputError } from "../base/errors.js";
import type { Report } from "../base/report.js";
import type { Options } from "../languages/options.js";
import type { Input } from "../languages/source.js";
import { type Host, reportOn } from "./session.js";

export type AlignOptions = Options;

export function align(input: Input, model: Input, options: AlignOptions, host: Host): Promise<Report> {
  return reportOn(input, options, host, () => Promise.reject(new InputError("align is not supported")));
}
