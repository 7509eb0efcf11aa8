import type { JobHandler } from "../runtime/executor.js";

/** Loads the handler of each kind of job. */
export type JobTable = Record<string, () => Promise<JobHandler>>;
