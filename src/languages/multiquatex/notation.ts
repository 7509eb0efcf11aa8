import type { Contents } from "../notation.js";
import type { Source } from "../source.js";
import { QueryReader } from "./index.js";

/** A query file alone can only be summed up, which also checks it. */
export async function read(source: Source): Promise<Contents> {
  const observations = new Set<string>();
  const estimands = new QueryReader((name) => observations.add(name)).read(await source.text());
  const counts = {
    means: new Set(estimands.map(({ mean }) => mean)).size,
    estimates: estimands.length,
    observations: observations.size,
  };
  return {
    notes: {},
    summary: () => ({ results: Object.entries(counts).map(([property, value]) => ({ property, value })) }),
  };
}
