import type { Outcome } from "../base/report.js";
import type { Contents } from "../languages/notation.js";
import type { Options } from "../languages/options.js";
import type { Context } from "../runtime/platform.js";

/**
 * One engine's part of a task. For `check`, it decides `options.property` and `options.properties`, or its usual
 * properties if both are absent. It restarts the budget's clock for each, and turns a refused or unfinished property
 * into a Result.
 */
export type Analysis = (contents: Contents, options: Options, context: Context) => Promise<Outcome>;
