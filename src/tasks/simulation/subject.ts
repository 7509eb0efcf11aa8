import { InputError } from "../../base/errors.js";
import { listed, quoted } from "../../base/wording.js";
import { CLOCKS, ENDINGS } from "../../engines/simulation/query.js";
import type { Simulation } from "../../engines/simulation/simulator.js";
import type { CheckObservation } from "../../languages/multiquatex/resolve.js";
import type { Context } from "../../runtime/platform.js";

/** Something that is ready to be simulated. */
export interface Subject {
  simulation: Simulation;
  /** Also prepares the simulation for making the observation. */
  checkObservation: CheckObservation;
  /** The observations that are estimated when there is no query. */
  usual: string[];
  assumptions?: string[];
  context: Context;
}

/** Refuses a name that is neither among those that every simulator has, nor accepted by `has`. */
export function checkAgainst(has: (name: string) => boolean, examples: string[]): CheckObservation {
  return (name, at) => {
    if (CLOCKS.includes(name) || has(name) || ENDINGS.includes(name)) return;
    const known = listed([...examples, ...CLOCKS, ...ENDINGS].map(quoted));
    throw new InputError(`there is no observation ${quoted(name)}; there are ${known}`, at);
  };
}
