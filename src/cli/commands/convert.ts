import type { Command } from "commander";
import { formatOfOutput, inputFile } from "../files.js";
import { addExamples } from "../options/common.js";
import { type Flags, invoke } from "../run.js";

export function addConvertCommand(program: Command): void {
  const convert = program
    .command("convert")
    .description("translate between notations, or draw a model")
    .argument("<in>", "the file to read")
    .argument("<out>", "the file to write; its name tells the format")
    .option("--to <format>", "the format to write, if the name does not tell it")
    .option("--net <id>", "the one net to write, if the file holds several")
    .action((from: string, to: string, flags: Flags & { to?: string }) =>
      invoke(flags, [from], async ({ api, options, output, emit }) => {
        const format = flags.to ?? formatOfOutput(to);
        await emit(await api.convert(inputFile(from), { ...options, to: format, output: output(to) }));
      }),
    );
  addExamples(convert, ["convert order.yawl order.pnml", "convert net.pnml net.svg"]);
}
