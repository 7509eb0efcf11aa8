import { InputError } from "../base/errors.js";
import type { Graph } from "../base/figure.js";
import { mergeOutcomes, type Outcome, type Report } from "../base/report.js";
import { seedFor } from "../base/statistics/seed.js";
import { counted, quoted } from "../base/wording.js";
import { DEFAULT_CONFIDENCE } from "../engines/chains/options.js";
import type { Column } from "../engines/mining/log.js";
import { keyOf, type Link, Nodes } from "../engines/simulation/diff/behaviour.js";
import { diffLogs, diffWithModel } from "../engines/simulation/diff/compare.js";
import { activitiesOf, finalStates, pairWithGraph } from "../engines/simulation/diff/reference.js";
import { opensEachCaseWithReset, type RunLog } from "../engines/simulation/diff/runs.js";
import { RESET } from "../engines/simulation/simulator.js";
import type { GraphContents } from "../languages/dot/index.js";
import { type Input, nameOf } from "../languages/input.js";
import type { Contents } from "../languages/notation.js";
import type { Options, Sink } from "../languages/options.js";
import type { Context } from "../runtime/platform.js";
import { outcomeOf } from "./diff/outcome.js";
import { type Host, type Open, reportOn } from "./session.js";
import { checkOptions } from "./simulation/questions.js";
import { writeContents } from "./write.js";

export interface DiffOptions extends Options {
  /** The columns that name the state after each event, and the component that acted; "none" ignores the usual one. */
  stateColumn?: string;
  componentColumn?: string;
  /** The states in which a run may properly stop. */
  final?: string[];
  /** The scope of the net to compare with, where the file holds several. */
  net?: string;
  /** Receives a drawing in the format `to`, which is svg or dot. */
  output?: Sink;
  to?: string;
  /** Draws only the edges that differ. */
  onlyDifferences?: boolean;
}

/** The names that MultiVeStA's logs and ours use. */
const STATE_COLUMNS = ["state"];
const COMPONENT_COLUMNS = ["SCid", "component"];
const FINAL_STATES = ["Complete"];
/** Fixed, so that the verdict against a searched model is the same each time. */
const WEIGHING_SEED = 0;

interface Side {
  name: string;
  contents: Contents;
}

export function diff(input: Input, other: Input, given: DiffOptions, host: Host): Promise<Report> {
  const { to = "svg", ...options } = given;
  const columns = [
    ...namesFor(options.stateColumn, STATE_COLUMNS),
    ...namesFor(options.componentColumn, COMPONENT_COLUMNS),
  ];
  return reportOn(input, { ...options, columns }, host, async (open, context) => {
    checkOptions(options);
    if (to !== "svg" && to !== "dot") throw new InputError(`a diff is drawn as svg or dot, not ${quoted(to)}`);
    const first = { name: nameOf(input), contents: await open(input) };
    const second = other === input ? first : { name: nameOf(other), contents: await open(other) };
    if (!first.contents.log && !second.contents.log) {
      throw new InputError("one of the two must be a log; simulate --log makes one of a model");
    }
    const [one, log] = second.contents.log ? [first, second] : [second, first];
    const outcome = await compare(one, log, options, open, context);
    if (!options.output) return outcome;
    const graphs = outcome.figures!.filter((figure): figure is Graph => figure.kind === "graph");
    const drawn = (options.onlyDifferences && graphs.find(({ title }) => title === "Differences")) || graphs[0];
    const drawing = { notes: {}, summary: () => outcome, draw: () => [drawn] };
    return mergeOutcomes([outcome, await writeContents(drawing, to, options.output, options, context)]);
  });
}

function namesFor(given: string | undefined, usual: string[]): string[] {
  return given === undefined ? usual : given === "none" ? [] : [given];
}

