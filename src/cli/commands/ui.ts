import type { Command } from "commander";
import { addExamples, parseNumber } from "../options/common.js";

const DEFAULT_PORT = 7683;

export function addUiCommands(program: Command): void {
  const ui = program
    .command("ui")
    .description("serve the workbench to a browser on this machine")
    .option(
      "--port <N>",
      `the port on 127.0.0.1; 0 takes any free one (default: ${DEFAULT_PORT}, or any if that is taken)`,
      parseNumber,
    )
    .action(async ({ port, json }: { port?: number; json?: boolean }) => {
      const { serveWorkbench } = await import("../server.js");
      const url = await (port === undefined
        ? serveWorkbench(DEFAULT_PORT).catch(() => serveWorkbench(0))
        : serveWorkbench(port));
      process.stdout.write(json ? `${JSON.stringify({ url })}\n` : `The workbench is at ${url} (Ctrl-C stops it)\n`);
    });
  addExamples(ui, ["ui", "ui --port 8080"]);
}
