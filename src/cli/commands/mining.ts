import type { Command } from "commander";

export function addMiningCommands(program: Command): void {
  program.showSuggestionAfterError();
}
