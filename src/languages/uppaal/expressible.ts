// Rewrites a system in the means that UPPAAL has.
import { allOf, anyOf, binary, bool, type Expression, int, not, variable } from "../../base/expression.js";
import { constantOf, contains, readsClock, valueIn } from "../../engines/timed/clauses.js";
import type { TimedSystem } from "../../engines/timed/model.js";
import { addClock, addCounter, assign, expressionsOf, hasValue, type Network } from "../../engines/timed/network.js";
import { unfold } from "../../engines/timed/unfold.js";
import type { Context } from "../../runtime/platform.js";
import { conditionsIn } from "../automata/export.js";

export type Expressible = Pick<TimedSystem, "network" | "labels" | "rests">;

/** The automata keep their shape if they meet only through plain variables. Otherwise they are written out as one. */
export async function expressible(system: TimedSystem, context: Context): Promise<Expressible> {
  const { network, labels, rests } = keepsShape(system.network) ? system : await unfolded(system, context);
  const copy = { ...structuredClone({ ...network, routines: [] }), routines: network.routines };
  if (rests) {
    const edges = [{ from: 0, to: 0, guard: rests, update: [], label: "a proper end is no deadlock" }];
    copy.automata.push({ name: "Rest", variable: addCounter(copy, "Rest", 0), locations: [{ name: "Rest" }], edges });
  }
  chooseInitialValues(copy);
  replaceUrgency(copy);
  return { network: copy, labels };
}

function keepsShape(network: Network): boolean {
  const { automata, variables, synchronisations, routines, rangesDisable } = network;
  const updates = automata.flatMap(({ edges }) => edges.flatMap(({ update }) => expressionsOf(update)));
  return (
    synchronisations.length + routines.size === 0 &&
    !rangesDisable &&
    automata.every(({ edges }) => edges.every(({ event }) => event === undefined)) &&
    automata.every(({ locations }) => locations.every(({ urgent }) => !urgent || !readsClock(urgent, variables))) &&
    ![...conditionsIn(network), ...updates].some((each) =>
      contains(each, ({ kind }) => kind === "index" || kind === "call"),
    )
  );
}

async function unfolded(system: TimedSystem, context: Context): Promise<Expressible> {
  const { network, states } = await unfold(system, { ...context, effort: [] });
  const [{ variable: location }] = network.automata;
  const where = (condition: Expression): Expression =>
    anyOf(states.flatMap((values, index) => (valueIn(condition, values) ? [hasValue(location, index)] : [])));
  const labels = new Map(Array.from(system.labels, ([name, condition]) => [name, where(condition)]));
  return { network, labels, rests: system.rests && where(system.rests) };
}

// UPPAAL has one initial state, so committed steps pick among several.
function chooseInitialValues(network: Network): void {
  for (const [index, held] of [...network.variables.entries()].filter(([, { initial }]) => initial.length > 1)) {
    const owner = network.automata.find((automaton) => automaton.variable === index);
    const start = { name: "Start", committed: true };
    if (owner) {
      held.most = owner.locations.push(start) - 1;
      owner.edges.push(...held.initial.map((to) => ({ from: held.most, to, update: [], label: "" })));
      held.initial = [held.most];
    } else {
      const name = `Choose_${held.name}`;
      const edges = held.initial.map((value) => ({ from: 0, to: 1, update: [assign(index, int(value))], label: "" }));
      network.automata.push({
        name,
        variable: addCounter(network, name, 1),
        locations: [start, { name: "Chosen" }],
        edges,
      });
      held.initial = [held.initial[0]];
    }
  }
}

// Conditional urgency becomes an invariant on a clock that every edge resets.
function replaceUrgency(network: Network): void {
  const locations = network.automata.flatMap((automaton) => automaton.locations);
  const conditional = locations.filter(({ urgent }) => urgent && constantOf(urgent) === undefined);
  if (conditional.length === 0) return;
  const clock = addClock(network, "since_step");
  for (const location of conditional) {
    const deadline = binary("||", not(location.urgent!), binary("<=", variable(clock), int(0)));
    location.invariant = allOf([...(location.invariant ? [location.invariant] : []), deadline]);
    location.urgent = bool(false);
  }
  for (const edge of network.automata.flatMap(({ edges }) => edges))
    edge.update = [...edge.update, assign(clock, int(0))];
}
