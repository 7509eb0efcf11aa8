import { parse } from "#parsers/scel";
import { InputError } from "../../base/errors.js";
import { ScelMachine } from "../../engines/simulation/scel/machine.js";
import type { ScelSystem } from "../../engines/simulation/scel/system.js";
import { parseShallow } from "../multiquatex/parse-shallow.js";
import type { Contents } from "../notation.js";
import type { Source } from "../source.js";

export async function read(source: Source): Promise<Contents> {
  const system = parseShallow<ScelSystem>(parse, await source.text());
  if (system.starts.length === 0) throw new InputError("the system starts no component; add start ID: TYPE;");
  // Compiling it finds the names that are not declared. It draws nothing until it runs.
  new ScelMachine(system, { startStream: () => undefined, uniform: () => 0, checkLimits: () => undefined });
  const counts = {
    "component-types": system.components.length,
    processes: system.definitions.length,
    rules: system.rules.length,
    reasoners: system.reasoners.length,
    observations: system.observations.length,
  };
  return {
    notes: {},
    summary: () => ({ results: Object.entries(counts).map(([property, value]) => ({ property, value })) }),
    simulation: () => Promise.resolve({ kind: "scel", system }),
  };
}
