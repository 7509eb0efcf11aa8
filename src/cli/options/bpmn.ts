import { type Command, Option } from "commander";
import { parseNumber } from "./common.js";

/** Adds those of this area's options that concern the command. */
export function addBpmnOptions(command: Command): void {
  if (!["check", "explore", "align", "simulate", "diff", "convert"].includes(command.name())) return;
  command
    .optionsGroup("BPMN options:")
    .addOption(
      new Option("--messages <order>", "between two pools (default: unordered)").choices(["unordered", "fifo"]),
    )
    .option("--instances <N>", "the most instances of a parallel multi-instance activity", parseNumber);
  if (command.name() === "check") command.option("--no-repairs", "do not search for repairs");
}
