import type { Command } from "commander";
import { InputError } from "../../base/errors.js";
import { DEFAULT_STEP_TIMEOUT_SECONDS } from "../../engines/simulation/options.js";
import { moduleSimulator, type ProgramOptions, programSimulator } from "../../entries/node-simulators.js";
import { addExamples, parseNumber } from "../options/common.js";
import { interruptionBy } from "../run.js";

type WorkerFlags = ProgramOptions & { queue?: string; reconnect?: number; threads?: number; program?: boolean };

export function addWorkerCommand(program: Command): void {
  const worker = program
    .command("worker")
    .description("take jobs from a queue")
    .argument("[simulators...]", "the JavaScript modules that jobs may simulate or, with --program, one command")
    .option("--program", "the simulator is a command that speaks the line protocol")
    .option(
      "--step-timeout <seconds>",
      `before a simulator counts as hung (default: ${DEFAULT_STEP_TIMEOUT_SECONDS})`,
      parseNumber,
    )
    .action(runWorker);
  addExamples(worker, [
    "worker --queue redis://localhost:6379",
    "worker --queue redis://localhost:6379 --threads 4 --program python3 queue.py",
  ]);
}

async function runWorker(words: string[], flags: WorkerFlags): Promise<void> {
  const { queue, reconnect, threads, program } = flags;
  if (queue === undefined) throw new InputError("worker needs --queue redis://HOST:PORT");
  if (program ? words.length === 0 : !words.every((word) => /\.[cm]?js$/i.test(word)))
    throw new InputError("a simulator is a JavaScript module or, with --program, a command");
  const simulators = program ? [programSimulator(words, flags)] : words.map((path) => moduleSimulator(path, flags));
  const { serveQueue } = await import("../../entries/queue/worker.js");
  const onNotice = (message: string): void => void process.stderr.write(`${message}\n`);
  await serveQueue({ queue, reconnect, threads, simulators, onNotice, signal: interruptionBy("SIGINT", "SIGTERM") });
}
