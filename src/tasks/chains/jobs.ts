import type { JobTable } from "../job-table.js";

export const jobs: JobTable = {
  "sample-chain": async () => (await import("../../engines/chains/sampling/run.js")).runSamplingJob,
  "check-chain": async () => (await import("./dispatch.js")).answerChain,
};
