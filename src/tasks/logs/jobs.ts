import type { JobTable } from "../job-table.js";

export const jobs: JobTable = {
  align: async () => (await import("../../engines/mining/align/replay-log.js")).alignTraces,
  "compare-cell": async () => (await import("./compare/cell.js")).replayCell,
};
