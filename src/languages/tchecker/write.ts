// TChecker has neither conditional invariants nor functions, so a model is written out as one process.
import type { Expression } from "../../base/expression.js";
import { valueIn } from "../../engines/timed/clauses.js";
import { unfold } from "../../engines/timed/unfold.js";
import { assumptionsOf, demandWholeTimes, timedModelOf } from "../automata/export.js";
import { Identifiers, printExpression, printStatement } from "../automata/print.js";
import type { NotationModule } from "../notation.js";

const RESERVED =
  /^(system|process|event|clock|int|location|edge|sync|if|then|else|end|while|do|nop|local|not|and|or|imply|true|false|deadlock)$/;

export const writeTChecker: NonNullable<NotationModule["write"]> = async (contents, _options, context) => {
  const system = await (await timedModelOf(contents, "TChecker")).system();
  const { network, states } = await unfold(system, { ...context, effort: [] });
  demandWholeTimes(network, "TChecker");
  const [{ name: process, variable, locations, edges }] = network.automata;
  const identifiers = new Identifiers((name) => RESERVED.test(name));
  const labels = Array.from(system.labels, ([name, condition]) => ({ name: identifiers.for(name), condition }));
  const clocks = network.variables.slice(0, variable).map(({ name }) => identifiers.for(name));
  const events = new Map(
    Array.from(new Set([...edges.map(({ label }) => label), "rest"]), (label) => [
      label,
      identifiers.for(label || "tau"),
    ]),
  );
  const attribute = (key: string, condition?: Expression): string[] =>
    condition ? [`${key}:${printExpression(condition, clocks)}`] : [];

  const locationLines = locations.map(({ name, invariant, urgent }, index) => {
    const holding = labels.filter(({ condition }) => valueIn(condition, states[index])).map((label) => label.name);
    const attributes = [
      ...(network.variables[variable].initial.includes(index) ? ["initial:"] : []),
      ...(urgent ? ["urgent:"] : []),
      ...attribute("invariant", invariant),
      ...(holding.length > 0 ? [`labels:${holding.join(",")}`] : []),
    ];
    return `location:${process}:${name}{${attributes.join(" : ")}}`;
  });
  const loops = states.flatMap((values, index) =>
    system.rests && valueIn(system.rests, values)
      ? [{ from: index, to: index, label: "rest", guard: undefined, update: [] }]
      : [],
  );
  const edgeLines = [...edges, ...loops].map(({ from, to, label, guard, update }) => {
    const effects = update.map((statement) => printStatement(statement, clocks)).join(" ");
    const attributes = [...attribute("provided", guard), ...(effects ? [`do:${effects.slice(0, -1)}`] : [])];
    return `edge:${process}:${locations[from].name}:${locations[to].name}:${events.get(label)}{${attributes.join(" : ")}}`;
  });
  const lines = [
    ...(system.unit ? [`# Times are in ${system.unit}.`] : []),
    "system:model",
    ...Array.from(events.values(), (event) => `event:${event}`),
    ...clocks.map((clock) => `clock:1:${clock}`),
    `process:${process}`,
    ...locationLines,
    ...edgeLines,
  ];
  return { text: `${lines.join("\n")}\n`, assumptions: assumptionsOf(system) };
};
