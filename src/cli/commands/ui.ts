import type { Command } from "commander";

export function addUiCommands(program: Command): void {
  program.showSuggestionAfterError();
}
