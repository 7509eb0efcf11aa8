import { type Command, Option } from "commander";
import { DEFAULT_CONFIDENCE, DEFAULT_PATH_LENGTH, DEFAULT_WIDTH, METHODS } from "../../engines/chains/options.js";
import { parseNumber } from "./common.js";

/** Adds those of this area's options that concern the command. */
export function addChainOptions(command: Command): void {
  const isFor = (...names: string[]): boolean => names.includes(command.name());
  command.optionsGroup("Chain options:");
  if (isFor("check", "compare", "explore", "info", "convert", "simulate", "diff")) {
    const description = `open constants, as N=5,p=0.1${isFor("check") ? "; T=0:0.5:10 sweeps one" : ""}`;
    command.option("--const <values>", description, (value, earlier?: string) =>
      earlier ? `${earlier},${value}` : value,
    );
  }
  if (isFor("check", "compare", "simulate"))
    command.option("--samples <N>", "the number of paths to sample", parseNumber);
  if (isFor("check", "compare", "simulate", "diff")) {
    command.option(
      "--confidence <level>",
      `of intervals and verdicts${isFor("check") ? ` (default: ${DEFAULT_CONFIDENCE})` : ""}`,
      parseNumber,
    );
  }
  if (!isFor("check", "compare")) return;
  command
    .option(
      "--width <distance>",
      `from an estimate to each end of its interval (default: ${DEFAULT_WIDTH})`,
      parseNumber,
    )
    .addOption(new Option("--method <name>", "the statistical method").choices(METHODS))
    .option("--prior <a,b>", "the Beta prior of --method bayes (default: 1,1)", (text) =>
      text.split(",").map(parseNumber),
    )
    .option(
      "--path-length <steps>",
      `after which a path is left undecided (default: ${DEFAULT_PATH_LENGTH})`,
      parseNumber,
    );
  if (!isFor("check")) return;
  command
    .option("--examples", "show a path for each outcome of each query (default: if there is one query)")
    .option("--no-examples", "show no such paths")
    .option("--csv <file>", "write the results, or those of a sweep, as a table");
}
