import type { JobTable } from "../job-table.js";

export const jobs: JobTable = {
  "explore-shards": async () => (await import("../../engines/nets/explicit/shard.js")).runShards,
};
