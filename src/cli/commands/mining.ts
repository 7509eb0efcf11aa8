import type { Command } from "commander";
import { MINING_DEFAULTS } from "../../engines/mining/options.js";
import { formatOfOutput, inputFile } from "../files.js";
import { addExamples, addPropertyOptions } from "../options/common.js";
import { type Flags, invoke } from "../run.js";

const LOG = "XES or CSV, plain or gzipped";

const splitNames = (text: string): string[] => text.split(",").map((name) => name.trim());

export function addMiningCommands(program: Command): void {
  addDiscover(program);
  addAlign(program);
  addCompare(program);
}

function addDiscover(program: Command): void {
  const discover = program
    .command("discover")
    .description("mine a model from a log, and say whether it is sound")
    .argument("<log>", LOG)
    .option("-o, --output <file>", "write the model; the name tells the format: .pnml, .bpmn, .dot or .svg")
    .option("--to <format>", "the format to write, if the name does not tell it")
    .action((log: string, { output: path, ...flags }: Flags & { output?: string; to?: string }) =>
      invoke(flags, [log], async ({ api, options, output, emit }) => {
        const target = path === undefined ? {} : { to: flags.to ?? formatOfOutput(path), output: output(path) };
        await emit(await api.discover(inputFile(log), { ...options, ...target }));
      }),
    );
  addExamples(discover, ["discover loans.csv -o loans.pnml", "discover loans.xes.gz --miner heuristics -o loans.svg"]);
}

function addAlign(program: Command): void {
  const align = program
    .command("align")
    .description("replay a log on a model, and show where they differ")
    .argument("<log>", LOG)
    .argument("<model>", "a Petri net, YAWL or BPMN")
    .option("-o, --output <file>", "write every move of every variant as CSV")
    .option("--net <id>", "the net to align with, if the file holds several")
    .action((log: string, model: string, { output: path, ...flags }: Flags & { output?: string }) =>
      invoke(flags, [log, model], async ({ api, options, output, emit }) => {
        const target = path === undefined ? {} : { output: output(path) };
        await emit(await api.align(inputFile(log), inputFile(model), { ...options, ...target }));
      }),
    );
  addExamples(align, ["align loans.csv loans.pnml", "align loans.csv loans.bpmn --replayer prefix -o moves.csv"]);
}

function addCompare(program: Command): void {
  const compare = program
    .command("compare")
    .description("check a log's properties through every miner and replayer, and rank them")
    .addHelpText(
      "after",
      `\nHere --timeout is ${MINING_DEFAULTS.compareSeconds} s by default, of which one cell may take half.`,
    )
    .argument("<log>", LOG)
    .option("--engine <name>", "for the chains: sample (the default) or exact")
    .option("--miners <names>", "the rows, separated by commas (default: all but inductive)", splitNames)
    .option("--replayers <names>", "the columns, separated by commas (default: all but auto)", splitNames)
    .action((log: string, flags: Flags) =>
      invoke(flags, [log], async ({ api, options, emit }) => emit(await api.compare(inputFile(log), options))),
    );
  addPropertyOptions(compare);
  addExamples(compare, [`compare loans.csv -p 'P=? [ F "Approve" ]'`]);
}
