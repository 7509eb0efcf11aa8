import { type Command, Option } from "commander";
import { DEFAULT_CAPACITY, TIMED_CHOICES } from "../../engines/timed/options.js";
import { collect, parseNumber } from "./common.js";

/** Adds those of this area's options that concern the command. */
export function addTimedOptions(command: Command): void {
  if (!["check", "explore", "info", "convert"].includes(command.name())) return;
  const choice = (name: keyof typeof TIMED_CHOICES, description: string): Option =>
    new Option(`--${name} <choice>`, description).choices(TIMED_CHOICES[name]);
  command
    .optionsGroup("Timed options:")
    .option(
      "--duration <name=time>",
      "the time of a task, timer or action, as in 'Bake=10..20min'; may be repeated",
      collect,
    )
    .addOption(
      choice("urgency", "whether a possible step happens at once (default: eager for BPMN, lazy for DD-LOTOS)"),
    )
    .addOption(choice("environment", "whether the outside world may send what is awaited (default: open)"))
    .addOption(choice("ends", "whether a proper end is exempt from deadlock (default: rest)"))
    .option(
      "--capacity <N>",
      `the most messages in a channel or tokens on a flow (default: ${DEFAULT_CAPACITY})`,
      parseNumber,
    );
  if (command.name() !== "check") return;
  command
    .option("--fair", "count only runs that take a step that is possible again and again")
    .addOption(
      choice("zeno", "runs with endlessly many steps in a bounded time (default: count in UPPAAL and TChecker files)"),
    )
    .addOption(choice("trace", "which run to show as evidence"))
    .option("--untimed", "read a diagram's formulas without time");
}
