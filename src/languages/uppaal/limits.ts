import { InputError } from "../../base/errors.js";
import type { Location } from "../../base/report.js";
import { grouped } from "../../base/wording.js";
import { MOST_EDGES } from "../../engines/timed/network.js";

const LIMITS = { processes: 1000, edges: MOST_EDGES, "pairs of a sender and a receiver": 1_000_000 };

/** Refuses a model that has, or is about to get, too many of something. */
export function limit(what: keyof typeof LIMITS, count: number, at?: Location): void {
  if (count > LIMITS[what]) throw new InputError(`a model may have at most ${grouped(LIMITS[what])} ${what}`, at);
}
