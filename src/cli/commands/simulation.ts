import { type Command, Option } from "commander";
import { InputError } from "../../base/errors.js";
import { DEFAULT_MAX_STEPS, DEFAULT_STEP_TIMEOUT_SECONDS, DEFAULT_STEPS } from "../../engines/simulation/options.js";
import { moduleSimulator, type ProgramOptions, programSimulator } from "../../entries/node-simulators.js";
import type { Simulated } from "../../tasks/simulate.js";
import { formatOfOutput, inputFile } from "../files.js";
import { addExamples, addPropertyOptions, collect, parseNumber } from "../options/common.js";
import { type Flags, invoke } from "../run.js";

type SimulateFlags = Flags & ProgramOptions & { program?: boolean; against?: string; log?: string; logFormat?: string };

const SCRIPT = /\.(py|r|jl|rb|jar|sh|exe)$/i;

export function addSimulationCommands(program: Command): void {
  addSimulateCommand(program);
  addDiffCommand(program);
}

function addSimulateCommand(program: Command): void {
  const simulate = program
    .command("simulate")
    .description("estimate MultiQuaTEx queries on a model or simulator, and log the runs")
    .argument("<model...>", "a model, a JavaScript module or, with --program, a command and its arguments");
  addPropertyOptions(simulate);
  simulate
    .option("--delta <widths>", "the full width of each interval; A,B,... gives each E[...] its own", (text) =>
      text.split(",").map(parseNumber),
    )
    .addOption(
      new Option("--width <distance>", "half of --delta, as in check").argParser(parseNumber).conflicts("delta"),
    )
    .option("--max-samples <N>", "the most runs to make", parseNumber)
    .option("--max-steps <N>", `of one run, for a query that does not end (default: ${DEFAULT_MAX_STEPS})`, parseNumber)
    .option("--steps <N>", `of a replay, or of each run without a query (default: ${DEFAULT_STEPS})`, parseNumber)
    .option("--net <id>", "the net to run, if the file holds several")
    .optionsGroup("Logs and replays:")
    .option("--log <file>", "write the runs as CSV or XES, with their seeds as case ids")
    .addOption(new Option("--log-format <format>", "if the log's name does not tell it").choices(["csv", "xes"]))
    .option("--observe <name>", "an observation to show after each step; may be repeated", collect)
    .option("--replay <seed>", "show one case step by step", parseNumber)
    .option("--follow <component>", "the only component to show in a replay")
    .optionsGroup("Comparing two configurations:")
    .option("--against <model>", "the second model")
    .option("--against-const <A=1,B=2>", "the constants in which the second configuration differs")
    .option("--effect <size>", "the difference for which the power is stated (default: --delta)", parseNumber)
    .optionsGroup("Your own simulator:")
    .option("--program", "run the model as a command that speaks the line protocol")
    .option(
      "--step-timeout <seconds>",
      `before it counts as hung (default: ${DEFAULT_STEP_TIMEOUT_SECONDS})`,
      parseNumber,
    )
    .action(runSimulate);
  addExamples(simulate, [
    "simulate order.bpmn --samples 1000 --log runs.xes",
    `simulate arena.scel -p 'E[ at(450, "informed") ]' --against-const sensors=8`,
    "simulate --properties queue.multiquatex --program python3 queue.py",
  ]);
}

function runSimulate(words: string[], flags: SimulateFlags): Promise<void> {
  const { against, log, logFormat = /\.xes$/i.test(log ?? "") ? "xes" : "csv" } = flags;
  const modelAt = (path: string): Simulated =>
    /\.[cm]?js$/i.test(path) ? moduleSimulator(path, flags) : inputFile(path);
  return invoke(flags, against === undefined ? words : [...words, against], async ({ api, options, output, emit }) => {
    if (words.length > 1 && !flags.program) throw new InputError("simulate takes one model; a command needs --program");
    if (!flags.program && SCRIPT.test(words[0])) {
      throw new InputError(
        "a simulator that is no JavaScript module runs as a command, as in --program python3 model.py",
      );
    }
    if (/\.gz$/i.test(log ?? "")) throw new InputError("--log writes plain text; leave out .gz");
    const model = flags.program ? programSimulator(words, flags) : modelAt(words[0]);
    const files = {
      against: against === undefined ? undefined : modelAt(against),
      log: log === undefined ? log : output(log),
    };
    await emit(await api.simulate(model, { ...options, ...files, logFormat }));
  });
}

function addDiffCommand(program: Command): void {
  const diff = program
    .command("diff")
    .description("show how two logs, or a log and a model, differ")
    .argument("<a>", "a log, a model or a DOT graph")
    .argument("<b>", "another; one of the two must be a log")
    .option("-o, --output <file>", "draw the diff model as .svg or .dot")
    .option("--to <format>", "the format to write, if the name does not tell it")
    .option("--only-differences", "draw only the edges that differ")
    .option("--state-column <column>", "the state after each event, or none (default: state)")
    .option("--component-column <column>", "the component that acted, or none (default: SCid or component)")
    .option("--final <state>", "a state in which a run may stop; may be repeated (default: Complete)", collect)
    .option("--net <id>", "the net to compare with, if the file holds several")
    .action((first: string, second: string, flags: Flags & { output?: string; to?: string }) =>
      invoke(flags, [first, second], async ({ api, options, output, emit }) => {
        const drawing =
          flags.output === undefined
            ? {}
            : { to: flags.to ?? formatOfOutput(flags.output), output: output(flags.output) };
        await emit(await api.diff(inputFile(first), inputFile(second), { ...options, ...drawing }));
      }),
    );
  addExamples(diff, [
    "diff before.csv after.csv -o diff.svg",
    "diff runs.xes order.bpmn",
    "diff runs.csv reference.dot",
  ]);
}
