import { InputError } from "../../base/errors.js";
import type { Figure } from "../../base/figure.js";
import { checkChoice, checkCount } from "../../base/option-checks.js";
import type { Outcome } from "../../base/report.js";
import type { NetModel } from "../../engines/nets/model.js";
import type { Context } from "../../runtime/platform.js";
import type { Contents, Written, NetUse } from "../notation.js";
import type { Options } from "../options.js";
import { notingDeadTasks } from "../repairs/dead-tasks.js";
import type { Source } from "../source.js";
import { parseDocument } from "./document.js";
import { DiagramGraph } from "./graph.js";
import { lowerDiagram } from "./lower/index.js";
import { MOST_RUNS } from "./lower/loops.js";
import type { Lowered, LowerOptions } from "./lower/lowered.js";
import { netModelOf } from "./model.js";
import { isPropertyName } from "./qualify.js";
import { readDiagram } from "./read.js";
import { structuralWarnings } from "./review.js";

export async function read(source: Source, options: Options, context: Context): Promise<Contents> {
  checkOptions(options);
  const text = await source.text();
  const document = await parseDocument(text);
  const { diagram, counts } = readDiagram(document);
  const warnings = [...document.warnings, ...structuralWarnings(new DiagramGraph(diagram))];
  const { instances, messages } = options;

  const lower = async (how: LowerOptions): Promise<Lowered> =>
    messages === "fifo"
      ? (await import("./queues.js")).lowerWithQueues(diagram, { ...how, instances }, context)
      : lowerDiagram(diagram, { ...how, instances });
  let forChecking: Promise<Lowered> | undefined;
  const checked = (): Promise<Lowered> =>
    (forChecking ??= lower({ observed: namesElements(options) }).then(async (lowered) => {
      if (diagram.processes.some((process) => lowered.graph.isRestartable(process)))
        await (await import("./overlaps.js")).cutOffMixing(lowered, context);
      return lowered;
    }));

  const deadTasks = new Set<string>();

  const modelFor = async (use?: NetUse | "export"): Promise<NetModel> => {
    const visibly = { everyLoop: true, openEnded: true, instances };
    if (use === undefined) return notingDeadTasks(netModelOf(await checked()), deadTasks);
    if (use !== "export") return netModelOf(await lower({ ...visibly, uncounted: true, observed: use === "runs" }));
    if (messages === "fifo") throw new InputError("ordered messages cannot be written as arcs");
    return (await import("./plain-net.js")).plainNetOf(diagram, visibly, warnings, context);
  };

  const repair = async (outcome: Outcome): Promise<string | undefined> => {
    if (options.repairs === false || !outcome.results.some(({ findings, advice }) => findings && !advice))
      return undefined;
    const lowered = await checked();
    // An approximation proves no repair.
    if (lowered.approximations.some(({ onlyFormulas }) => !onlyFormulas)) return undefined;
    const { repairDiagram } = await import("./repair/index.js");
    const edits = await repairDiagram(
      diagram,
      document,
      { ...lowered.options, observed: false },
      { results: outcome.results, deadTasks },
      context,
    );
    return edits && options.repaired && (await import("./repair/write.js")).withEdits(text, edits);
  };

  const draw = async (): Promise<Figure[]> => [
    { kind: "listing", title: source.name, notation: "bpmn", text },
    ...(await import("./drawing.js")).drawDiagram(await parseDocument(text, { withLayout: true })),
  ];

  return {
    notes: { warnings: warnings.sort((left, right) => (left.line ?? 0) - (right.line ?? 0)) },
    summary: () => ({ results: Object.entries(counts).map(([property, value]) => ({ property, value })) }),
    nets: async (use?: NetUse | "export") => [await modelFor("to" in options ? "export" : use)],
    timed: async () => (await import("./timed/index.js")).timedModelOf(diagram, document, options, lower),
    draw,
    repair,
  };
}

export async function write(contents: Contents): Promise<Written> {
  return (await import("./write.js")).writeTree(contents);
}

/** Whether formulas are asked, as opposed to properties by name alone. */
function namesElements({ property = [], properties }: Options): boolean {
  return properties !== undefined || property.some((each) => !isPropertyName(each));
}

function checkOptions({ messages, instances }: Options): void {
  checkChoice("--messages", messages, ["unordered", "fifo"]);
  checkCount("--instances", instances, MOST_RUNS);
}
