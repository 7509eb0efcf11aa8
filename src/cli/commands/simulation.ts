import type { Command } from "commander";

export function addSimulationCommands(program: Command): void {
  program.showSuggestionAfterError();
}
