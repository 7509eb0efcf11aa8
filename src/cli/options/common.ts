import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_MEMORY_MEGABYTES, DEFAULT_TIMEOUT_SECONDS } from "../../base/options.js";
import { DEFAULT_RECONNECT_SECONDS } from "../../tasks/queue.js";
import { formats } from "../formats.js";

export function parseNumber(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text))) throw new InvalidArgumentError("It is not a number.");
  return Number(text);
}

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function addQueueOptions(command: Command): void {
  if (!["check", "explore", "align", "compare", "simulate", "worker"].includes(command.name())) return;
  command
    .optionsGroup("Many machines:")
    .option("--queue <url>", "the Valkey or Redis server between runs and workers, as redis://HOST:PORT")
    .option(
      "--reconnect <seconds>",
      `how long to try a lost server (default: ${DEFAULT_RECONNECT_SECONDS})`,
      parseNumber,
    );
}

export function addCommonOptions(command: Command): void {
  command
    .optionsGroup("Options of every command:")
    .option("--json", "print each Report as one line of JSON")
    .addOption(
      new Option("--format <name>", "how to print the Reports").choices(Object.keys(formats)).conflicts("json"),
    )
    .option("--verbose", "show every step of a run, every row of a table and the cost of every search")
    .option("--timeout <seconds>", `for each property or file (default: ${DEFAULT_TIMEOUT_SECONDS})`, parseNumber)
    .option("--memory <MB>", `for the kernels (default: ${DEFAULT_MEMORY_MEGABYTES})`, parseNumber)
    .option("--threads <N>", "the most threads to use (default: one for each core)", parseNumber)
    .option("--seed <N>", "repeat a random run", parseNumber)
    .option("--report <file>", "also write the Report with its pictures, as .html or .svg")
    .option("--from <notation>", "the input's notation, if its content and name do not tell it");
}

export function addPropertyOptions(command: Command): void {
  command
    .option("-p, --property <property>", "a property's name or a formula; may be repeated", collect)
    .option("--properties <file>", "a file of properties");
}

/** Ends a command's help with examples. */
export function addExamples(command: Command, examples: string[]): void {
  command.addHelpText("after", `\nExamples:\n${examples.map((example) => `  soundly ${example}`).join("\n")}`);
}
