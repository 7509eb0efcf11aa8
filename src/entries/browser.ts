// The API for web pages. Every task runs in a Web Worker.
import type { Api } from "../tasks/api.js";
import { runTask } from "./browser/workers.js";

export * from "./public.js";

export const { check, explore, info, convert, discover, align, compare, simulate, diff }: Api = {
  check: (input, options) => runTask("check", [input], options),
  explore: (input, options) => runTask("explore", [input], options),
  info: (input, options) => runTask("info", [input], options),
  convert: (input, options) => runTask("convert", [input], options),
  discover: (log, options) => runTask("discover", [log], options),
  align: (log, model, options) => runTask("align", [log, model], options),
  compare: (log, options) => runTask("compare", [log], options),
  simulate: async (model, options) => {
    const own = [model, options?.against].find((each) => typeof each === "object" && "create" in each);
    if (!own) return runTask("simulate", [model], options);
    const message = "a simulator written in JavaScript cannot be sent to a worker; run it in Node";
    return { file: own.name, results: [], warnings: [], error: { message } };
  },
  diff: (first, second, options) => runTask("diff", [first, second], options),
};
