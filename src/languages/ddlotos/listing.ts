// Prints C-DATA: each automaton's configurations with their deadlines, and its transitions with guards and resets.
import { conditionsOf, inscriptionOf } from "../automata/draw.js";
import { timedModelOf } from "../automata/export.js";
import type { NotationModule } from "../notation.js";

export const write: NotationModule["write"] = async (contents) => {
  const { network, assumptions } = await (await timedModelOf(contents, "C-DATA")).system();
  const names = network.variables.map(({ name }) => name);
  const clocks = network.variables.filter(({ kind }) => kind === "clock").map(({ name }) => name);
  const automata = network.automata.flatMap(({ name, locations, edges }) => [
    "",
    `automaton ${name}`,
    ...locations.flatMap((location, index) => [
      `  ${[location.name, ...conditionsOf(location, names)].join("   ")}`,
      ...edges
        .filter(({ from }) => from === index)
        .map((edge) => `    ${inscriptionOf(edge, names).join("  ")}  -> ${locations[edge.to].name}`),
    ]),
  ]);
  return { text: `${[`clocks ${clocks.join(", ")}`, ...automata].join("\n")}\n`, assumptions };
};
