import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { InputError, messageOf } from "../base/errors.js";
import { addConvertCommand } from "./commands/convert.js";
import { addMiningCommands } from "./commands/mining.js";
import { addBatchOptions, addModelCommands } from "./commands/models.js";
import { addSimulationCommands } from "./commands/simulation.js";
import { addUiCommands } from "./commands/ui.js";
import { addWorkerCommand } from "./commands/worker.js";
import { addBpmnOptions } from "./options/bpmn.js";
import { addChainOptions } from "./options/chains.js";
import { addCommonOptions, addExamples, addQueueOptions } from "./options/common.js";
import { addLogOptions } from "./options/logs.js";
import { addTimedOptions } from "./options/timed.js";

const BAD_USAGE = 2;

/** Runs the command, and sets the process's exit code. */
export async function runCommand(args: string[]): Promise<void> {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, ends the run quietly.
    if (error.code === "EPIPE") process.exit();
    process.stderr.write(`error: cannot write the output: ${error.message}\n`);
    process.exit(BAD_USAGE);
  });

  process.stderr.on("error", () => undefined);

  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
    } else {
      process.stderr.write(`${error instanceof InputError ? "error" : "internal error"}: ${messageOf(error)}\n`);
      process.exitCode = BAD_USAGE;
    }
  }
}

function createProgram(): Command {
  const program = new Command("soundly")
    .description("Tells whether a business process works, with the evidence.")
    .version(version)
    // A mistyped option is quoted with its value, which may be a URL with a password.
    .configureOutput({ outputError: (text, write) => write(text.replace(/(?<=:\/\/|=).*@/g, "")) })
    .exitOverride();
  for (const add of [
    addModelCommands,
    addMiningCommands,
    addSimulationCommands,
    addConvertCommand,
    addUiCommands,
    addWorkerCommand,
  ])
    add(program);
  for (const command of program.commands) {
    for (const add of [
      addBpmnOptions,
      addTimedOptions,
      addChainOptions,
      addLogOptions,
      addBatchOptions,
      addQueueOptions,
      addCommonOptions,
    ])
      add(command);
  }
  addExamples(program, ["check order.yawl", "explore net.pnml", "check --help"]);
  program.addHelpText(
    "after",
    "\nExit status: 0 all holds, 1 something is violated, 2 bad input or usage, 3 something is unknown.",
  );

  return program;
}
