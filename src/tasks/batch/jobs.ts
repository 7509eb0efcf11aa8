import type { JobTable } from "../job-table.js";

export const jobs: JobTable = {
  file: async () => (await import("./file-job.js")).runFileJob,
};
