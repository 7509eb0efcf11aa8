import { InputError, resultOfFailure } from "../../base/errors.js";
import { buildChain } from "../../engines/chains/exact/build.js";
import { initialStates } from "../../engines/chains/initial.js";
import type { Analysis } from "../analysis.js";
import { deadlockWarnings } from "./engines.js";

const METHOD = "explicit search";

export const explore: Analysis = async (contents, options, context) => {
  if (options.engine === "symbolic") throw new InputError("a chain can only be explored with --engine explicit");
  const chain = await contents.chain!();
  const started = performance.now();
  try {
    const census = await buildChain(chain, { starts: initialStates(chain, context.budget) }, context);
    const { states, edges, bytes } = census;
    return {
      results: Object.entries({ states, edges }).map(([property, value]) => ({ property, value, method: METHOD })),
      warnings: deadlockWarnings(census),
      effort: [{ method: METHOD, seconds: (performance.now() - started) / 1000, states, bytes }],
    };
  } catch (error) {
    if (error instanceof InputError) throw error;
    return { results: ["states", "edges"].map((property) => resultOfFailure(property, error)) };
  }
};
