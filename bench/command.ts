import { spawnSync } from "node:child_process";

export interface Run {
  stdout: string;
  wall: number;
  /** User and system time of all threads. */
  cpu: number;
}

/** Runs a program to its end, and times the whole process. */
export function runTimed(program: string, args: string[], folder?: string): Run {
  const script = 'TIMEFORMAT="%R %U %S"; time "$@"';
  const { stdout, stderr } = spawnSync("bash", ["-c", script, "bash", program, ...args], {
    cwd: folder,
    encoding: "utf8",
  });
  const [wall, user, system] = stderr.trim().split("\n").at(-1)!.split(" ").map(Number);
  return { stdout, wall, cpu: user + system };
}

/** The fastest of some runs of the built command, with --json. */
export function bestRun(args: string[], runs = 3): Run {
  const all = Array.from({ length: runs }, () => runTimed(process.execPath, ["build/cli.js", ...args, "--json"]));
  return all.reduce((best, run) => (run.wall < best.wall ? run : best));
}
