// The commands that take any number of files of any notation.
import { type Command, Option } from "commander";
import { InputError } from "../../base/errors.js";
import { UNKNOWN } from "../../base/report.js";
import { REDUCTION_MODES } from "../../engines/nets/options.js";
import type { FileTask } from "../../tasks/batch/file-job.js";
import type { BatchFlags } from "../batch.js";
import { inputFile, isPlainFile } from "../files.js";
import { addExamples, addPropertyOptions } from "../options/common.js";
import { invoke } from "../run.js";

const PROPERTIES = `
Properties:
  any net, YAWL, BPMN   sound, weakly-sound, option-to-complete, proper-completion,
                        no-dead-tasks, no-deadlock, safe, live, E<> f, A[] f
  YAWL, BPMN            irreducible-cancellation, immutable-or-joins
  BPMN                  no-message-left
  .spec                 not-coverable
  timed models, BPMN    E<> f, A[] f, A<> f, E[] f, f --> g, f -->[<=2h] g
  chains, logs          P=? [ F "done" ], R{"cost"}=? [ F "done" ], S=? [ "up" ]`;

export function addModelCommands(program: Command): void {
  const check = eachFile(program, "check", "decide properties of models or logs");
  addPropertyOptions(check);
  check
    .option(
      "--engine <name>",
      "force a method: explicit, symbolic or coverability for nets; sample or exact for chains",
    )
    .addOption(new Option("--reduce <rules>", "the reduction rules for nets").choices(REDUCTION_MODES))
    .option("--repaired <file>", "write the model with the best proved repair applied");
  check.addHelpText("after", PROPERTIES);
  addExamples(check, [
    "check order.yawl",
    "check net.pnml -p safe -p 'E<> p1 + p2 > 1'",
    "check models/ --format junit",
  ]);

  const explore = eachFile(program, "explore", "measure whole state spaces");
  explore.addOption(new Option("--engine <name>", "force a method for nets").choices(["explicit", "symbolic"]));
  addExamples(explore, ["explore net.pnml", "explore net.pnml --engine explicit --memory 8000"]);

  addExamples(eachFile(program, "info", "say what files hold"), ["info order.yawl"]);
}

/** Adds the options for many files to the commands that take them. */
export function addBatchOptions(command: Command): void {
  if (!["check", "explore", "info"].includes(command.name())) return;
  command
    .optionsGroup("Many files:")
    .option("--resume <file>", "keep the Reports in this file as JSON lines, and reuse those that still hold")
    .addOption(
      new Option("--watch", "run again on each file that is saved").conflicts(["resume", "report", "repaired", "csv"]),
    );
}

function eachFile(program: Command, task: FileTask, description: string): Command {
  return program
    .command(task)
    .description(description)
    .argument("<files...>", "files, plain or gzipped, folders or globs; - is standard input")
    .action(async (paths: string[], flags: BatchFlags) => {
      if (flags.resume !== undefined && (flags.repaired ?? flags.csv) !== undefined)
        throw new InputError("--resume cannot be used with --repaired or --csv");
      if (paths.length > 1 || flags.resume !== undefined || flags.watch || !isPlainFile(paths[0]))
        return runMany(task, paths, flags);
      return invoke(flags, paths, async ({ api, options, emit }) =>
        emit(await api[task](inputFile(paths[0]), options)),
      );
    });
}

/** A closed pipe ends the process part-way. That must not pass, since the files that are left may not. */
async function runMany(task: FileTask, paths: string[], flags: BatchFlags): Promise<void> {
  const cutShort = (): void => void (process.exitCode ||= UNKNOWN);
  process.once("exit", cutShort);
  await (await import("../batch.js")).runBatch(task, paths, flags);
  process.off("exit", cutShort);
}
