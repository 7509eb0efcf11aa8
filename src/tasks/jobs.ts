import type { Job } from "../runtime/executor.js";
import type { Context } from "../runtime/platform.js";
import { jobs as batch } from "./batch/jobs.js";
import { jobs as chains } from "./chains/jobs.js";
import type { JobTable } from "./job-table.js";
import { jobs as logs } from "./logs/jobs.js";
import { jobs as nets } from "./nets/jobs.js";
import { jobs as simulation } from "./simulation/jobs.js";

const handlers: JobTable = { ...nets, ...chains, ...logs, ...simulation, ...batch };

/** Runs a job on this thread. */
export async function handleJob({ kind, input }: Job, context: Context): Promise<unknown> {
  if (!Object.hasOwn(handlers, kind)) throw new Error(`no job is called ${kind}`);
  const handle = await handlers[kind]();
  return handle(input as never, context);
}
