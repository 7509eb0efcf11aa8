import { InputError } from "../base/errors.js";
import type { Outcome, Report } from "../base/report.js";
import { seedFor } from "../base/statistics/seed.js";
import { estimateAll } from "../engines/simulation/estimation/estimate.js";
import { DEFAULT_STEPS } from "../engines/simulation/options.js";
import { CLOCKS } from "../engines/simulation/query.js";
import { FIRST_TABLED_SEED } from "../engines/simulation/runs/runner.js";
import type { Constants, OwnSimulator } from "../engines/simulation/simulator.js";
import type { Input } from "../languages/input.js";
import type { Options, Sink } from "../languages/options.js";
import type { Context } from "../runtime/platform.js";
import { type Host, type Open, reportOn } from "./session.js";
import type { LogRecorder } from "./simulation/log-recorder.js";
import { checkOptions, questionsOf, studyOf } from "./simulation/questions.js";
import { checkRepeatable } from "./simulation/repeatability.js";
import { recordRuns, replay } from "./simulation/replay.js";
import { comparisonOf, curvesOf, resultOf } from "./simulation/results.js";
import type { Subject } from "./simulation/subject.js";
import { constantsOf, ownSubject, subjectOf } from "./simulation/subjects.js";

/** A file, or a user's own simulator. */
export type Simulated = Input | OwnSimulator;

export interface SimulateOptions extends Options {
  /** The scope of the net to run, where the file holds several. The default is the first. */
  net?: string;
  /** Receives the runs as a log. */
  log?: Sink;
  /** The default is csv. */
  logFormat?: string;
  /** Observations to show after each step of a log or a replay. */
  observe?: string[];
  /** Shows the run with this seed step by step, and estimates nothing. */
  replay?: number;
  /** The only component to show in a replay. */
  follow?: string;
  /** A second model to compare with, and the constants in which the second configuration differs. */
  against?: Simulated;
  againstConst?: Options["const"];
  /** The true difference for which a comparison's power is stated. The default is `delta`. */
  effect?: number;
}

const isOwn = (model: Simulated | undefined): model is OwnSimulator =>
  typeof model === "object" && ("create" in model || "connect" in model);

export function simulate(model: Simulated, options: SimulateOptions, host: Host): Promise<Report> {
  const input = isOwn(model) ? { name: model.name, content: "" } : model;
  return reportOn(input, options, host, async (open, context) => {
    checkOptions(options);
    if (options.replay === undefined) {
      if (options.follow !== undefined) throw new InputError("--follow needs --replay");
      if (options.observe?.length && !options.log)
        throw new InputError("--observe needs --log or --replay; ask for an estimate with -p");
    }
    try {
      const subjects = await subjectsOf(model, options, open, context, host);
      for (const name of options.observe ?? []) subjects[0].checkObservation(name);
      const recorder = options.log && (await logRecorderFor(options.log, subjects, options));
      const outcome = await (options.replay === undefined ? estimate : replayOne)(subjects, options, recorder);
      await recorder?.close();
      return { ...outcome, assumptions: [...subjects, outcome].flatMap(({ assumptions = [] }) => assumptions) };
    } finally {
      for (const each of [model, options.against]) if (isOwn(each) && "release" in each) each.release();
    }
  });
}

async function subjectsOf(
  model: Simulated,
  { against, againstConst, ...options }: SimulateOptions,
  open: Open,
  context: Context,
  host: Host,
): Promise<Subject[]> {
  const configurable = async (each: Simulated): Promise<(constants: Constants) => Promise<Subject>> => {
    if (isOwn(each)) return (constants) => ownSubject(each, constants, context, host.executor !== undefined);
    const contents = await open(each);
    if (contents.log && options.log) {
      throw new InputError("the steps of a log's chain have no names to log; simulate a model that discover writes");
    }
    return (constants) => subjectOf(contents, constants, { net: options.net, use: "runs" }, context);
  };
  const first = await configurable(model);
  const constants = constantsOf(options.const);
  if (against === undefined && againstConst === undefined) return [await first(constants)];
  const second = against === undefined ? first : await configurable(against);
  return [await first(constants), await second({ ...constants, ...constantsOf(againstConst) })];
}

async function logRecorderFor(sink: Sink, subjects: Subject[], options: SimulateOptions): Promise<LogRecorder> {
  if (subjects.length > 1) throw new InputError("a log holds the runs of one configuration; simulate each on its own");
  const { LogRecorder } = await import("./simulation/log-recorder.js");
  return new LogRecorder(sink, options.logFormat ?? "csv", subjects[0].simulation.kind, options.observe ?? []);
}

async function replayOne([subject]: Subject[], options: SimulateOptions, recorder?: LogRecorder): Promise<Outcome> {
  const { replay: seed = 0, steps = DEFAULT_STEPS, follow } = options;
  const largest = FIRST_TABLED_SEED * (subject.simulation.kind === "chain" ? 2 : 1) - 1;
  if (!Number.isInteger(seed) || seed < 0 || seed > largest) {
    throw new InputError(`--replay takes the id of a case, which is a whole number from 0 to ${largest}`);
  }
  const observations = new Set(options.observe);
  questionsOf(options, [], (name, at) => {
    subject.checkObservation(name, at);
    if (!CLOCKS.includes(name)) observations.add(name);
  });
  if (recorder) await recordRuns(subject, { replays: seed }, steps, recorder);
  return replay(subject, seed, steps, [...observations], follow);
}

async function estimate(subjects: Subject[], options: SimulateOptions, recorder?: LogRecorder): Promise<Outcome> {
  const started = performance.now();
  const seed = seedFor(options);
  const questions = questionsOf(options, subjects[0].usual, (name, at) => {
    for (const { checkObservation } of subjects) checkObservation(name, at);
  });
  const { estimands, asked } = questions;
  // An empty log must not take the place of an earlier one.
  const refusal = recorder && estimands.length === 0 && asked.find((each) => "error" in each);
  if (refusal && "error" in refusal) throw new InputError(`${refusal.property}: ${refusal.error!.message}`);
  for (const subject of subjects) {
    if (subject.simulation.kind === "own" && estimands.length > 0)
      await checkRepeatable(subject, seed, questions.program);
  }
  const studies = subjects.map((subject, stream) => ({
    ...studyOf(subject, questions, options, seed, stream),
    recorder,
  }));
  const estimates = [];
  for (const study of studies) {
    study.context.budget.restartClock();
    estimates.push(await estimateAll(study, estimands));
  }
  const [{ alpha, deltaOf }] = studies;
  const [first, second] = estimates;
  const results = new Map(
    estimands.map((estimand, index) => [
      estimand,
      second
        ? comparisonOf(estimand, [first[index], second[index]], alpha, options.effect ?? deltaOf(estimand))
        : resultOf(estimand, first[index]),
    ]),
  );
  const named = estimates.map((each, index) => [second ? [", first", ", second"][index] : "", each] as const);
  const steps = studies.reduce((sum, { spent }) => sum + spent.steps, 0);
  return {
    results: asked.map((each) => ("entry" in each ? results.get(each)! : each)),
    figures: curvesOf(estimands, new Map(named)),
    assumptions: [
      ...(second ? ["each value is the second configuration's mean less the first's"] : []),
      ...(estimands.some(({ method }) => method === "autoBM" || method === "autoRD")
        ? ["the model has one steady state; steady(E[...]) puts that to the test"]
        : []),
    ],
    settings: { seed, confidence: 1 - alpha },
    effort: [{ method: "simulation", seconds: (performance.now() - started) / 1000, states: steps, unit: "steps" }],
  };
}
