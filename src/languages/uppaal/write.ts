// Writes a timed model as UPPAAL XML. What formulas can name becomes a global variable, which every edge refreshes.
import { anyOf, type Expression, not, variablesOf } from "../../base/expression.js";
import { constantOf, rangeOf, valueIn } from "../../engines/timed/clauses.js";
import type { Automaton, Edge } from "../../engines/timed/network.js";
import { NO_DEADLOCK } from "../automata/contents.js";
import { assumptionsOf, conditionsIn, demandFaithful, demandWholeTimes, timedModelOf } from "../automata/export.js";
import { Identifiers, printExpression, printStatement } from "../automata/print.js";
import type { NotationModule } from "../notation.js";
import { escapeXml } from "../xml/escape.js";
import { type Expressible, expressible } from "./expressible.js";

const RESERVED = new Set(
  `chan clock double bool int string commit const urgent broadcast init process state guard sync assign system trans deadlock
   and or xor not imply true false for forall exists sum while do if else return typedef struct rate before_update after_update
   meta priority progress scalar select void default switch case continue break sup inf min max abs hybrid location exit spawn
   dynamic import assert gantt control simulate strategy bounds A E M R U W X Pr refresh`.split(/\s+/),
);
const COLUMNS = 6;
const SPACING = 220;

export const writeUppaal: NonNullable<NotationModule["write"]> = async (contents, _options, context) => {
  const system = await (await timedModelOf(contents, "UPPAAL XML")).system();
  const model = await expressible(system, context);
  demandWholeTimes(model.network, "UPPAAL");
  const warnings = await demandFaithful(system, "automata", context);
  return { text: new Writer(model).document(system.unit), assumptions: assumptionsOf(system), warnings };
};

class Writer {
  private readonly identifiers = new Identifiers((name) => RESERVED.has(name));
  private readonly labels: [string, Expression][];
  private readonly processes: string[];
  private readonly names: string[];
  /** The automata whose location is read by others, and is therefore copied to a variable. */
  private readonly read: Set<number>;
  private readonly functions = new Map<string, string>();

  constructor(private readonly model: Expressible) {
    const { automata, variables } = model.network;
    const states = new Set(variables.map(({ name }) => name));
    const isVariable = ([name, value]: [string, Expression]): boolean =>
      value.kind === "variable" && states.has(name) && variables[value.index].name === name;
    this.labels = [...model.labels]
      .filter((label) => !isVariable(label))
      .map(([name, value]) => [this.identifiers.for(name), value]);
    const locations = new Set(automata.map(({ variable }) => variable));
    this.names = variables.map(({ name }, index) => this.identifiers.for(locations.has(index) ? `at_${name}` : name));
    this.processes = automata.map(({ name }) => this.identifiers.for(name));
    this.read = variablesOf(anyOf([...conditionsIn(model.network), ...model.labels.values()]));
    for (const index of variables.keys()) if (!locations.has(index)) this.read.add(index);
  }

  document(unit: string | undefined): string {
    const templates = this.model.network.automata.flatMap((automaton, index) => this.template(automaton, index));
    const beyond = (this.model.network.beyond ?? []).map(({ condition }) => condition);
    const queries = [
      [NO_DEADLOCK, "No run gets stuck."],
      ...(beyond.length > 0
        ? [[`A[] ${this.print(not(anyOf(beyond)))}`, "The model stands for its source only if this holds."]]
        : []),
    ];
    return [
      '<?xml version="1.0" encoding="utf-8"?>',
      "<nta>",
      tag("declaration", [...(unit ? [`// Times are in ${unit}.`] : []), ...this.declarations()].join("\n")),
      ...templates,
      tag("system", `system ${this.processes.join(", ")};`),
      "<queries>",
      ...queries.map(([formula, comment]) => `  <query>${tag("formula", formula)}${tag("comment", comment)}</query>`),
      "</queries>",
      "</nta>\n",
    ].join("\n");
  }

  private declarations(): string[] {
    const { variables } = this.model.network;
    const start = variables.map(({ initial }) => initial[0]);
    const integer = (name: string, [least, most]: number[], initial: number): string =>
      `int[${least},${most}] ${name} = ${initial};`;
    return [
      ...variables.flatMap(({ kind, least, most }, index) => {
        if (!this.read.has(index)) return [];
        return kind === "clock"
          ? `clock ${this.names[index]};`
          : integer(this.names[index], [least, most], start[index]);
      }),
      ...this.labels.map(([name, value]) => integer(name, rangeOf(value, variables), valueIn(value, start))),
      "void refresh() {",
      ...this.labels.map(([name, value]) => `  ${name} = ${this.print(value)};`),
      "}",
      ...Array.from(this.functions, ([body, name]) => `void ${name}() { ${body} }`),
    ];
  }

  private template({ variable, locations, edges }: Automaton, number: number): string[] {
    const id = (location: number): string => `id${number}_${location}`;
    const names = new Identifiers(
      (name) => RESERVED.has(name) || this.names.includes(name) || this.labels.some(([label]) => label === name),
    );
    const locationLines = locations.map(({ name, invariant, urgent, committed }, index) => {
      const position = `x="${SPACING * (index % COLUMNS)}" y="${SPACING * Math.floor(index / COLUMNS)}"`;
      const mark = committed ? "<committed/>" : urgent && constantOf(urgent) ? "<urgent/>" : "";
      return `  <location id="${id(index)}" ${position}>${tag("name", names.for(name))}${this.label("invariant", invariant)}${mark}</location>`;
    });
    const edgeLines = edges.map((edge) => {
      const labels =
        this.label("guard", edge.guard) +
        label("assignment", this.update(edge, variable)) +
        label("comments", edge.label);
      return `  <transition><source ref="${id(edge.from)}"/><target ref="${id(edge.to)}"/>${labels}</transition>`;
    });
    const init = `  <init ref="${id(this.model.network.variables[variable].initial[0])}"/>`;
    return [
      "<template>",
      `  ${tag("name", this.processes[number])}`,
      ...locationLines,
      init,
      ...edgeLines,
      "</template>",
    ];
  }

  // A label holds only expressions, so other statements become functions.
  private update({ update, to }: Edge, location: number): string {
    const effects = update.map((statement) => {
      const text = printStatement(statement, this.names);
      if (statement.kind === "do") return text.slice(0, -1);
      if (!this.functions.has(text)) this.functions.set(text, this.identifiers.for("arm"));
      return `${this.functions.get(text)}()`;
    });
    return [...effects, ...(this.read.has(location) ? [`${this.names[location]} = ${to}`] : []), "refresh()"].join(
      ", ",
    );
  }

  private label(kind: string, condition: Expression | undefined): string {
    return condition && constantOf(condition) !== 1 ? label(kind, this.print(condition)) : "";
  }

  private print(expression: Expression): string {
    return printExpression(expression, this.names);
  }
}

function tag(name: string, text: string, attributes = ""): string {
  return `<${name}${attributes}>${text.split("\n").map(escapeXml).join("\n")}</${name}>`;
}

function label(kind: string, text: string): string {
  return text ? tag("label", text, ` kind="${kind}"`) : "";
}
