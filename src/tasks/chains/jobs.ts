import type { JobTable } from "../job-table.js";

export const jobs: JobTable = {
  "sample-chain": async () => (await import("../../engines/chains/sampling/run.js")).runSamplingJob,
};
