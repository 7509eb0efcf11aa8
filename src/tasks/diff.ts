import { InputError } from "../base/errors.js";
import type { Graph } from "../base/figure.js";
import { mergeOutcomes, type Outcome, type Report } from "../base/report.js";
import { seedFor } from "../base/statistics/seed.js";
import { counted, quoted } from "../base/wording.js";
import { DEFAULT_CONFIDENCE } from "../engines/chains/options.js";
import type { Column } from "../engines/mining/log.js";
import { Nodes } from "../engines/simulation/diff/behaviour.js";
import { diffLogs, diffWithModel } from "../engines/simulation/diff/compare.js";
import { activitiesOf, finalStates, pairWithGraph } from "../engines/simulation/diff/reference.js";
import { opensEachCaseWithReset, type RunLog } from "../engines/simulation/diff/runs.js";
import { CUT_OFF, RESET } from "../engines/simulation/simulator.js";
import type { GraphContents } from "../languages/dot/index.js";
import type { Contents } from "../languages/notation.js";
import type { Options, Sink } from "../languages/options.js";
import { type Input, nameOf } from "../languages/source.js";
import type { Context } from "../runtime/platform.js";
import { outcomeOf } from "./diff/outcome.js";
import { type Host, type Open, reportOn } from "./session.js";
import { checkOptions } from "./simulation/questions.js";
import type { Subject } from "./simulation/subject.js";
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
const LEAST_RUNS_SAMPLED = 100;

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
  const withLog = async (side: Side): Promise<Outcome> => {
    const first = await runLogOf(side, options, FINAL_STATES);
    const outcome = outcomeOf(await diffLogs([first, second], nodes, alpha, context.budget), { ...sides, first });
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
  const subject = await subjectOf(one.contents, constantsOf(options.const), options.net, context);
  if (subject.simulation.kind !== "chain") {
    const { content, notes } = await sampledLog(subject, second, seedFor(options));
    return mergeOutcomes([
      await withLog({ name: one.name, contents: await open({ name: "runs.csv", content }) }),
      notes,
    ]);
  }
  second.marksStarts &&= !subject.simulation.activities.includes(RESET);
  const { followsOf } = await import("../engines/simulation/diff/model-follows.js");
  const model = await followsOf(subject.simulation, nodes, context);
  const modelDiff = diffWithModel(model, activitiesOf(second, nodes));
  return outcomeOf([modelDiff], { ...sides, explored: true }, model.incomplete);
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

/** Runs of a model that cannot be searched: as many as the log has cases, and as long as its longest. */
async function sampledLog(
  subject: Subject,
  { log }: RunLog,
  seed: number,
): Promise<{ content: string; notes: Outcome }> {
  const { LogRecorder } = await import("./simulation/log-recorder.js");
  const { recordRuns } = await import("./simulation/replay.js");
  const runs = Math.max(LEAST_RUNS_SAMPLED, log.caseIds.length);
  const isStep = (activity: number): boolean => ![RESET, CUT_OFF].includes(log.activities[activity]);
  const steps = log.variants.reduce((longest, { trace }) => Math.max(longest, trace.filter(isStep).length), 1);
  let content = "";
  const recorder = new LogRecorder((text) => (content += text), "csv", subject.simulation.kind, []);
  await recordRuns(subject, { seed, count: runs }, steps, recorder);
  await recorder.close();
  const assumption = `the first log is ${counted(runs, "run")} of the model, of up to ${counted(steps, "step")}`;
  return { content, notes: { results: [], assumptions: [assumption], settings: { seed } } };
}
