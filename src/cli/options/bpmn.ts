import type { Command } from "commander";

/** Adds those of this area's options that concern the command. */
export function addBpmnOptions(command: Command): void {
  command.optionsGroup("Bpmn options:");
}
