// One whole file of a batch as a job.
import type { Report } from "../../base/report.js";
import type { Options } from "../../languages/options.js";
import type { Context } from "../../runtime/platform.js";
import { check } from "../check.js";
import { explore } from "../explore.js";
import { info } from "../info.js";

export const fileTasks = { check, explore, info };
export type FileTask = keyof typeof fileTasks;

/** All that the Report on a file depends on, as plain data. */
export interface FileJob {
  task: FileTask;
  name: string;
  content: string | Uint8Array;
  options: Options;
}

export function runFileJob({ task, name, content, options }: FileJob, { platform }: Context): Promise<Report> {
  if (!Object.hasOwn(fileTasks, task)) throw new Error(`no task is called ${task}`);
  return fileTasks[task]({ name, content }, options, { platform });
}
