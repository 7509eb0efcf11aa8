import type { Effort } from "../../base/report.js";
import { resultOfFailure } from "../../base/errors.js";
import { withSearch } from "../../engines/timed/search.js";
import type { Analysis } from "../analysis.js";

export const explore: Analysis = async (contents, _options, context) => {
  const { network, assumptions } = await (await contents.timed!()).system();
  const effort: Effort[] = [];
  const results = await withSearch({ network, keeps: "reachability" }, { ...context, effort }, (search) => {
    search.demandComplete();
    return [
      { property: "states", value: search.zones, method: "zones" },
      { property: "discrete-states", value: search.discreteStates, method: "zones" },
    ];
  }).catch((error: unknown) => [resultOfFailure("states", error)]);
  return { results, effort, assumptions };
};
