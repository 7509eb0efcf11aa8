import type { Command } from "commander";

/** Adds those of this area's options that concern the command. */
export function addChainOptions(command: Command): void {
  command.optionsGroup("Chain options:");
}
