// Users' simulators as child processes, which can be stopped when they hang and cannot take this process down.
import type { ChildProcessByStdio } from "node:child_process";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import { InputError } from "../base/errors.js";
import { grouped } from "../base/wording.js";
import { DEFAULT_STEP_TIMEOUT_SECONDS } from "../engines/simulation/options.js";
import type { Connection, OwnSimulator } from "../engines/simulation/simulator.js";

// Node's heavier modules load on first use, to keep start-up short.
const load = createRequire(import.meta.url);
const LONGEST_LINE = 1 << 24;

export interface ProgramOptions {
  /** Seconds of silence after which the simulator counts as hung. */
  stepTimeout?: number;
}

/** A program that speaks the line protocol on its standard streams. No shell is involved. */
export function programSimulator([command, ...args]: string[], options: ProgramOptions = {}): OwnSimulator {
  const { stepTimeout = DEFAULT_STEP_TIMEOUT_SECONDS } = options;
  if (!(stepTimeout > 0)) throw new InputError("--step-timeout must be a number of seconds above 0");
  const programs = new Set<Program>();
  return {
    name: [command, ...args].join(" "),
    connect(constants) {
      const configuration = JSON.stringify(constants);
      const idle = [...programs].find((each) => !each.busy && each.configuration === configuration);
      const program = idle ?? new Program(command, args, configuration, stepTimeout);
      program.busy = true;
      programs.add(program);
      return program;
    },
    release() {
      for (const program of [...programs].filter(({ busy }) => !busy)) program.close(false);
      for (const program of programs) if (program.stopped) programs.delete(program);
    },
  };
}

/** A JavaScript module that exports a Simulator, or a function from constants to one. */
export function moduleSimulator(path: string, options?: ProgramOptions): OwnSimulator {
  return { ...programSimulator([process.execPath, load.resolve("#module-host"), resolve(path)], options), name: path };
}

class Program implements Connection {
  busy = false;
  stopped = false;
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private text = "";
  private hasLine = false;
  private failure?: string;
  private wake?: () => void;

  constructor(
    command: string,
    args: string[],
    readonly configuration: string,
    private readonly patience: number,
  ) {
    const { spawn } = load("node:child_process") as typeof import("node:child_process");
    const env = { ...process.env, SOUNDLY_CONST: configuration };
    this.child = spawn(command, args, { env, stdio: ["pipe", "pipe", "inherit"] });
    const advice = command.includes(" ") ? "; give the command and its arguments as separate words" : "";
    this.child.on("error", (error) => this.fail(`it cannot be started (${error.message})${advice}`));
    this.child.on("close", (code, signal) => this.fail(`it exited with ${signal ?? `status ${code}`}`));
    // A broken pipe is reported by the exit that caused it.
    this.child.stdin.on("error", () => undefined);
    this.child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      this.text += chunk;
      this.hasLine ||= chunk.includes("\n");
      if (this.text.length > LONGEST_LINE) {
        this.child.stdout.pause();
        if (!this.hasLine) this.fail(`it wrote a line of more than ${grouped(LONGEST_LINE)} characters`);
      }
      this.wake?.();
    });
  }

  send(lines: string): void {
    this.child.stdin.write(lines);
  }

  async receive(): Promise<string[]> {
    const hung = `it gave no answer for ${this.patience} s; flush its output, or raise --step-timeout`;
    const timer = setTimeout(() => this.fail(hung), Math.min(this.patience * 1000, 2 ** 31 - 1));
    this.child.stdout.resume();
    while (!this.hasLine && !this.failure) await new Promise<void>((wake) => (this.wake = wake));
    clearTimeout(timer);
    const lines = this.text.split("\n");
    this.text = lines.pop()!;
    this.hasLine = false;
    if (lines.length === 0) throw new InputError(this.failure!);
    return lines;
  }

  close(inOrder: boolean): void {
    this.busy = !inOrder;
    if (inOrder) return;
    this.stopped = true;
    this.fail("it was stopped");
    this.child.stdin.destroy();
    this.child.stdout.destroy();
    this.child.kill("SIGKILL");
  }

  private fail(reason: string): void {
    this.failure ??= reason;
    this.wake?.();
  }
}
