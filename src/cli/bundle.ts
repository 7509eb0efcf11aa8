// What entries/precompiled.ts loads. A thread evaluates only the half that it uses.
import type { Bundle } from "../entries/precompiled.js";

export const runCommand: Bundle["runCommand"] = async (args) => (await import("./program.js")).runCommand(args);
export const serveJobs: Bundle["serveJobs"] = async () => (await import("../entries/node-jobs.js")).serveJobs();
