// The commands that take any number of files of any notation.
import { type Command, Option } from "commander";
import { InputError } from "../../base/errors.js";
import { inputFile } from "../files.js";
import { addExamples, addPropertyOptions } from "../options/common.js";
import { type Flags, invoke } from "../run.js";

export function addModelCommands(program: Command): void {
  const check = eachFile(program, "check", "decide properties of models or logs");
  addPropertyOptions(check);
  check
    .option(
      "--engine <name>",
      "force a method: explicit, symbolic or coverability for nets; sample or exact for chains",
    )
    .addOption(
      new Option("--reduce <rules>", "the reduction rules for nets").choices(["none", "yawl", "reset", "both"]),
    )
    .option("--repaired <file>", "write the model with the best proved repair applied");
  addExamples(check, ["check order.yawl", "check net.pnml -p safe -p 'E<> p1 + p2 > 1'", "check --json models/*.pnml"]);

  const explore = eachFile(program, "explore", "measure whole state spaces");
  explore.addOption(new Option("--engine <name>", "force a method for nets").choices(["explicit", "symbolic"]));
  addExamples(explore, ["explore net.pnml", "explore net.pnml --engine explicit --memory 8000"]);

  addExamples(eachFile(program, "info", "say what files hold"), ["info order.yawl"]);
}

function eachFile(program: Command, task: "check" | "explore" | "info", description: string): Command {
  return program
    .command(task)
    .description(description)
    .argument("<files...>", "plain or gzipped; - is standard input")
    .action((paths: string[], flags: Flags) =>
      invoke(flags, paths, async ({ api, options, emit }) => {
        if ((flags.repaired ?? flags.csv) !== undefined && paths.length > 1)
          throw new InputError("--repaired and --csv take one model at a time");
        for (const path of paths) {
          await emit(await api[task](inputFile(path), options));
          if (options.signal?.aborted) return;
        }
      }),
    );
}
