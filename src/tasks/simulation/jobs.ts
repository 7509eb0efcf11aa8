import type { JobTable } from "../job-table.js";

export const jobs: JobTable = {
  "simulate-runs": async () => (await import("../../engines/simulation/estimation/batches.js")).runBatch,
};
