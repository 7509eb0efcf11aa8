// What all timed notations offer alike.
import { InputError, isStackOverflow } from "../../base/errors.js";
import type { NamedProperty, TimedModel, TimedSystem } from "../../engines/timed/model.js";
import { DEADLOCK, type Network } from "../../engines/timed/network.js";
import type { Contents } from "../notation.js";
import { bindFormula, describeVariables } from "./formulas.js";
import { ProgramBinder } from "./programs.js";
import { Scope } from "./scope.js";

export const NO_DEADLOCK = "A[] not deadlock";

const NAMED = new Map<string, NamedProperty>([
  ["no-deadlock", async (ask) => ask((await import("../properties/formula.js")).parseFormula(NO_DEADLOCK))],
]);

/** Lowers a model by recursion over its text, which a long chain of definitions can make too deep. */
export function unlessTooDeep<Lowered>(lower: () => Lowered): Lowered {
  try {
    return lower();
  } catch (error) {
    throw isStackOverflow(error) ? new InputError("the model is nested too deeply") : error;
  }
}

export function timedContents(model: TimedModel, notes: Contents["notes"]): Contents {
  return {
    notes,
    timed: () => Promise.resolve({ named: NAMED, ...model }),
    async summary() {
      const { automata, variables } = (await model.system()).network;
      const counts = {
        automata: automata.length,
        locations: automata.reduce((sum, { locations }) => sum + locations.length, 0),
        edges: automata.reduce((sum, { edges }) => sum + edges.length, 0),
        clocks: variables.filter(({ kind }) => kind === "clock").length,
        variables: variables.filter(({ kind }) => kind === "state").length - automata.length,
      };
      return { results: Object.entries(counts).map(([property, value]) => ({ property, value })) };
    },
    draw: async () => [(await import("./draw.js")).drawNetwork((await model.system()).network)],
  };
}

/** The system of a file that is a network of automata as it stands. Formulas use the names in `scope`. */
export function systemOf(network: Network, scope: Scope, labels: TimedSystem["labels"]): TimedSystem {
  const names = new Scope(scope).define("deadlock", { kind: "value", value: DEADLOCK });
  return {
    network,
    labels,
    countsZeno: true,
    describe: (values) => describeVariables(network, values),
    bind(formula) {
      const binder = new ProgramBinder({
        ...network,
        variables: [...network.variables],
        routines: new Map(network.routines),
      });
      return {
        network: binder.network,
        formula: bindFormula(formula, (node) => binder.expression(node, { scope: names })),
      };
    },
  };
}
