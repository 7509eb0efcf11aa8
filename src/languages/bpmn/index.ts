import { InputError } from "../../base/errors.js";
import type { Figure } from "../../base/figure.js";
import type { Contents } from "../notation.js";
import type { Options } from "../options.js";
import type { Source } from "../source.js";
import { parseDocument } from "./document.js";
import { DiagramGraph } from "./graph.js";
import { lowerDiagram } from "./lower/index.js";
import { MOST_RUNS } from "./lower/loops.js";
import { netModelOf } from "./model.js";
import { readDiagram } from "./read.js";
import { structuralWarnings } from "./review.js";

export async function read(source: Source, options: Options): Promise<Contents> {
  checkOptions(options);
  const text = await source.text();
  const document = await parseDocument(text);
  const { diagram, counts } = readDiagram(document);
  const warnings = [...document.warnings, ...structuralWarnings(new DiagramGraph(diagram))];
  const observed =
    options.properties !== undefined || options.property?.some((property) => !/^[a-z-]+$/.test(property));
  return {
    notes: { warnings: warnings.sort((left, right) => (left.line ?? 0) - (right.line ?? 0)) },
    summary: () => ({ results: Object.entries(counts).map(([property, value]) => ({ property, value })) }),
    draw: (): Figure[] => [{ kind: "listing", title: source.name, notation: "bpmn", text }],
    nets: async () => [netModelOf(lowerDiagram(diagram, { observed, instances: options.instances }))],
  };
}

function checkOptions({ messages = "unordered", instances = 1 }: Options): void {
  if (messages !== "unordered" && messages !== "fifo") throw new InputError("--messages must be unordered or fifo");
  if (!Number.isInteger(instances) || instances < 1 || instances > MOST_RUNS) {
    throw new InputError(`--instances must be a whole number from 1 to ${MOST_RUNS}`);
  }
}