async function compare(one: Side, other: Side, options: DiffOptions, open: Open, context: Context): Promise<Outcome> {
  const nodes = new Nodes();
  const { reference } = one.contents as Partial<GraphContents>;
  const second = await runLogOf(other, options, reference ? finalStates(reference) : FINAL_STATES);
  const alpha = 1 - (options.confidence ?? DEFAULT_CONFIDENCE);
  const sides = { nodeNames: nodes.names, firstName: one.name, second, alpha };
  const withLog = async (side: Side, sampled = false): Promise<Outcome> => {
    const first = await runLogOf(side, options, FINAL_STATES);
    const outcome = outcomeOf(await diffLogs([first, second], nodes, alpha, context.budget), {
      ...sides,
      first,
      sampled,
    });
    const ignored = `${quoted(RESET)} only marks the start of each case in one log, and is ignored`;
    return { ...outcome, assumptions: first.marksStarts === second.marksStarts ? [] : [ignored] };
  };
  if (one.contents.log) return withLog(one);
  if (reference) {
    second.marksStarts &&= !reference.nodes.includes(RESET);
    const { model, log, assumptions } = pairWithGraph(reference, second, nodes);
    return { ...outcomeOf([diffWithModel(model, log)], sides), assumptions };
  }

  const { constantsOf, subjectOf } = await import("./simulation/subjects.js");
  const subject = await subjectOf(
    one.contents,
    constantsOf(options.const),
    { net: options.net, use: "traces" },
    context,
  );
  const { runsLike, runsToWeigh, sampleOf } = await import("./diff/model-runs.js");
  const sideOf = async (runs: Input): Promise<Side> => ({
    name: one.name,
    contents: await open(runs),
  });
  if (subject.simulation.kind !== "chain") {
    const [seed, { count, steps }] = [seedFor(options), runsLike(second)];
    const outcome = await withLog(await sideOf(await sampleOf(subject, seed, { count, steps })), true);
    const assumption = `the first log is ${counted(count, "run")} of the model, of up to ${counted(steps, "step")}`;
    return mergeOutcomes([outcome, { results: [], assumptions: [assumption], settings: { seed } }]);
  }
  second.marksStarts &&= !subject.simulation.activities.includes(RESET);
  const { followsOf } = await import("../engines/simulation/diff/model-follows.js");
  const model = await followsOf(subject.simulation, nodes, context);
  const log = activitiesOf(second, nodes);
  const explored = { ...sides, explored: true };
  const lacks = (edge: Link): boolean => log.departures.has(edge.from) && !log.edges.has(keyOf(edge));
  if (model.incomplete || !model.edges.some(lacks)) {
    return outcomeOf([diffWithModel(model, log)], explored, model.incomplete);
  }
  const sample = await sampleOf(subject, options.seed ?? WEIGHING_SEED, runsToWeigh(second));
  const runs = { ...(await runLogOf(await sideOf(sample), {}, [])), marksStarts: false };
  const outcome = outcomeOf([diffWithModel(model, log, activitiesOf(runs, nodes))], explored);
  return { ...outcome, assumptions: subject.assumptions };
}

async function runLogOf({ name, contents }: Side, options: DiffOptions, finals: string[]): Promise<RunLog> {
  const log = await contents.log!();
  if (log.caseIds.length === 0) throw new InputError(`${name} has no case`);
  const column = (given: string | undefined, usual: string[]): Column | undefined => {
    const found = namesFor(given, usual).flatMap((each) => log.columns.get(each) ?? []);
    if (given !== undefined && given !== "none" && found.length === 0)
      throw new InputError(`${name} has no column ${quoted(given)}`);
    return found.find(({ values }) => values.length > 1);
  };
  const states = column(options.stateColumn, STATE_COLUMNS);
  const components = column(options.componentColumn, COMPONENT_COLUMNS);
  return {
    name,
    log,
    states,
    components,
    marksStarts: opensEachCaseWithReset(log),
    finals: new Set(options.final ?? finals),
  };
}
